package io.quorate.zab;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.txn.Txn;
import io.quorate.txn.WriteRequest;
import io.quorate.wire.Identity;
import io.quorate.wire.OpCode;
import io.quorate.zab.comparison.ComparisonMessage;
import io.quorate.zab.message.Dialect;
import io.quorate.zab.message.LeaderMessage;
import io.quorate.zab.message.LeaderMessage.ClusterId;
import io.quorate.zab.message.LeaderMessage.Commit;
import io.quorate.zab.message.LeaderMessage.CommitAndActivate;
import io.quorate.zab.message.LeaderMessage.HandOverTo;
import io.quorate.zab.message.LeaderMessage.Inform;
import io.quorate.zab.message.LeaderMessage.InformAndActivate;
import io.quorate.zab.message.LeaderMessage.LeaderInfo;
import io.quorate.zab.message.LeaderMessage.NewLeader;
import io.quorate.zab.message.LeaderMessage.Ping;
import io.quorate.zab.message.LeaderMessage.Proposal;
import io.quorate.zab.message.LeaderMessage.Revalidated;
import io.quorate.zab.message.LeaderMessage.SyncAnswer;
import io.quorate.zab.message.LeaderMessage.SyncStart;
import io.quorate.zab.message.LeaderMessage.UpToDate;
import io.quorate.zab.message.LearnerMessage;
import io.quorate.zab.message.LearnerMessage.Ack;
import io.quorate.zab.message.LearnerMessage.AckEpoch;
import io.quorate.zab.message.LearnerMessage.LearnerInfo;
import io.quorate.zab.message.LearnerMessage.PingReply;
import io.quorate.zab.message.LearnerMessage.Request;
import io.quorate.zab.message.LearnerMessage.Revalidate;
import io.quorate.zab.message.LearnerMessage.SyncRequest;
import io.quorate.zab.message.LearnerMessage.Touch;
import io.quorate.zab.message.PacketReader;
import io.quorate.zab.message.PacketWriter;
import io.quorate.zab.message.SyncMode;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The bytes of each message, which Apache and earlier builds rely on: type, zxid, data and identities. */
class PacketCodecTest {
    private static final String NO_DATA = " ffffffff ffffffff";
    private static final String END = " ffffffff";
    private static final String NO_ZXID = " ffffffffffffffff ";
    private static final UUID CLUSTER = new UUID(0xa, 0xb);
    private static final String EXTENSION = " 51525431 01 000000000000000a 000000000000000b ";

    /** A createSession at the zxid 0x200000003. */
    private static final String TXN = " 0000000000000007 00000001 0000000200000003 0000000000000009 fffffff6 00002710";

    record Spelling<M>(M message, String hex) {
        @Override
        public String toString() {
            return message.toString();
        }
    }

    static Stream<Spelling<LeaderMessage>> fromLeader() {
        Txn txn = new Txn(parse(TXN));
        return Stream.of(
                new Spelling<>(
                        new LeaderInfo(2, Dialect.APACHE, null, false, null),
                        "00000011 0000000200000000 00000004 00010000" + END),
                new Spelling<>(
                        new LeaderInfo(2, Dialect.QUORATE, CLUSTER, true, 9L),
                        "00000011 0000000200000000 00000023 00010000" + EXTENSION + "01 01 0000000000000009" + END),
                new Spelling<>(new SyncStart(SyncMode.DIFF, 5, ""), "0000000d 0000000000000005" + NO_DATA),
                new Spelling<>(new SyncStart(SyncMode.TRUNC, 5, "ab"), "0000000e 0000000000000005 00000002 6162" + END),
                new Spelling<>(new SyncStart(SyncMode.SNAP, 5, ""), "0000000f 0000000000000005" + NO_DATA),
                new Spelling<>(new NewLeader(2, "ab"), "0000000a 0000000200000000 00000002 6162" + END),
                new Spelling<>(new UpToDate(), "0000000c" + NO_ZXID + NO_DATA),
                new Spelling<>(new Proposal(txn), "00000002 0000000200000003 00000024" + TXN + END),
                new Spelling<>(new Commit(5), "00000004 0000000000000005" + NO_DATA),
                new Spelling<>(
                        new CommitAndActivate(5, 3), "00000009 0000000000000005 00000008 0000000000000003" + END),
                new Spelling<>(new Inform(txn), "00000008 0000000200000003 00000024" + TXN + END),
                new Spelling<>(
                        new InformAndActivate(txn, 3),
                        "00000013 0000000200000003 0000002c 0000000000000003" + TXN + END),
                new Spelling<>(new Ping(5), "00000005 0000000000000005" + NO_DATA),
                new Spelling<>(new SyncAnswer(), "00000007 0000000000000000" + NO_DATA),
                new Spelling<>(new Revalidated(7, true), "00000006" + NO_ZXID + "00000009 0000000000000007 01" + END),
                new Spelling<>(new HandOverTo(3), "00005101 0000000000000003 00000000" + END),
                new Spelling<>(new ClusterId(CLUSTER), "00005102 0000000000000000 00000015" + EXTENSION + END),
                new Spelling<>(
                        new LeaderMessage.Compare(new ComparisonMessage.Question(1, 5, 7)),
                        "00005103" + NO_ZXID + "0000001c 00000001 0000000000000001 0000000000000005 0000000000000007"
                                + END),
                new Spelling<>(new LeaderMessage.Unknown(0x7777), "00007777" + NO_ZXID + NO_DATA));
    }

    static Stream<Spelling<LearnerMessage>> fromLearner() {
        String introduction = " 0000000000000003 00010000 0000000000000004";
        WriteRequest write = new WriteRequest(7, 1, OpCode.DELETE, parse("aabb"), List.of(new Identity("a", "b")));
        WriteRequest sync = new WriteRequest(7, 1, OpCode.SYNC, parse("aabb"), List.of());
        return Stream.of(
                new Spelling<>(
                        new LearnerInfo(3, true, 2, 4, Dialect.APACHE, true, null, false, false, false),
                        "00000010 0000000200000000 00000014" + introduction + END),
                new Spelling<>(
                        new LearnerInfo(3, false, 2, 4, Dialect.QUORATE, false, CLUSTER, true, true, true),
                        "0000000b 0000000200000000 0000002d" + introduction + EXTENSION + "00 01 01 01" + END),
                new Spelling<>(
                        new LearnerMessage.Observers(List.of(4L), List.of()),
                        "00005106 ffffffffffffffff 00000010 00000001 0000000000000004 00000000" + END),
                new Spelling<>(
                        new AckEpoch(AckEpoch.PROMISED_BEFORE, 5), "00000012 0000000000000005 00000004 ffffffff" + END),
                new Spelling<>(
                        new LearnerMessage.Compare(new ComparisonMessage.Doubt()),
                        "00005103" + NO_ZXID + "00000004 00000004" + END),
                new Spelling<>(new Ack(5), "00000003 0000000000000005" + NO_DATA),
                new Spelling<>(
                        new PingReply(5, List.of(new Touch(7, 16))),
                        "00000005 0000000000000005 0000000c 0000000000000007 00000010" + END),
                new Spelling<>(
                        new Revalidate(7, 16), "00000006" + NO_ZXID + "0000000c 0000000000000007 00000010" + END),
                new Spelling<>(
                        new Request(write),
                        "00000001" + NO_ZXID
                                + "00000012 0000000000000007 00000001 00000002 aabb 00000001 0000000161 0000000162"),
                new Spelling<>(
                        new SyncRequest(sync),
                        "00000001" + NO_ZXID + "00000012 0000000000000007 00000001 00000009 aabb 00000000"));
    }

    @ParameterizedTest
    @MethodSource("fromLeader")
    void aLeaderSpells(Spelling<LeaderMessage> spelling) {
        BufferLink link = new BufferLink();
        new PacketWriter(link).toLearner(spelling.message());

        assertThat(link.out().toByteArray())
                .asHexString()
                .isEqualToIgnoringCase(spelling.hex().replace(" ", ""));
        assertThat(link.messages(PacketReader::fromLeader))
                .singleElement()
                .hasSameClassAs(spelling.message())
                .usingRecursiveComparison()
                .withEqualsForType((left, right) -> Arrays.equals(left.bytes(), right.bytes()), Txn.class)
                .isEqualTo(spelling.message());
    }

    @ParameterizedTest
    @MethodSource("fromLearner")
    void aLearnerSpells(Spelling<LearnerMessage> spelling) {
        BufferLink link = new BufferLink();
        new PacketWriter(link).toLeader(spelling.message());

        assertThat(link.out().toByteArray())
                .asHexString()
                .isEqualToIgnoringCase(spelling.hex().replace(" ", ""));
        assertThat(link.messages(PacketReader::fromLearner))
                .singleElement()
                .hasSameClassAs(spelling.message())
                .usingRecursiveComparison()
                .isEqualTo(spelling.message());
    }

    private static byte[] parse(String hex) {
        return HexFormat.of().parseHex(hex.replace(" ", ""));
    }
}
