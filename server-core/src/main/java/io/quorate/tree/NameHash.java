package io.quorate.tree;

import io.quorate.wire.BigEndian;
import java.util.SplittableRandom;

/** A keyed hash of child names: folded 128-bit products, with a secret in both factors. */
final class NameHash {
    private final long start;
    private final long left;
    private final long right;

    NameHash(long seed) {
        SplittableRandom keys = new SplittableRandom(seed);
        start = keys.nextLong();
        left = keys.nextLong();
        right = keys.nextLong() | 1;
    }

    int of(byte[] bytes, int from, int to) {
        long state = start;
        int at = from;
        for (; to - at > 16; at += 16) {
            state = fold(BigEndian.getLong(bytes, at) ^ left, BigEndian.getLong(bytes, at + 8) ^ state);
        }
        long head = 0;
        long tail = 0;
        if (to - at >= 8) {
            head = BigEndian.getLong(bytes, at);
            tail = BigEndian.getLong(bytes, to - 8);
        } else {
            for (; at < to; at++) {
                head = head << 8 | (bytes[at] & 0xff);
            }
        }
        long mixed = fold(fold(head ^ left, tail ^ state) ^ (to - from), right);
        return (int) (mixed ^ (mixed >>> 32));
    }

    private static long fold(long a, long b) {
        return (a * b) ^ Math.multiplyHigh(a, b);
    }
}
