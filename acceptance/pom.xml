<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.quorate</groupId>
    <artifactId>quorate-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>quorate-acceptance</artifactId>
  <description>Tests and benchmarks that start real processes, Apache ZooKeeper's included</description>

  <properties>
    <!-- Where the harness looks for Apache's servers: a folder for each release, and "lib" for what they share. -->
    <apache.jars>${settings.localRepository}/.cache/quorate-apache</apache.jars>
    <apache.jetty>9.4.58.v20250814</apache.jetty>
    <apache.netty>4.1.137.Final</apache.netty>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.quorate</groupId>
      <artifactId>quorate-cli</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>apache-servers</id>
            <phase>generate-test-resources</phase>
            <goals>
              <goal>copy</goal>
            </goals>
            <configuration>
              <silent>true</silent>
              <outputDirectory>${apache.jars}/lib</outputDirectory>
              <artifactItems>
                <artifactItem><groupId>org.apache.zookeeper</groupId><artifactId>zookeeper</artifactId><version>3.9.6</version><outputDirectory>${apache.jars}/3.9.6</outputDirectory></artifactItem>
                <artifactItem><groupId>org.apache.zookeeper</groupId><artifactId>zookeeper-jute</artifactId><version>3.9.6</version><outputDirectory>${apache.jars}/3.9.6</outputDirectory></artifactItem>
                <artifactItem><groupId>org.apache.zookeeper</groupId><artifactId>zookeeper</artifactId><version>3.8.6</version><outputDirectory>${apache.jars}/3.8.6</outputDirectory></artifactItem>
                <artifactItem><groupId>org.apache.zookeeper</groupId><artifactId>zookeeper-jute</artifactId><version>3.8.6</version><outputDirectory>${apache.jars}/3.8.6</outputDirectory></artifactItem>
                <artifactItem><groupId>org.apache.zookeeper</groupId><artifactId>zookeeper</artifactId><version>3.7.2</version><outputDirectory>${apache.jars}/3.7.2</outputDirectory></artifactItem>
                <artifactItem><groupId>org.apache.zookeeper</groupId><artifactId>zookeeper-jute</artifactId><version>3.7.2</version><outputDirectory>${apache.jars}/3.7.2</outputDirectory></artifactItem>
                <artifactItem><groupId>org.apache.zookeeper</groupId><artifactId>zookeeper</artifactId><version>3.6.4</version><outputDirectory>${apache.jars}/3.6.4</outputDirectory></artifactItem>
                <artifactItem><groupId>org.apache.zookeeper</groupId><artifactId>zookeeper-jute</artifactId><version>3.6.4</version><outputDirectory>${apache.jars}/3.6.4</outputDirectory></artifactItem>
                <artifactItem><groupId>org.apache.zookeeper</groupId><artifactId>zookeeper</artifactId><version>3.5.10</version><outputDirectory>${apache.jars}/3.5.10</outputDirectory></artifactItem>
                <artifactItem><groupId>org.apache.zookeeper</groupId><artifactId>zookeeper-jute</artifactId><version>3.5.10</version><outputDirectory>${apache.jars}/3.5.10</outputDirectory></artifactItem>
                <artifactItem><groupId>org.apache.zookeeper</groupId><artifactId>zookeeper</artifactId><version>3.4.14</version><outputDirectory>${apache.jars}/3.4.14</outputDirectory></artifactItem>
                <artifactItem><groupId>org.slf4j</groupId><artifactId>slf4j-api</artifactId><version>2.0.13</version></artifactItem>
                <artifactItem><groupId>ch.qos.logback</groupId><artifactId>logback-core</artifactId><version>1.3.15</version></artifactItem>
                <artifactItem><groupId>ch.qos.logback</groupId><artifactId>logback-classic</artifactId><version>1.3.15</version></artifactItem>
                <artifactItem><groupId>io.dropwizard.metrics</groupId><artifactId>metrics-core</artifactId><version>4.1.12.1</version></artifactItem>
                <artifactItem><groupId>org.xerial.snappy</groupId><artifactId>snappy-java</artifactId><version>1.1.10.5</version></artifactItem>
                <artifactItem><groupId>commons-io</groupId><artifactId>commons-io</artifactId><version>2.17.0</version></artifactItem>
                <artifactItem><groupId>commons-cli</groupId><artifactId>commons-cli</artifactId><version>1.5.0</version></artifactItem>
                <artifactItem><groupId>javax.servlet</groupId><artifactId>javax.servlet-api</artifactId><version>3.1.0</version></artifactItem>
                <artifactItem><groupId>com.fasterxml.jackson.core</groupId><artifactId>jackson-core</artifactId><version>2.22.2</version></artifactItem>
                <artifactItem><groupId>com.fasterxml.jackson.core</groupId><artifactId>jackson-databind</artifactId><version>2.22.2</version></artifactItem>
                <artifactItem><groupId>com.fasterxml.jackson.core</groupId><artifactId>jackson-annotations</artifactId><version>2.22</version></artifactItem>
                <artifactItem><groupId>org.eclipse.jetty</groupId><artifactId>jetty-server</artifactId><version>${apache.jetty}</version></artifactItem>
                <artifactItem><groupId>org.eclipse.jetty</groupId><artifactId>jetty-servlet</artifactId><version>${apache.jetty}</version></artifactItem>
                <artifactItem><groupId>org.eclipse.jetty</groupId><artifactId>jetty-http</artifactId><version>${apache.jetty}</version></artifactItem>
                <artifactItem><groupId>org.eclipse.jetty</groupId><artifactId>jetty-io</artifactId><version>${apache.jetty}</version></artifactItem>
                <artifactItem><groupId>org.eclipse.jetty</groupId><artifactId>jetty-security</artifactId><version>${apache.jetty}</version></artifactItem>
                <artifactItem><groupId>org.eclipse.jetty</groupId><artifactId>jetty-util</artifactId><version>${apache.jetty}</version></artifactItem>
                <artifactItem><groupId>org.eclipse.jetty</groupId><artifactId>jetty-util-ajax</artifactId><version>${apache.jetty}</version></artifactItem>
                <artifactItem><groupId>io.netty</groupId><artifactId>netty-common</artifactId><version>${apache.netty}</version></artifactItem>
                <artifactItem><groupId>io.netty</groupId><artifactId>netty-buffer</artifactId><version>${apache.netty}</version></artifactItem>
                <artifactItem><groupId>io.netty</groupId><artifactId>netty-codec</artifactId><version>${apache.netty}</version></artifactItem>
                <artifactItem><groupId>io.netty</groupId><artifactId>netty-handler</artifactId><version>${apache.netty}</version></artifactItem>
                <artifactItem><groupId>io.netty</groupId><artifactId>netty-resolver</artifactId><version>${apache.netty}</version></artifactItem>
                <artifactItem><groupId>io.netty</groupId><artifactId>netty-transport</artifactId><version>${apache.netty}</version></artifactItem>
                <artifactItem><groupId>io.netty</groupId><artifactId>netty-transport-classes-epoll</artifactId><version>${apache.netty}</version></artifactItem>
                <artifactItem><groupId>io.netty</groupId><artifactId>netty-transport-native-unix-common</artifactId><version>${apache.netty}</version></artifactItem>
              </artifactItems>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
