package io.quorate.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quorate.membership.Member;
import io.quorate.membership.Membership;
import io.quorate.membership.MembershipException;
import io.quorate.membership.Quorums;
import io.quorate.storage.disk.Disk;
import io.quorate.storage.disk.SmallFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The membership of a node that cannot rewrite its zoo.cfg, kept in one file in dataDir. It stands in for the server
 * lines that zoo.cfg had when it was written, so an operator who changes those lines overrules it.
 *
 * @param self the node's own line, which it needs even when it is no longer a member
 */
record DataDirMembership(Quorums members, Member self) {
    static final String NAME = "quorate.membership";

    /** Between the membership of zoo.cfg, the node's own line, the active membership and the pending one. */
    private static final String SEPARATOR = "\n--\n";

    /** Null if there is none, or if it stands in for another membership than {@code configured}. */
    static @Nullable DataDirMembership read(Disk disk, Settings settings, Membership configured) {
        Path dataDir = settings.path("dataDir");
        if (dataDir == null || !settings.flag("reconfigEnabled", false) || !disk.exists(dataDir.resolve(NAME))) {
            return null;
        }
        Path path = dataDir.resolve(NAME);
        try {
            String[] parts =
                    new String(SmallFiles.bytes(disk, path, PropertiesFile.MAX_BYTES), UTF_8).split(SEPARATOR, -1);
            if (parts.length != 4) {
                throw new IOException("it is incomplete");
            }
            if (!Membership.parse(parts[0]).equals(configured)) {
                settings.warn(path + " is ignored, since the server lines have been edited since it was written");
                return null;
            }
            Member self = Membership.parse(parts[1]).members().values().stream()
                    .findFirst()
                    .orElseThrow(() -> new IOException("it lacks the node's own line"));
            Membership pending = parts[3].isBlank() ? null : Membership.parse(parts[3]);
            settings.warn(path + " holds the membership, since zoo.cfg could not be rewritten when it changed");
            return new DataDirMembership(new Quorums(Membership.parse(parts[2]), pending), self);
        } catch (IOException e) {
            throw unreadable(path, FileFaults.reason(e));
        } catch (MembershipException e) {
            throw unreadable(path, Settings.shown(String.valueOf(e.getMessage())));
        }
    }

    private static ConfigException unreadable(Path path, String cause) {
        return new ConfigException(path + ": " + cause + ". Put the current members in zoo.cfg, and delete this file");
    }

    /** A crash leaves the old membership or the new. */
    void write(Disk disk, Settings settings, Membership configured) throws IOException {
        Membership pending = members.pending();
        String text = String.join(
                SEPARATOR,
                configured.text(),
                "server." + self.id() + "=" + self.spec(),
                members.active().text(),
                pending == null ? "" : pending.text());
        SmallFiles.replace(disk, Objects.requireNonNull(settings.path("dataDir")), NAME, text);
    }
}
