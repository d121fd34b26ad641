package io.quorate.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.quorate.membership.Member;
import io.quorate.membership.Quorums;
import io.quorate.storage.FakeDisk;
import io.quorate.storage.disk.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;

/** A zoo.cfg on a simulated disk, as a starting node finds it: its members, and the production class that saves them. */
public record SimulatedConfig(Quorums members, MembershipFiles files) {
    public static final Path ZOO_CFG = Path.of("/conf/zoo.cfg");

    /** Sets the node up as an operator would. A membership that a cluster has established goes in a dynamic file. */
    public static void write(FakeDisk disk, Quorums members, boolean reconfig) throws IOException {
        String lines = String.join("\n", members.active().lines());
        Path next = Path.of(ZOO_CFG + ".dynamic.next");
        if (members.pending() != null) {
            disk.put(next, members.pending().text().getBytes(ISO_8859_1));
        } else if (disk.exists(next)) {
            disk.delete(next);
            disk.syncDirectory(ZOO_CFG.getParent());
        }
        if (members.active().version() > 0 || members.pending() != null) {
            Path dynamic = Path.of(
                    ZOO_CFG + ".dynamic." + Long.toHexString(members.active().version()));
            disk.put(dynamic, lines.getBytes(ISO_8859_1));
            lines = "dynamicConfigFile=" + dynamic;
        }
        disk.put(ZOO_CFG, ("dataDir=/data\nreconfigEnabled=" + reconfig + "\n" + lines + "\n").getBytes(ISO_8859_1));
    }

    /** A node that no file lists has the line {@code unlisted}, or fails to start if that is null. */
    public static SimulatedConfig read(Disk disk, long id, Member unlisted) {
        Settings settings = SettingsReader.read(PropertiesFile.read(disk, ZOO_CFG), Map.of(), Set.of());
        Quorums members = MembershipFiles.read(disk, settings);
        Member self = members.member(id) == null ? MembershipFiles.formerLine(disk, settings, id) : members.member(id);
        if (self == null && unlisted == null) {
            throw new ConfigException("no file has a line for node " + id);
        }
        Member own = members.active().members().isEmpty() ? null : self == null ? unlisted : self;
        return new SimulatedConfig(members, new MembershipFiles(disk, settings, id, own, null));
    }
}
