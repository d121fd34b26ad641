package io.quorate.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import io.quorate.config.PropertiesFile.Line;
import io.quorate.membership.Member;
import io.quorate.membership.Membership;
import io.quorate.membership.MembershipException;
import io.quorate.membership.Quorums;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The membership on disk, in Apache's layout: the server lines of zoo.cfg until the first change, and then {@code
 * zoo.cfg.dynamic.VERSION}, which zoo.cfg points to, and {@code zoo.cfg.dynamic.next} while a change is pending.
 * A node that they do not list, as a joiner or after its removal, keeps its own line in {@code zoo.cfg.self}.
 */
public final class MembershipFiles {
    private static final String POINTER = "dynamicConfigFile";
    private static final String NEXT = ".dynamic.next";
    private static final String OWN_LINE = ".self";

    private final NodeConfig config;
    private final Path file;
    private Quorums saved;
    private @Nullable Member self;
    private boolean dynamic;

    /** For one thread at a time. */
    public MembershipFiles(NodeConfig config) {
        this.config = config;
        file = config.file().toAbsolutePath();
        saved = config.members();
        self = config.self();
        dynamic = config.settings().get(POINTER) != null;
        if (config.reconfigEnabled() && !config.standalone() && !Files.isWritable(directoryOf(file))) {
            throw config.settings()
                    .error("reconfigEnabled", "a change is saved beside this file, but its directory is not writable");
        }
    }

    static Quorums read(Settings settings) {
        Map<String, String> lines = settings.withPrefix("");
        lines.keySet().removeIf(key -> !Membership.isMembershipKey(key) || key.matches("server\\.(principal|realm)"));
        Path active = settings.path(POINTER);
        if (active == null) {
            return new Quorums(parse(settings.file(), lines), null);
        }
        if (!lines.isEmpty()) {
            throw settings.error(lines.keySet().iterator().next(), "with " + POINTER + " set, it belongs in " + active);
        }
        Map<String, String> dynamicLines = linesOf(active);
        if (dynamicLines.containsKey("version")) {
            throw new ConfigException(active + ": version: it belongs at the end of the file's name, not inside");
        }
        String suffix = active.toString().substring(active.toString().lastIndexOf('.') + 1);
        if (suffix.matches("[0-9a-fA-F]{1,16}")) {
            dynamicLines.put("version", suffix);
        }
        Membership members = parse(active, dynamicLines);
        if (members.members().isEmpty()) {
            throw new ConfigException(active + ": it has no server.N line");
        }
        Path next = Path.of(settings.file() + NEXT);
        Membership pending = Files.exists(next) ? parse(next, linesOf(next)) : null;
        // A crash just after a commit leaves the file of the change behind.
        return new Quorums(members, pending != null && pending.version() > members.version() ? pending : null);
    }

    /** The line that a node had when it was last listed. */
    static @Nullable Member formerLine(Settings settings, long id) {
        Path path = Path.of(settings.file() + OWN_LINE);
        return settings.get(POINTER) != null && Files.exists(path)
                ? parse(path, linesOf(path)).member(id)
                : null;
    }

    private static Map<String, String> linesOf(Path path) {
        Map<String, String> lines = new TreeMap<>();
        for (Line line : PropertiesFile.read(path).lines()) {
            if (line.key() != null) {
                lines.put(line.key(), line.value());
            }
        }
        return lines;
    }

    private static Membership parse(Path path, Map<String, String> lines) {
        try {
            return Membership.parse(lines);
        } catch (MembershipException e) {
            throw new ConfigException(
                    path + ": " + String.valueOf(e.getMessage()).replaceAll("\\p{C}", "?"));
        }
    }

    /**
     * Returns once the membership would survive a power cut; a crash meanwhile leaves the old or the new active one.
     */
    public void save(Membership active, @Nullable Membership pending) throws IOException {
        Quorums members = new Quorums(active, pending);
        Member listed = members.member(config.id());
        self = listed == null ? self : listed;
        if (!config.reconfigEnabled() || self == null || members.equals(saved)) {
            return;
        }
        if (active.member(config.id()) == null) {
            replace(Path.of(file + OWN_LINE), "server." + self.id() + "=" + self.spec());
        }
        if (!dynamic || !active.equals(saved.active())) {
            Path versioned = Path.of(file + ".dynamic." + Long.toHexString(active.version()));
            replace(versioned, String.join("\n", active.lines()));
            pointTo(versioned, self);
            dynamic = true;
        }
        Path next = Path.of(file + NEXT);
        if (pending != null) {
            replace(next, pending.text());
        } else if (Files.deleteIfExists(next)) {
            sync(directoryOf(next));
        }
        saved = members;
    }

    /** Unlike Apache, keeps the comments and the order of zoo.cfg. */
    private void pointTo(Path versioned, Member self) throws IOException {
        if (!dynamic) {
            replace(Path.of(file + ".bak"), Files.readString(file, ISO_8859_1));
        }
        List<String> kept = new ArrayList<>();
        for (Line line : PropertiesFile.read(file).lines()) {
            if (line.key() == null || !isSuperseded(line.key(), self)) {
                kept.add(line.text());
            }
        }
        if (!kept.isEmpty() && kept.get(kept.size() - 1).endsWith("\\")) {
            kept.add("");
        }
        kept.add(PropertiesFile.line(POINTER, versioned.toString()));
        replace(file.toRealPath(), String.join("\n", kept) + "\n");
    }

    private boolean isSuperseded(String key, Member self) {
        boolean lineSaysAll = self.client() != null && self.client().equals(config.clientUnder(self));
        return Membership.isMembershipKey(key)
                || key.equals(POINTER)
                || key.equals("peerType")
                || (lineSaysAll && (key.equals("clientPort") || key.equals("clientPortAddress")));
    }

    /** The new file has zoo.cfg's permissions from its first byte, because it may hold passwords. */
    private void replace(Path target, String text) throws IOException {
        Path temporary = Path.of(target + ".tmp");
        Files.deleteIfExists(temporary);
        Set<PosixFilePermission> permissions = Files.getPosixFilePermissions(file);
        try (FileChannel channel = FileChannel.open(
                temporary, Set.of(CREATE_NEW, WRITE), PosixFilePermissions.asFileAttribute(permissions))) {
            Channels.newOutputStream(channel).write(text.getBytes(ISO_8859_1));
            channel.force(true);
        }
        Files.move(temporary, target, ATOMIC_MOVE);
        sync(directoryOf(target));
    }

    private static void sync(Path directory) throws IOException {
        try (FileChannel channel = FileChannel.open(directory)) {
            channel.force(true);
        }
    }

    private static Path directoryOf(Path absolute) {
        return Objects.requireNonNull(absolute.getParent());
    }
}
