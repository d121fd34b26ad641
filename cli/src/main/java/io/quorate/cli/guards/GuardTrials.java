package io.quorate.cli.guards;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.quorate.agent.api.FourLetterWords;
import io.quorate.agent.api.NodeClient;
import io.quorate.cli.cluster.AdminServer;
import io.quorate.cli.cluster.Cluster;
import io.quorate.cli.cluster.Node;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.guards.Guards.Answer;
import io.quorate.cli.guards.Knock.Outcome;
import io.quorate.cli.output.CliException;
import io.quorate.membership.Endpoint;
import io.quorate.membership.Member;
import io.quorate.membership.Membership;
import io.quorate.wire.WireWriter;
import io.quorate.zab.message.Hello;
import io.quorate.zab.message.Notification;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds what a serving node enforces by doing what a stranger could do, and otherwise from what the node tells. The
 * trials open a few short sessions and one ephemeral, and ask the election port for its state. They change nothing else.
 */
public final class GuardTrials {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final byte[] ALWAYS_ALLOWED_WORD = "srvr".getBytes(US_ASCII);

    /** Above every member's, so that the node answers on this connection and counts no vote. */
    private static final long STRANGER_ID = 1_000_000_007L;

    private static final Map<Guard, String> WORDS = Map.of(
            Guard.WORDS_OF_SESSIONS, "cons",
            Guard.WORDS_OF_EPHEMERALS, "dump",
            Guard.WORDS_OF_CLIENTS, "stat",
            Guard.WORDS_OF_SETTINGS, "conf",
            Guard.WORDS_OF_HOST, "envi",
            Guard.WORDS_OF_METRICS, "mntr",
            Guard.WORDS_OF_WATCHES, "wchs",
            Guard.WORDS_OF_LIFE, "ruok");

    private final Cluster cluster;
    private final Endpoint address;

    /** Both servers answer this word alike, so the same ports are tried on each. */
    private final Told conf;

    private final Map<Guard, Answer> answers = new EnumMap<>(Guard.class);

    private GuardTrials(Cluster cluster, Endpoint address) {
        this.cluster = cluster;
        this.address = address;
        conf = new Told(FourLetterWords.fields(reply("conf"), '='), false, false);
    }

    /** Everything is unknown about a node that does not serve. */
    public static Guards of(Cluster cluster, NodeReport node) throws InterruptedException {
        Endpoint address = node.clientAddress();
        if (address == null || !node.serving()) {
            return new Guards(Map.of());
        }
        GuardTrials trials = new GuardTrials(cluster, address);
        Membership members = node.membership();
        Member line = members == null ? null : members.member(node.id());
        trials.trySessions(trials.tryClientPorts(line));
        trials.tryWords();
        if (line != null) {
            trials.tryElectionPort(line.election().get(0).on(address.host()));
        } else if (members != null && members.members().isEmpty()) {
            trials.putPeerGuards(Answer.NOT_APPLICABLE, Answer.NOT_APPLICABLE, Answer.NOT_APPLICABLE);
        }
        Told told = ask(cluster, node, address);
        for (Guard guard : Guard.values()) {
            trials.answers.merge(guard, told.answer(guard).orElse(trials.conf.answer(guard)), Answer::orElse);
        }
        return new Guards(trials.answers);
    }

    /** Only whom the client ports let in, which opens one session at most and writes nothing. */
    static Guards atTheDoor(Cluster cluster, Endpoint address, @Nullable Member line) {
        GuardTrials trials = new GuardTrials(cluster, address);
        SessionTrials sessions = trials.tryClientPorts(line);
        if (trials.answers.get(Guard.CLIENT_TLS) != Answer.ENFORCED
                || trials.answers.get(Guard.CLIENT_CERTIFICATE) != Answer.ENFORCED) {
            trials.answers.put(Guard.AUTHENTICATION, sessions.authentication());
        }
        return new Guards(trials.answers);
    }

    private static Told ask(Cluster cluster, NodeReport report, Endpoint address) throws InterruptedException {
        try {
            Node node = cluster.node(report);
            Map<String, String> settings = node.settings();
            boolean whole = report.hasAgent();
            return new Told(
                    settings, whole || AdminServer.of(cluster.target(), report.id(), address.host()) != null, whole);
        } catch (IOException | CliException e) {
            return Told.NOTHING;
        }
    }

    /** Returns the way in that asks least of a caller. */
    private SessionTrials tryClientPorts(@Nullable Member line) {
        boolean overTls = cluster.target().tls();
        Endpoint plain = address;
        // Four letters are too few for a TLS port to refuse: it would wait for the rest of a record's header.
        byte[] message = overTls ? Stranger.hopelessConnect() : ALWAYS_ALLOWED_WORD;
        Knock plaintext = Knock.on(NodeClient.PLAIN, address, message, TIMEOUT);
        int otherPort = line == null || line.client() == null
                ? conf.port("clientPort")
                : line.client().port();
        if (plaintext.outcome() == Outcome.HUNG_UP && otherPort != 0 && otherPort != address.port()) {
            plain = new Endpoint(address.host(), otherPort);
            plaintext = Knock.on(NodeClient.PLAIN, plain, ALWAYS_ALLOWED_WORD, TIMEOUT);
        }
        if (plaintext.answered() || (overTls && plaintext.outcome() != Outcome.UNCLEAR)) {
            answers.put(Guard.CLIENT_TLS, Answer.of(!plaintext.answered()));
        }
        int securePort = overTls ? address.port() : conf.port("secureClientPort");
        boolean withoutCertificate = false;
        if (securePort != 0) {
            withoutCertificate = tryTls(new Endpoint(address.host(), securePort));
        } else if (conf.tellsPorts()) {
            answers.put(Guard.CLIENT_CERTIFICATE, Answer.NOT_APPLICABLE);
            answers.put(Guard.CLIENT_TLS_1_3, Answer.NOT_APPLICABLE);
        }
        if (plaintext.answered()) {
            return new SessionTrials(NodeClient.PLAIN, plain, TIMEOUT);
        }
        return new SessionTrials(
                overTls && withoutCertificate ? Knock.tlsWithoutCertificate() : cluster.words(), address, TIMEOUT);
    }

    /** Says whether the port lets in a caller without a certificate. */
    private boolean tryTls(Endpoint port) {
        Knock newest = Knock.overTls("TLS", port, ALWAYS_ALLOWED_WORD, TIMEOUT);
        Answer certificate = needsCertificate(newest);
        answers.put(Guard.CLIENT_CERTIFICATE, certificate);
        Knock older = Knock.overTls("TLSv1.2", port, ALWAYS_ALLOWED_WORD, TIMEOUT);
        if (older.answered() || older.certificateAsked()) {
            answers.put(Guard.CLIENT_TLS_1_3, Answer.NOT_ENFORCED);
        } else if (certificate != Answer.UNKNOWN && older.outcome() == Outcome.HUNG_UP) {
            answers.put(Guard.CLIENT_TLS_1_3, Answer.ENFORCED);
        }
        return newest.answered();
    }

    private static Answer needsCertificate(Knock knock) {
        if (knock.answered()) {
            return Answer.NOT_ENFORCED;
        }
        return knock.certificateAsked() && knock.outcome() == Outcome.HUNG_UP ? Answer.ENFORCED : Answer.UNKNOWN;
    }

    private void trySessions(SessionTrials trials) throws InterruptedException {
        Answer authentication = trials.authentication();
        answers.put(Guard.AUTHENTICATION, authentication);
        answers.put(Guard.REAL_IDENTITY, authentication == Answer.ENFORCED ? trials.realIdentity() : authentication);
        answers.put(Guard.SASL_LOGINS, trials.saslLogins());
        answers.put(Guard.ACLS, trials.acls(cluster.target(), address));
    }

    private void tryWords() {
        WORDS.forEach((guard, word) -> {
            String reply = reply(word);
            answers.put(guard, reply.isEmpty() ? Answer.UNKNOWN : Answer.of(FourLetterWords.notWhitelisted(reply)));
        });
    }

    /** Empty if there is none. */
    private String reply(String word) {
        try {
            return cluster.words().ask(address, word, TIMEOUT);
        } catch (IOException e) {
            return "";
        }
    }

    private void tryElectionPort(Endpoint port) {
        WireWriter out = new WireWriter();
        new Hello(STRANGER_ID, "0.0.0.0:1").write(out);
        Notification.writeQuery(out);
        byte[] query = out.toByteArray();
        Knock plain = Knock.on(NodeClient.PLAIN, port, query, TIMEOUT);
        if (plain.answered()) {
            // Whatever TLS would demand, a stranger need not use it.
            putPeerGuards(Answer.NOT_ENFORCED, Answer.NOT_ENFORCED, Answer.NOT_ENFORCED);
            return;
        }
        Knock secure = plain.outcome() == Outcome.HUNG_UP ? Knock.overTls("TLS", port, query, TIMEOUT) : plain;
        if (secure.answered()) {
            putPeerGuards(Answer.ENFORCED, Answer.NOT_ENFORCED, Answer.NOT_ENFORCED);
        } else if (secure.outcome() == Outcome.HUNG_UP && secure.certificateAsked()) {
            putPeerGuards(Answer.ENFORCED, Answer.ENFORCED, Answer.UNKNOWN);
        } else if (secure.outcome() == Outcome.HUNG_UP) {
            // A port that wants no certificate hangs up on a stranger only for want of SASL.
            putPeerGuards(Answer.of(secure.connected()), Answer.NOT_ENFORCED, Answer.ENFORCED);
        }
    }

    private void putPeerGuards(Answer tls, Answer certificate, Answer sasl) {
        answers.putAll(Map.of(Guard.PEER_TLS, tls, Guard.PEER_CERTIFICATE, certificate, Guard.PEER_SASL, sasl));
    }
}
