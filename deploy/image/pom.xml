<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.quorate</groupId>
    <artifactId>quorate-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>quorate-image</artifactId>
  <description>The container image, made from the release archive. It is no module, since it pulls a base image</description>

  <properties>
    <image.base>eclipse-temurin:17-jre-jammy</image.base>
    <image.name>quorate:${project.version}</image.name>
    <image.architecture>amd64</image.architecture>
    <image.release>${project.basedir}/../../cli/target/quorate-${project.version}.tar.gz</image.release>
    <image.files>${project.build.directory}/files</image.files>
    <maven.main.skip>true</maven.main.skip>
    <maven.test.skip>true</maven.test.skip>
    <only.tests>true</only.tests>
    <spotless.check.skip>true</spotless.check.skip>
  </properties>

  <dependencies>
    <!-- Jib would add what the parent gives every module. -->
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <defaultGoal>prepare-package jib:buildTar</defaultGoal>
    <plugins>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.2.0</version>
        <executions>
          <execution>
            <phase>prepare-package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <delete dir="${image.files}"/>
                <untar src="${image.release}" dest="${image.files}/opt/quorate" compression="gzip">
                  <cutdirsmapper dirs="1"/>
                </untar>
                <unzip dest="${image.files}/opt/quorate/lib/native">
                  <fileset dir="${image.files}/opt/quorate/lib/server" includes="*.jar"/>
                  <patternset includes="META-INF/native/*.so,**/Linux/x86_64/*.so,**/Linux/aarch64/*.so"/>
                </unzip>
                <copy file="${image.files}/opt/quorate/conf/zoo_sample.cfg" todir="${image.files}/conf"/>
                <mkdir dir="${image.files}/data"/>
                <mkdir dir="${image.files}/datalog"/>
                <mkdir dir="${image.files}/logs"/>
                <mkdir dir="${project.build.outputDirectory}"/>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>com.google.cloud.tools</groupId>
        <artifactId>jib-maven-plugin</artifactId>
        <version>3.5.2</version>
        <configuration>
          <from>
            <image>${image.base}</image>
            <platforms>
              <platform>
                <os>linux</os>
                <architecture>${image.architecture}</architecture>
              </platform>
            </platforms>
          </from>
          <to>
            <image>${image.name}</image>
          </to>
          <outputPaths>
            <tar>${project.build.directory}/quorate-image.tar</tar>
          </outputPaths>
          <container>
            <entrypoint>/docker-entrypoint.sh</entrypoint>
            <args>
              <arg>zkServer.sh</arg>
              <arg>start-foreground</arg>
            </args>
            <workingDirectory>/opt/quorate</workingDirectory>
            <ports>2181,2888,3888,8080</ports>
            <volumes>/data,/datalog,/logs</volumes>
            <environment>
              <PATH>/opt/quorate/bin:/opt/java/openjdk/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin:/opt/quorate/fallback</PATH>
              <QUORATE_CONTAINER>true</QUORATE_CONTAINER>
              <ZOOCFGDIR>/conf</ZOOCFGDIR>
              <ZOO_CONF_DIR>/conf</ZOO_CONF_DIR>
              <ZOO_DATA_DIR>/data</ZOO_DATA_DIR>
              <ZOO_DATA_LOG_DIR>/datalog</ZOO_DATA_LOG_DIR>
              <ZOO_LOG_DIR>/logs</ZOO_LOG_DIR>
              <ZOO_TICK_TIME>2000</ZOO_TICK_TIME>
              <ZOO_INIT_LIMIT>5</ZOO_INIT_LIMIT>
              <ZOO_SYNC_LIMIT>2</ZOO_SYNC_LIMIT>
              <ZOO_AUTOPURGE_PURGEINTERVAL>0</ZOO_AUTOPURGE_PURGEINTERVAL>
              <ZOO_AUTOPURGE_SNAPRETAINCOUNT>3</ZOO_AUTOPURGE_SNAPRETAINCOUNT>
              <ZOO_MAX_CLIENT_CNXNS>60</ZOO_MAX_CLIENT_CNXNS>
              <ZOO_STANDALONE_ENABLED>true</ZOO_STANDALONE_ENABLED>
              <ZOO_ADMINSERVER_ENABLED>true</ZOO_ADMINSERVER_ENABLED>
            </environment>
            <labels>
              <org.opencontainers.image.title>Quorate</org.opencontainers.image.title>
              <org.opencontainers.image.version>${project.version}</org.opencontainers.image.version>
            </labels>
          </container>
          <extraDirectories>
            <paths>
              <path>${image.files}</path>
              <path>${project.basedir}/root</path>
            </paths>
            <permissions>
              <permission><file>/docker-entrypoint.sh</file><mode>755</mode></permission>
              <permission><file>/opt/quorate/{bin,fallback}/*</file><mode>755</mode></permission>
              <!-- Jib gives every file to root, and a container may run as any user. -->
              <permission><file>/{conf,data,datalog,logs}</file><mode>777</mode></permission>
            </permissions>
          </extraDirectories>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
