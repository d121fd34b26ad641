package io.quorate.cli.context;

import io.quorate.cli.output.Text;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A way of reaching a cluster: at once a global option and a key of a saved context. */
public enum Setting {
    SERVER("HOST:PORT[,...]", "QUORATE_SERVER", "A ZooKeeper connect string. One member is enough."),
    TOKEN_FILE("FILE", "QUORATE_TOKEN_FILE", "Holds the agents' token."),
    CA_FILE("FILE", null, "PEM certificates to trust, for agents and for --tls."),
    TLS(null, null, "Use TLS on the client ports."),
    KEY_STORE("FILE", null, "Client key and certificate: .pem, .p12 or .jks."),
    KEY_STORE_PASSWORD_FILE("FILE", null, "Holds the key store's password."),
    DIGEST_FILE("FILE", null, "Holds USER:PASSWORD for digest authentication."),
    JAAS_FILE("FILE", null, "A JAAS file with a Client section, for SASL."),
    ADMIN_PORT("[ID=]PORT[,...]", null, "Apache nodes' AdminServer; https:PORT for TLS."),
    CONNECT_TIMEOUT("TIME", null, "How long to wait for a client session (default 10s).");

    private final @Nullable String label;
    private final @Nullable String variable;
    private final String description;

    Setting(@Nullable String label, @Nullable String variable, String description) {
        this.label = label;
        this.variable = variable;
        this.description = description;
    }

    /** The key in a context file, and the option without its dashes. */
    public String key() {
        return Text.word(this);
    }

    /** What stands for the value in help; null for a flag. */
    public @Nullable String label() {
        return label;
    }

    /** The environment variable that gives it. */
    public @Nullable String variable() {
        return variable;
    }

    public String description() {
        return description;
    }

    boolean isFile() {
        return "FILE".equals(label);
    }

    /** The value as it is saved. A file's name is made absolute, so that it works from any directory. */
    public String portable(String value) {
        return isFile() ? Path.of(value).toAbsolutePath().toString() : value;
    }
}
