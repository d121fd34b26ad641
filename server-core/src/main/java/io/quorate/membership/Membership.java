package io.quorate.membership;

import java.io.IOException;
import java.io.StringReader;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One configuration of an ensemble.
 *
 * @param version the zxid that established it; 0 for one written by hand
 */
public record Membership(
        SortedMap<Long, Member> members, @Nullable Hierarchy hierarchy, long version) {
    /** That of a standalone server. */
    public static final Membership NONE = of(List.of(), 0);

    public static Membership of(Collection<Member> members, long version) {
        SortedMap<Long, Member> byId = new TreeMap<>();
        members.forEach(member -> byId.put(member.id(), member));
        return new Membership(Collections.unmodifiableSortedMap(byId), null, version);
    }

    /** Whether a zoo.cfg key describes the membership. */
    public static boolean isMembershipKey(String key) {
        return key.startsWith("server.") || key.startsWith("group") || key.startsWith("weight");
    }

    /** Parses the text of {@code /zookeeper/config}. */
    public static Membership parse(String text) {
        Properties properties = new Properties();
        try {
            properties.load(new StringReader(text));
        } catch (IOException | IllegalArgumentException e) {
            throw new MembershipException("not properties text: " + e.getMessage());
        }
        Map<String, String> settings = new TreeMap<>();
        properties.stringPropertyNames().forEach(key -> settings.put(key, properties.getProperty(key)));
        return parse(settings);
    }

    /** Parses membership keys and an optional {@code version}; any other key is an error. */
    public static Membership parse(Map<String, String> settings) {
        SortedMap<Long, Member> members = new TreeMap<>();
        Map<String, String> grouping = new TreeMap<>();
        long version = 0;
        for (Map.Entry<String, String> setting : settings.entrySet()) {
            String key = setting.getKey();
            String value = setting.getValue().strip();
            if (key.startsWith("server.")) {
                long id = number(key, key.substring("server.".length()));
                if (members.put(id, Member.parse(id, value)) != null) {
                    throw new MembershipException(key + ": server " + id + " is listed twice");
                }
            } else if (isMembershipKey(key)) {
                grouping.put(key, value);
            } else if (key.equals("version") && value.matches("[0-9a-fA-F]{1,16}")) {
                version = Long.parseUnsignedLong(value, 16);
            } else {
                throw new MembershipException(key + ": not a server, group, weight or hexadecimal version");
            }
        }
        Membership flat = of(members.values(), version);
        return grouping.isEmpty()
                ? flat
                : new Membership(flat.members, Hierarchy.parse(grouping, flat.voters()), version);
    }

    static long number(String key, String text) {
        if (!text.strip().matches("[0-9]{1,18}")) {
            throw new MembershipException(key + ": '" + text + "' is not a whole number");
        }
        return Long.parseLong(text.strip());
    }

    public @Nullable Member member(long id) {
        return members.get(id);
    }

    public boolean isVoter(long id) {
        Member member = members.get(id);
        return member != null && !member.observer();
    }

    /** In ascending order. */
    public List<Long> voters() {
        return members.keySet().stream().filter(this::isVoter).toList();
    }

    /** Whether a voter counts for anything, which it must in order to lead. */
    public boolean hasWeight(long id) {
        return hierarchy == null ? isVoter(id) : hierarchy.weight(id) > 0;
    }

    /** Ids that are not voters are ignored. */
    public boolean isQuorum(Collection<Long> ids) {
        if (hierarchy != null) {
            return hierarchy.isQuorum(ids);
        }
        int surplus = 0;
        for (Member member : members.values()) {
            if (!member.observer()) {
                surplus += ids.contains(member.id()) ? 1 : -1;
            }
        }
        return surplus > 0;
    }

    public Membership withVersion(long newVersion) {
        return new Membership(members, hierarchy, newVersion);
    }

    public boolean sameMembers(Membership other) {
        return members.equals(other.members) && Objects.equals(hierarchy, other.hierarchy);
    }

    /** The lines of a dynamic config file, which has no version. */
    public List<String> lines() {
        return Stream.concat(
                        members.values().stream().map(member -> "server." + member.id() + "=" + member.spec()),
                        hierarchy == null ? Stream.empty() : hierarchy.lines())
                .toList();
    }

    /** The text of {@code /zookeeper/config}, which also travels between peers. */
    public String text() {
        return String.join("\n", lines()) + "\nversion=" + Long.toHexString(version);
    }
}
