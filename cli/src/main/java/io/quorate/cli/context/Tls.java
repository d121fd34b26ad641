package io.quorate.cli.context;

import io.quorate.agent.api.NodeClient;
import io.quorate.cli.output.CliException;
import io.quorate.security.Renewable;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.apache.zookeeper.client.ZKClientConfig;
import org.apache.zookeeper.common.ClientX509Util;
import org.apache.zookeeper.common.X509Exception;

/** A target's trust and key material, for the client protocol and for plain sockets alike. */
public final class Tls {
    private Tls() {}

    static ZKClientConfig clientConfig(Target target) {
        ZKClientConfig config = new ZKClientConfig();
        config.setProperty(ZKClientConfig.SECURE_CLIENT, "true");
        Path authorities = target.file(Setting.CA_FILE);
        if (authorities != null) {
            config.setProperty("zookeeper.ssl.trustStore.location", authorities.toString());
            config.setProperty("zookeeper.ssl.trustStore.type", "PEM");
        }
        Path keys = target.file(Setting.KEY_STORE);
        if (keys != null) {
            config.setProperty("zookeeper.ssl.keyStore.location", keys.toString());
        }
        String password = target.secret(Setting.KEY_STORE_PASSWORD_FILE);
        if (password != null) {
            config.setProperty("zookeeper.ssl.keyStore.password", password);
        }
        return config;
    }

    /** The client for the target's client ports. It takes up renewed files, since a command may run for years. */
    public static NodeClient forClientPorts(Target target) {
        if (!target.tls()) {
            return NodeClient.PLAIN;
        }
        List<Path> files = Stream.of(Setting.CA_FILE, Setting.KEY_STORE, Setting.KEY_STORE_PASSWORD_FILE)
                .flatMap(setting -> Stream.ofNullable(target.file(setting)))
                .toList();
        Renewable<SSLContext> context = new Renewable<>("the context's certificates", files, inUse -> context(target));
        return NodeClient.overRenewedTls(() -> {
            context.reload();
            return context.current();
        });
    }

    /** Checks the chain only: whoever opens a socket also turns on the check of the host name. */
    public static SSLContext context(Target target) {
        try (ClientX509Util stores = new ClientX509Util()) {
            return stores.createSSLContext(clientConfig(target));
        } catch (X509Exception.SSLContextException e) {
            Throwable cause = e;
            while (cause.getCause() != null) {
                cause = cause.getCause();
            }
            throw CliException.usage("cannot use --ca-file or --key-store: " + cause.getMessage());
        }
    }
}
