package io.quorate.config;

import io.quorate.membership.Endpoint;
import io.quorate.membership.Member;
import io.quorate.membership.Membership;
import io.quorate.membership.Quorums;
import io.quorate.storage.disk.LocalDisk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns a zoo.cfg and the files that it names into a {@link NodeConfig}, or a {@link ConfigException}. */
public final class ConfigLoader {
    private static final int MAX_TICK_MILLIS = 3_600_000;
    private static final int MAX_TICKS = 1_000_000;
    private static final long MAX_SESSION_SAFE_ID = 255;

    private ConfigLoader() {}

    public static NodeConfig load(Path file, Map<String, String> systemProperties) {
        return load(Settings.read(file, systemProperties), Function.identity());
    }

    /**
     * For files that may not be on their node.
     *
     * @param findMyId given where myid belongs, says where it is; null leaves out all that depends on it
     */
    public static NodeConfig load(Settings settings, Function<Path, @Nullable Path> findMyId) {
        Differences.check(settings);
        settings.require("dataDir", "It names the directory for snapshots, and for myid");
        Path dataDir = directory(settings, "dataDir");
        Path dataLogDir = settings.get("dataLogDir") == null ? dataDir : directory(settings, "dataLogDir");
        Quorums listed = MembershipFiles.read(new LocalDisk(), settings);
        boolean standaloneEnabled = settings.flag("standaloneEnabled", true);
        boolean standalone = isStandalone(settings, listed, standaloneEnabled);
        Path myId = findMyId.apply(dataDir.resolve(MyId.FILE_NAME));
        Member self = myId == null ? null : standalone ? onlyLine(listed) : ownLine(settings, listed, myId);
        Endpoint client = clientPort(settings, self);
        Endpoint secureClient = Ports.optional(settings, "secureClientPort");
        if (client == null && secureClient == null && myId != null) {
            String cause = "it is not set, and no server line of this node ends in ;PORT, so no client could connect";
            if (standalone) {
                throw settings.error("clientPort", cause);
            }
            settings.warn("clientPort", cause);
        }
        if (client != null && client.equals(secureClient)) {
            throw settings.error(
                    "secureClientPort", "it must differ from clientPort; client.portUnification shares one");
        }
        if (!standalone) {
            settings.require("initLimit", "An ensemble needs it; 10 is usual");
            settings.require("syncLimit", "An ensemble needs it; 5 is usual");
        }
        NodeConfig config = new NodeConfig(
                standalone || self == null ? 0 : self.id(),
                dataDir,
                dataLogDir,
                standalone ? new Quorums(Membership.NONE, null) : listed,
                standalone ? null : self,
                client,
                secureClient,
                settings.integer("tickTime", 3000, 1, MAX_TICK_MILLIS),
                Math.max(1, settings.integer("initLimit", 10, standalone ? 0 : 1, MAX_TICKS)),
                Math.max(1, settings.integer("syncLimit", 5, standalone ? 0 : 1, MAX_TICKS)),
                settings.flag("reconfigEnabled", false),
                standaloneEnabled,
                SocketConfig.read(settings),
                AgentConfig.read(settings),
                settings);
        new PartSettings(config).check();
        LogConfig.read(settings);
        AuditConfig.read(config);
        settings.uses("dataLogDir", dataLogDir);
        Slips.check(settings);
        return config;
    }

    /** Apache takes quotes and the like as part of the name. Creating such a directory would start an empty node. */
    private static Path directory(Settings settings, String key) {
        String value = settings.get(key, "");
        Path path = Objects.requireNonNull(settings.path(key));
        if (!Files.isDirectory(path) && value.matches("(?s)[\"'~].*|.*(\\s#|\\$\\{|;$).*")) {
            throw settings.error(
                    key,
                    "'" + Settings.shown(value) + "' does not exist. Quotes, ~, ${...} and a trailing comment or"
                            + " semicolon would all be taken as part of the name");
        }
        if (!value.matches("\\p{ASCII}*")) {
            settings.warn(key, "zoo.cfg is read as ISO-8859-1, as Apache reads it, so this is " + path);
        }
        return path;
    }

    private static boolean isStandalone(Settings settings, Quorums listed, boolean standaloneEnabled) {
        int voters = listed.active().voters().size();
        int servers = listed.active().members().size();
        if (voters > 0 && listed.active().version() > 0) {
            // An ensemble wrote this. Its last voter must not become a loner, and nor must a node that has left.
            return false;
        }
        if (voters == 0 && servers > 0) {
            throw settings.error("server.N", "every server is an observer, so none could lead");
        }
        if (voters == 0 && !standaloneEnabled) {
            throw settings.error("standaloneEnabled", "it is false, but there is no server.N line");
        }
        if (voters == 1 && servers > 1 && standaloneEnabled) {
            throw settings.error("standaloneEnabled", "one voter with observers needs standaloneEnabled=false");
        }
        return voters <= 1 && standaloneEnabled;
    }

    private static @Nullable Member onlyLine(Quorums listed) {
        return listed.active().members().values().stream().findFirst().orElse(null);
    }

    private static Member ownLine(Settings settings, Quorums listed, Path myId) {
        long id = MyId.read(myId);
        Member self = listed.member(id) == null
                ? MembershipFiles.formerLine(new LocalDisk(), settings, id)
                : listed.member(id);
        if (self == null) {
            throw new ConfigException(myId + ": it says " + id + ", but "
                    + settings.get("dynamicConfigFile", settings.file().toString()) + " has no server." + id
                    + " line, only " + listed.active().members().keySet());
        }
        if (id > MAX_SESSION_SAFE_ID) {
            settings.warn("server." + id, "session ids hold only the low byte of this id; keep ids from 1 to 255");
        }
        String role = self.observer() ? "observer" : "participant";
        if (!settings.get("peerType", role).equalsIgnoreCase(role)) {
            settings.warn("peerType", "ignored: server." + id + " says " + role);
        }
        refuseSharedPorts(settings, listed.active());
        return self;
    }

    private static void refuseSharedPorts(Settings settings, Membership members) {
        Map<Endpoint, Long> owners = new HashMap<>();
        for (Member member : members.members().values()) {
            for (Endpoint port :
                    new Endpoint[] {member.quorum().get(0), member.election().get(0)}) {
                Long other = owners.put(port, member.id());
                if (other != null) {
                    throw settings.error("server." + member.id(), port + " is also an address of server." + other);
                }
            }
        }
    }

    private static @Nullable Endpoint clientPort(Settings settings, @Nullable Member self) {
        Endpoint stated = Ports.optional(settings, "clientPort");
        Endpoint listed = self == null ? null : self.client();
        if (stated != null && listed != null && stated.port() != listed.port()) {
            throw settings.error(
                    "clientPort", "it is " + stated.port() + ", but this node's server line says " + listed.port());
        }
        return NodeConfig.narrowed(stated, listed);
    }
}
