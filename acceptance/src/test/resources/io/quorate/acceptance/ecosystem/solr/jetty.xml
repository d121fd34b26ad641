<?xml version="1.0"?>
<!DOCTYPE Configure PUBLIC "-//Jetty//Configure//EN" "https://www.eclipse.org/jetty/configure_10_0.dtd">
<Configure id="Server" class="org.eclipse.jetty.server.Server">
  <Arg>
    <New class="java.net.InetSocketAddress">
      <Arg>127.0.0.1</Arg>
      <Arg type="int"><SystemProperty name="jetty.port"/></Arg>
    </New>
  </Arg>
  <Set name="handler">
    <New class="org.eclipse.jetty.servlet.ServletContextHandler">
      <Set name="contextPath">/solr</Set>
      <Call name="addEventListener">
        <Arg><New class="org.apache.solr.servlet.CoreContainerProvider"/></Arg>
      </Call>
      <Call name="addFilter">
        <Arg>org.apache.solr.servlet.SolrDispatchFilter</Arg>
        <Arg>/*</Arg>
        <Arg/>
      </Call>
    </New>
  </Set>
</Configure>
