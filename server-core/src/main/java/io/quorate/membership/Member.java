package io.quorate.membership;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One {@code server.N} line.
 *
 * @param quorum one address, or several on a multi-address server; {@code election} has the same hosts in order
 */
public record Member(
        long id,
        List<Endpoint> quorum,
        List<Endpoint> election,
        boolean observer,
        @Nullable Endpoint client) {
    private static final Pattern PEER = Pattern.compile("(\\[[^\\]]*\\]|[^:\\[]*):([^:]*):([^:]*)(?::([^:]*))?");

    /** Parses {@code host:quorumPort:electionPort[:role][;[clientHost:]clientPort]}. */
    public static Member parse(long id, String spec) {
        try {
            return parseSpec(id, spec);
        } catch (MembershipException e) {
            throw new MembershipException("server." + id + ": " + e.getMessage());
        }
    }

    private static Member parseSpec(long id, String spec) {
        String[] halves = spec.split(";", 2);
        List<Endpoint> quorum = new ArrayList<>();
        List<Endpoint> election = new ArrayList<>();
        Set<Boolean> roles = new HashSet<>();
        for (String peer : halves[0].split("\\|", -1)) {
            Matcher parts = PEER.matcher(peer.strip());
            if (!parts.matches()) {
                throw new MembershipException(
                        "'" + spec + "' is not host:quorumPort:electionPort[:role][;[address:]clientPort]");
            }
            quorum.add(Endpoint.of(parts.group(1), parts.group(2)));
            election.add(Endpoint.of(parts.group(1), parts.group(3)));
            if (parts.group(4) != null && !parts.group(4).isBlank()) {
                roles.add(isObserver(parts.group(4)));
            }
        }
        if (roles.size() > 1) {
            throw new MembershipException("its addresses have different roles");
        }
        if (quorum.stream().anyMatch(election::contains)) {
            throw new MembershipException("the quorum port and the election port must differ");
        }
        Endpoint client = halves.length == 1 || halves[1].isBlank() ? null : parseClient(halves[1]);
        return new Member(id, List.copyOf(quorum), List.copyOf(election), roles.contains(true), client);
    }

    private static Endpoint parseClient(String text) {
        return text.contains(":") ? Endpoint.parse(text) : Endpoint.of(Endpoint.ANY_HOST, text);
    }

    private static boolean isObserver(String role) {
        return switch (role.strip().toLowerCase(Locale.ROOT)) {
            case "observer" -> true;
            case "participant" -> false;
            default -> throw new MembershipException("the role '" + role + "' is neither participant nor observer");
        };
    }

    public String host() {
        return quorum.get(0).host();
    }

    public Member withObserver(boolean isObserver) {
        return new Member(id, quorum, election, isObserver, client);
    }

    /** The canonical value of the line, as Apache prints it. */
    public String spec() {
        StringJoiner peers = new StringJoiner("|");
        for (int i = 0; i < quorum.size(); i++) {
            peers.add(quorum.get(i) + ":" + election.get(i).port());
        }
        return peers + (observer ? ":observer" : ":participant") + (client == null ? "" : ";" + client);
    }
}
