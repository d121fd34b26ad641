package io.quorate.tree;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import com.code_intelligence.jazzer.junit.FuzzTest;
import io.quorate.primary.RandomWrites;
import io.quorate.primary.Standalone;
import io.quorate.txn.Txn;
import io.quorate.wire.MalformedException;
import org.junit.jupiter.api.Tag;

/** Whatever a peer or a file makes of images and transactions, the tree refuses it or stays consistent. */
@Tag("fuzz")
class TreeFuzzTest {
    @FuzzTest(maxDuration = "60s")
    void damageIsMalformedOrHarmless(FuzzedDataProvider data) {
        Standalone source = new Standalone();
        RandomWrites writes = new RandomWrites(data.consumeInt(0, 100));
        for (int left = data.consumeInt(0, 30); left > 0; left--) {
            source.attempt(writes.next(source));
        }
        DataTree tree;
        try {
            tree = Images.load(damaged(Images.bytesOf(source.tree), data), data.consumeInt(1, 500), 0, Long.MAX_VALUE);
            while (data.remainingBytes() > 0) {
                tree.apply(new Txn(damaged(source.propose(writes.next(source)).bytes(), data)), TreeListener.NONE);
            }
        } catch (MalformedException refused) {
            return;
        }

        assertThat(Images.describe(tree)).hasSize((int) tree.nodeCount());
    }

    private static byte[] damaged(byte[] sound, FuzzedDataProvider data) {
        byte[] bytes = sound.clone();
        for (int left = data.consumeInt(0, 3); left > 0; left--) {
            bytes[data.consumeInt(0, bytes.length - 1)] = data.consumeByte();
        }
        return bytes;
    }
}
