package io.quorate.cli.context;

import io.quorate.agent.api.TokenFile;
import io.quorate.cli.output.CliException;
import io.quorate.membership.Endpoint;
import io.quorate.membership.MembershipException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A cluster and the means of reaching it. Secrets stay in their files until they are needed.
 *
 * @param context the saved context that it came from
 */
public record Target(@Nullable String context, Map<Setting, String> settings) {
    private static final int DEFAULT_CLIENT_PORT = 2181;
    private static final int MAX_SECRET_BYTES = 64 * 1024;

    public Target {
        settings = Map.copyOf(settings);
    }

    /** This target, with some settings replaced. */
    public Target with(Map<Setting, String> overrides) {
        Map<Setting, String> merged = new EnumMap<>(Setting.class);
        merged.putAll(settings);
        merged.putAll(overrides);
        return new Target(context, merged);
    }

    public @Nullable String get(Setting setting) {
        return settings.get(setting);
    }

    /** As given, with its chroot if it has one. */
    public String connectString() {
        String servers = settings.get(Setting.SERVER);
        if (servers == null) {
            throw CliException.usage("no cluster was named")
                    .advise("Give -s HOST:PORT or --context NAME, or try things out with: quorate local up");
        }
        return servers;
    }

    public List<Endpoint> servers() {
        List<Endpoint> servers = new ArrayList<>();
        for (String part : connectString().split("/", 2)[0].split(",", -1)) {
            String server = part.strip();
            boolean hasPort = server.lastIndexOf(':') > server.lastIndexOf(']');
            try {
                servers.add(Endpoint.parse(hasPort ? server : server + ":" + DEFAULT_CLIENT_PORT));
            } catch (MembershipException e) {
                throw CliException.usage("--server " + connectString() + ": " + e.getMessage());
            }
        }
        return servers;
    }

    /** Empty, or a path such as {@code /kafka}. */
    public String chroot() {
        int slash = connectString().indexOf('/');
        return slash < 0 ? "" : connectString().substring(slash).strip();
    }

    /** Fails on any setting that a later command would. */
    public void check() {
        servers();
        connectTimeout();
        settings.keySet().stream().filter(Setting::isFile).forEach(this::file);
    }

    /** For a prompt or a heading. */
    public String displayName() {
        return context != null ? context : connectString();
    }

    public boolean tls() {
        return Boolean.parseBoolean(settings.get(Setting.TLS));
    }

    public Duration connectTimeout() {
        return Durations.parse(settings.getOrDefault(Setting.CONNECT_TIMEOUT, "10s"));
    }

    /** The file that a setting names, which must be readable. */
    public @Nullable Path file(Setting setting) {
        String name = settings.get(setting);
        if (name == null) {
            return null;
        }
        Path file = Path.of(name);
        if (!Files.isReadable(file) || Files.isDirectory(file)) {
            throw CliException.usage("--" + setting.key() + ": " + name + " is not a file that can be read");
        }
        return file;
    }

    /** The secret to show to agents. */
    public @Nullable String token() {
        Path file = file(Setting.TOKEN_FILE);
        try {
            return file == null ? null : TokenFile.read(file).strongest().secret();
        } catch (IOException e) {
            throw CliException.usage("--token-file: " + file + ": " + e.getMessage());
        }
    }

    /** What the file of a setting holds, without a byte-order mark or surrounding space. */
    public @Nullable String secret(Setting setting) {
        Path file = file(setting);
        if (file == null) {
            return null;
        }
        try {
            if (Files.size(file) > MAX_SECRET_BYTES) {
                throw CliException.usage("--" + setting.key() + ": " + file + " is too large to be a secret");
            }
            String secret = Files.readString(file).replace("\uFEFF", "").strip();
            if (secret.isEmpty() || secret.lines().count() > 1) {
                throw CliException.usage("--" + setting.key() + ": " + file + " must hold exactly one line");
            }
            return secret;
        } catch (IOException e) {
            throw CliException.usage("--" + setting.key() + ": " + file + " cannot be read as UTF-8 text");
        }
    }
}
