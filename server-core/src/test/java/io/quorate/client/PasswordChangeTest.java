package io.quorate.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.client.limit.ClientSettings;
import io.quorate.client.session.PasswordSource;
import io.quorate.client.session.SessionPasswords;
import io.quorate.primary.Primary;
import io.quorate.replica.PasswordState;
import io.quorate.replica.PasswordState.Phase;
import io.quorate.security.Authenticators;
import io.quorate.tree.SealedZnode;
import io.quorate.txn.WriteRequest;
import io.quorate.wire.Acl;
import io.quorate.wire.ErrorCode;
import io.quorate.wire.Identity;
import io.quorate.wire.OpCode;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PasswordChangeTest {
    private static final String ZNODE = "/zookeeper/passwords/state";

    private Rig rig = rig(ClientSettings.defaults());

    private static Rig rig(ClientSettings settings) {
        return new Rig(settings, Authenticators.basic(), new PasswordSource.Cluster(new SplittableRandom(1)));
    }

    private PasswordState state() {
        return PasswordState.of(rig.tree);
    }

    private void propose(PasswordState state) {
        SealedZnode.PASSWORDS.writes(rig.tree, state.text()).forEach(write -> rig.proposeVia(Primary.SERVER, write));
    }

    private PasswordState next(PasswordState from, Phase phase) {
        return from.enter(phase, rig.epoch(), rig.service.keying()::newKey);
    }

    private void enter(Phase... phases) {
        for (Phase phase : phases) {
            propose(next(state(), phase));
            rig.deliverProposed();
        }
    }

    private boolean isHandedOut() {
        return rig.service.keying().isHandedOut(state().step());
    }

    private FakeClient resume(long session, byte[] password) {
        FakeClient client = rig.socket().hello(session, password, 0);
        for (; rig.syncsAsked > 0; rig.syncsAsked--) {
            rig.service.syncAnswered();
        }
        rig.endTurn();
        return client.readSession();
    }

    private boolean guessWorks(long session) {
        return resume(session, SessionPasswords.derived().of(session)).grantedMillis > 0;
    }

    @Test
    void aGuessStopsWorkingForEachSessionAsSoonAsItsClientHasTheNewPassword() {
        FakeClient quick = rig.connect();
        FakeClient slow = rig.connect();
        enter(Phase.KEYING);
        assertThat(guessWorks(rig.connect().session)).isFalse();
        rig.pass(3500);
        assertThat(List.of(quick, slow)).allMatch(client -> client.closed);

        FakeClient back = resume(quick.session, quick.password).ping();
        rig.pass(500);
        assertThat(back.password).isNotEqualTo(quick.password);
        assertThat(guessWorks(quick.session)).isFalse();
        assertThat(back.closed).isFalse();
        assertThat(isHandedOut()).isFalse();

        resume(slow.session, slow.password).ping();
        rig.pass(500);
        assertThat(isHandedOut()).isTrue();
    }

    @Test
    void aClientThatNeverPingsHasItsPasswordOnceItHasOutlastedItsTimeout() {
        FakeClient first = rig.connect();
        enter(Phase.KEYING);
        FakeClient busy = resume(first.session, first.password);
        for (int second = 0; second <= FakeClient.TIMEOUT_MILLIS / 1000; second++) {
            assertThat(isHandedOut()).isFalse();
            rig.pass(1000);
            busy.get("/");
        }
        rig.pass(500);
        assertThat(isHandedOut()).isTrue();
    }

    @Test
    void noClientCanDrawAChangeOut() {
        FakeClient stubborn = rig.connect();
        enter(Phase.KEYING);
        for (int second = 0; second < 120; second += 10) {
            assertThat(guessWorks(stubborn.session)).isTrue();
            assertThat(isHandedOut()).isFalse();
            rig.pass(10_000);
        }
        rig.pass(4000);
        assertThat(isHandedOut()).isTrue();
    }

    @Test
    void aNodeThatIsBehindCatchesUpBeforeItRefusesAPassword() {
        FakeClient client = rig.connect();
        PasswordState keying = next(state(), Phase.KEYING);
        propose(keying);
        byte[] keyed =
                SessionPasswords.keyed(keying.currentKey().getBytes(ISO_8859_1)).of(client.session);

        FakeClient moved = rig.socket().hello(client.session, keyed, 0);
        rig.deliverProposed();
        rig.service.syncAnswered();
        rig.endTurn();

        assertThat(moved.readSession().password).isEqualTo(keyed);
    }

    @Test
    void aNodeThatIsBehindGrantsNoGuess() {
        FakeClient owner = rig.connect();
        enter(Phase.KEYING);
        propose(next(state(), Phase.KEYED));
        assertThat(guessWorks(owner.session)).isFalse();
        assertThat(rig.revalidations).isOne();
    }

    @Test
    void eachKeyingHasItsOwnKeyAndTakesThePasswordsOfOneThatWasCutShort() {
        enter(Phase.KEYING, Phase.KEYED);
        FakeClient client = rig.connect();
        enter(Phase.MIXED, Phase.KEYING);
        FakeClient back = resume(client.session, client.password);
        assertThat(back.session).isEqualTo(client.session);
        assertThat(back.password).isNotEqualTo(client.password);
        enter(Phase.KEYED, Phase.UNKEYING, Phase.OPEN);
        assertThat(state().keys()).isEmpty();
    }

    @Test
    void clientsAreSentAwayAFewAtATime() {
        rig = rig(Rig.limits(0, 0, 1 << 26, 1 << 26));
        enter(Phase.KEYING, Phase.KEYED);
        List<FakeClient> crowd = Stream.generate(rig::connect).limit(500).toList();
        enter(Phase.UNKEYING);
        rig.pass(100);
        assertThat(crowd).filteredOn(client -> client.closed).hasSize(200);
        rig.pass(400);
        assertThat(crowd).allMatch(client -> client.closed);
    }

    @Test
    void aLocalSessionKeepsItsConnectionAndPasswordButCannotTakeAnOldOneIntoTheCluster() {
        rig = rig(Rig.modes(false, true, true));
        FakeClient old = rig.connect();
        enter(Phase.KEYING);
        rig.pass(5000);
        enter(Phase.KEYED);
        assertThat(old.closed).isFalse();
        FakeClient back = resume(old.session, old.password);
        assertThat(back.password).isEqualTo(old.password);
        FakeClient young = rig.connect();
        assertThat(guessWorks(young.session)).isFalse();

        back.create("/old", Acl.OPEN, 1);
        young.create("/young", Acl.OPEN, 1);
        rig.commitAll();
        assertThat(back.heard()).isEmpty();
        assertThat(back.closed).isTrue();
        assertThat(young.heard()).containsExactly("1:0");
    }

    @Test
    void noClientReadsOrChangesTheKey() {
        enter(Phase.KEYING, Phase.KEYED);
        FakeClient client = rig.connect();
        client.request(OpCode.GET_ACL, out -> out.writeString(ZNODE));
        assertThat(client.replies().get(0).body().readAcls())
                .map(entry -> entry.identity().id())
                .containsExactly("anyone", "quorate-passwords:x");

        client.delete(ZNODE).create(ZNODE + "/child");
        client.request(
                OpCode.SET_ACL,
                out -> out.writeString(ZNODE).writeAcls(Acl.OPEN).writeInt(-1));
        for (WriteRequest write : rig.submitted) {
            rig.proposeVia(
                    Rig.THIS_NODE,
                    new WriteRequest(
                            write.session(), write.cxid(), write.opcode(), write.body(), List.of(Identity.SUPER)));
        }
        rig.deliverProposed();
        assertThat(client.replies()).hasSize(3).allMatch(reply -> reply.error() == ErrorCode.NO_AUTH.code());
        assertThat(state().phase()).isEqualTo(Phase.KEYED);
        assertThat(state().toString()).doesNotContain(state().currentKey());
    }
}
