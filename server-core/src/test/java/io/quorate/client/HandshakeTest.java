package io.quorate.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.client.connection.ClientListener.Drop;
import io.quorate.client.connection.ClientListener.Refusal;
import io.quorate.client.limit.ClientSettings;
import io.quorate.client.session.PasswordSource;
import io.quorate.client.session.SessionIds;
import io.quorate.client.session.SessionPasswords;
import io.quorate.security.Authenticators;
import io.quorate.wire.Acl;
import io.quorate.wire.OpCode;
import io.quorate.wire.Zxid;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HandshakeTest {
    private final Rig rig = new Rig();

    @Test
    void passwordsAreApachesUnlessKeyed() {
        long session = 0x0100000983220000L;
        assertThat(HexFormat.of().formatHex(SessionPasswords.derived().of(session)))
                .isEqualTo("2c1722d849977af8eacb6a5d3a570737");

        Rig keyed = new Rig(
                ClientSettings.defaults(),
                Authenticators.basic(),
                new PasswordSource.Fixed(SessionPasswords.keyed("secret".getBytes(UTF_8))));
        FakeClient owner = keyed.connect();
        FakeClient guesser =
                keyed.socket().hello(owner.session, SessionPasswords.derived().of(owner.session), 0);
        assertThat(guesser.readSession().grantedMillis).isZero();
        assertThat(owner.reconnect().readSession().session).isEqualTo(owner.session);
    }

    @Test
    void timeoutsAreClampedAndOldClientsGetNoReadOnlyByte() {
        FakeClient old = rig.socket()
                .frame(out ->
                        out.writeInt(0).writeLong(0).writeInt(1).writeLong(0).writeBuffer(null));
        FakeClient patient = rig.socket().hello(0, null, 0, 999_999, false);
        rig.commitAll();
        assertThat(old.backlogBytes()).isEqualTo(4 + 36);
        assertThat(patient.backlogBytes()).isEqualTo(4 + 37);
        assertThat(old.readSession().grantedMillis).isEqualTo(6000);
        assertThat(patient.readSession().grantedMillis).isEqualTo(60_000);
    }

    @Test
    void requestsBehindTheConnectFrameWaitForTheSession() {
        FakeClient eager = rig.socket().hello(0, null, 0).get("/");
        assertThat(eager.backlogBytes()).isZero();
        rig.commitAll();
        assertThat(eager.readSession().heard()).containsExactly("1:0");
    }

    @Test
    void aWrongPasswordLeavesTheOwnerAlone() {
        FakeClient owner = rig.connect();
        FakeClient thief = rig.socket().hello(owner.session, new byte[16], 0).readSession();
        assertThat(thief.session).isZero();
        assertThat(thief.closed).isTrue();
        assertThat(owner.ping().heard()).containsExactly("-2:0");
        assertThat(rig.revalidations).isZero();
    }

    @Test
    void aClientThatHasSeenMoreIsSentElsewhere() {
        FakeClient owner = rig.connect();
        FakeClient ahead = rig.socket().hello(owner.session, owner.password, rig.tree.lastZxid() + 1);
        assertThat(ahead.closed).isTrue();
        assertThat(ahead.backlogBytes()).isZero();
        assertThat(rig.events).containsExactly(Refusal.CLIENT_AHEAD);
    }

    @Test
    void theStartOfAnEpochThatThisNodeHasReachedIsNotAhead() {
        FakeClient owner = rig.connect();
        rig.loseLeader();
        rig.newLeader();
        assertThat(rig.socket().hello(owner.session, owner.password, Zxid.of(2, 0)).closed)
                .isFalse();
        assertThat(rig.socket().hello(owner.session, owner.password, Zxid.of(3, 0)).closed)
                .isTrue();
    }

    @Test
    void expiryClosesTheSocketAndTheNextAttemptLearnsOfIt() {
        FakeClient client = rig.connect().create("/lock", Acl.OPEN, 1);
        rig.commitAll();
        rig.passExpiring(20_000);
        client.ping();
        rig.passExpiring(20_000);
        assertThat(client.closed).isFalse();

        rig.passExpiring(13_000);
        assertThat(client.closed).isTrue();
        assertThat(rig.tree.find("/lock")).isNull();
        assertThat(rig.events).contains(client.session);
        assertThat(client.reconnect().readSession().grantedMillis).isZero();
    }

    @Test
    void closingASessionIsAnsweredAndEndsTheInput() {
        FakeClient client =
                rig.connect().request(OpCode.CLOSE_SESSION, out -> {}).create("/late");
        rig.commitAll();
        assertThat(client.heard()).containsExactly("1:0");
        assertThat(client.closed).isTrue();
        assertThat(rig.events).isEmpty();
    }

    @Test
    void idsStartAboveThoseOfAnEarlierRunAndSkipLiveSessions() {
        long first = rig.connect().session;
        assertThat(first >>> 56).isEqualTo(1);
        assertThat(new SessionIds(1, rig.wallMillis()).next(rig.tree)).isEqualTo(first + 1);
        assertThat(new SessionIds(1, rig.wallMillis() + 1).next(rig.tree)).isGreaterThan(first + 60_000);
    }

    @Test
    void connectionsAreLimitedByAddressAndInTotal() {
        Rig small = new Rig(Rig.limits(2, 3, 1 << 26, 1 << 26));
        FakeClient first = small.socket();
        small.socket();
        assertThat(small.socket().closed).isTrue();
        assertThat(new FakeClient(small, "10.0.0.2").closed).isFalse();
        assertThat(new FakeClient(small, "10.0.0.3").closed).isTrue();
        assertThat(small.events).containsExactly(Refusal.TOO_MANY_FROM_ADDRESS, Refusal.TOO_MANY_CONNECTIONS);
        first.hangUp();
        assertThat(small.socket().closed).isFalse();
    }

    @Test
    void aFullNodeAnswersRuokFromLoopbackAndNothingElse() {
        Rig full = new Rig(Rig.limits(0, 1, 1 << 26, 1 << 26));
        full.connect();
        for (int i = 0; i < 2 * Overflow.MAX_VISITS; i++) {
            FakeClient probe = new FakeClient(full, "127.0.0.1").send("ru".getBytes(UTF_8));
            assertThat(probe.send("ok\n".getBytes(UTF_8)).text()).isEqualTo("imok");
            assertThat(probe.closed).isTrue();
        }
        assertThat(full.events).isEmpty();

        FakeClient session = new FakeClient(full, "::1").hello(0, new byte[16], 0);
        FakeClient word = new FakeClient(full, "127.0.0.1").send("srvr".getBytes(UTF_8));
        assertThat(session.closed && word.closed).isTrue();
        assertThat(session.text() + word.text()).isEmpty();
        assertThat(full.events).containsExactly(Refusal.TOO_MANY_CONNECTIONS, Refusal.TOO_MANY_CONNECTIONS);
    }

    @Test
    void aFullNodeHoldsFewSilentConnectionsAndNotForLong() {
        Rig full = new Rig(Rig.limits(0, 1, 1 << 26, 1 << 26));
        full.connect();
        List<FakeClient> silent = Stream.generate(() -> new FakeClient(full, "127.0.0.1"))
                .limit(Overflow.MAX_VISITS + 5)
                .toList();
        assertThat(silent).filteredOn(one -> !one.closed).hasSize(Overflow.MAX_VISITS);
        full.pass(Overflow.GRACE_MILLIS);
        assertThat(silent).allMatch(one -> one.closed);
        assertThat(new FakeClient(full, "127.0.0.1")
                        .send("ruok".getBytes(UTF_8))
                        .text())
                .isEqualTo("imok");
    }

    @Test
    void aSilentSocketIsClosedAndThenNoTimerRuns() {
        FakeClient silent = rig.socket();
        rig.pass(9000);
        assertThat(silent.closed).isFalse();
        rig.pass(2000);
        assertThat(rig.events).containsExactly(Drop.SILENT);
        assertThat(rig.timers()).isZero();
    }

    @Test
    void wordsAreAnsweredWithoutALeader() {
        rig.loseLeader();
        FakeClient known = rig.socket().send("ruok\n".getBytes(UTF_8));
        FakeClient unknown = rig.socket().send("what".getBytes(UTF_8));
        assertThat(known.text()).isEqualTo("imok");
        assertThat(unknown.text()).isEmpty();
        assertThat(known.closed && unknown.closed).isTrue();
    }
}
