package io.quorate.cli.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quorate.agent.api.FeedApi;
import io.quorate.cli.backup.follow.Clock;
import io.quorate.cli.backup.follow.Upstream;
import io.quorate.cli.store.Streams;
import io.quorate.storage.history.BreakException;
import io.quorate.txn.Txn;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import org.jspecify.annotations.Nullable;

/** Reads the frames of {@link FeedApi}. */
final class AgentFeed implements Upstream.Feed {
    /** The two hosts' clocks may differ in speed by one part in this many. */
    private static final long DRIFT = 1000;

    private final String name;
    private final DataInputStream in;
    private final Clock clock;
    private final Runnable onSlowStart;
    private boolean heard;

    /** This host's tick at which the stream began. A frame that waited in a buffer must not pass for a fresh one. */
    private double beganTick;

    private long lastMillis;
    private long completeTick = Long.MIN_VALUE;

    /** The stream was asked for at {@code askedTick}. */
    AgentFeed(String name, InputStream stream, Clock clock, long askedTick, Runnable onSlowStart) {
        this.name = name;
        this.in = new DataInputStream(new BufferedInputStream(stream, Streams.BUFFER_BYTES));
        this.clock = clock;
        this.onSlowStart = onSlowStart;
        beganTick = askedTick;
    }

    @Override
    public @Nullable Txn next() throws IOException {
        try {
            int frame = in.readInt();
            heard = true;
            if (frame >= Txn.HEADER_BYTES) {
                return new Txn(read(frame));
            }
            switch (frame) {
                case FeedApi.WAITING -> {}
                case FeedApi.CAUGHT_UP -> caughtUp(in.readLong());
                case FeedApi.GAP -> throw new BreakException(BreakException.Kind.GAP, words());
                case FeedApi.DIVERGED -> throw new BreakException(BreakException.Kind.DIVERGED, words());
                default -> throw new IOException("it sent a frame of unknown kind " + frame);
            }
            return null;
        } catch (BreakException e) {
            throw e;
        } catch (IOException e) {
            if (e instanceof SocketTimeoutException && !heard) {
                onSlowStart.run();
            }
            throw new IOException(
                    name + " has stopped sending" + (e.getMessage() == null ? "" : ": " + e.getMessage()), e);
        }
    }

    private void caughtUp(long millis) {
        beganTick = Math.min(beganTick + (double) (millis - lastMillis) / DRIFT, (double) (clock.tick() - millis));
        lastMillis = millis;
        completeTick = (long) beganTick + millis;
    }

    private String words() throws IOException {
        return new String(read(Math.max(0, in.readInt())), UTF_8);
    }

    private byte[] read(int length) throws IOException {
        byte[] bytes = in.readNBytes(length);
        if (bytes.length != length) {
            throw new EOFException();
        }
        return bytes;
    }

    @Override
    public long completeTick() {
        return completeTick;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
