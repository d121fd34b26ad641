package io.quorate.acceptance.clients;

import io.quorate.acceptance.harness.Harness;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.URIParameter;
import javax.security.auth.login.Configuration;

/** A JAAS file that servers and this JVM's clients share. */
record JaasFile(Path path) {
    static JaasFile of(Harness harness, String... sections) throws IOException {
        return new JaasFile(Files.writeString(harness.folder().resolve("jaas.conf"), String.join("\n", sections)));
    }

    static String digest(String section, String options) {
        return section + " { org.apache.zookeeper.server.auth.DigestLoginModule required " + options + "; };";
    }

    static String digestUser(String section, String user, String password) {
        return digest(section, "username=\"" + user + "\" password=\"" + password + "\"");
    }

    String jvmOption() {
        return "-Djava.security.auth.login.config=" + path;
    }

    /** Apache's client reads only the JVM's own configuration. */
    JaasFile useForClients(Harness harness) throws GeneralSecurityException {
        Configuration.setConfiguration(Configuration.getInstance("JavaLoginConfig", new URIParameter(path.toUri())));
        harness.own(() -> Configuration.setConfiguration(null));
        return this;
    }
}
