package io.quorate.client;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.quorate.client.connection.ClientListener.Drop;
import io.quorate.client.connection.Connection;
import io.quorate.client.connection.Connection.Wait;
import io.quorate.client.limit.BufferBudget;
import io.quorate.client.request.Pipeline;
import io.quorate.client.request.Replies;
import io.quorate.client.session.ConnectRequest;
import io.quorate.client.session.Session;
import io.quorate.client.throttle.Gate;
import io.quorate.host.Link;
import io.quorate.host.LinkCause;
import io.quorate.host.LinkHandler;
import io.quorate.wire.BigEndian;
import io.quorate.wire.MalformedException;
import io.quorate.wire.WireReader;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Cuts one client's input into frames, and decides when to read on. The first is a connect request or a four-letter word. */
final class FrameReader implements LinkHandler {
    private final int maxFrameBytes;
    private final Words words;
    private final Admission admission;
    private final Function<Client, Overflow.@Nullable Visit> onOpened;
    private final Client client;
    private final Gate gate;

    // The parts of the client that every request passes through.
    private final Connection connection;
    private final BufferBudget.Account memory;
    private final Session session;
    private final Replies replies;
    private final Pipeline pipeline;

    private @Nullable WordReply wordReply;
    private Overflow.@Nullable Visit overLimit;

    FrameReader(
            int maxFrameBytes,
            Words words,
            Admission admission,
            Function<Client, Overflow.@Nullable Visit> onOpened,
            Client client) {
        this.maxFrameBytes = maxFrameBytes;
        this.words = words;
        this.admission = admission;
        this.onOpened = onOpened;
        this.client = client;
        gate = client.gate();
        connection = client.connection();
        memory = client.memory();
        session = client.session();
        replies = client.replies();
        pipeline = client.pipeline();
    }

    @Override
    public void opened(Link link) {
        connection.open(link);
        overLimit = onOpened.apply(client);
    }

    @Override
    public int received(byte[] bytes, int from, int to) {
        if (overLimit != null) {
            return overLimit.received(bytes, from, to);
        }
        int at = from;
        while (to - at >= Integer.BYTES && !connection.isWaiting() && !connection.ignoresInput()) {
            int length = BigEndian.getInt(bytes, at);
            int body = at + Integer.BYTES;
            if (!mayRead(bytes, at, length)) {
                break;
            }
            if (to - body < length) {
                memory.frameBegun(length);
                break;
            }
            memory.frameComplete();
            if (!take(bytes, body, body + length)) {
                break;
            }
            at = body + length;
        }
        if (at > from && !connection.isClosed()) {
            connection.heard();
        }
        // A request that has to wait in the socket is a sign of life too.
        if ((at > from || connection.isWaiting()) && !connection.isClosed()) {
            session.touch();
        }
        return connection.ignoresInput() ? to : at;
    }

    @Override
    public void drained() {
        memory.drained();
        if (!pipeline.isEmpty()) {
            pipeline.advance();
        }
        connection.wake(Wait.OUTPUT);
        if (wordReply != null) {
            wordReply.proceed();
        }
    }

    @Override
    public void closed(LinkCause cause, String reason) {
        connection.lost();
    }

    /** Whether the frame that starts at {@code at} is to be read now. If not, the connection waits or has closed. */
    private boolean mayRead(byte[] bytes, int at, int length) {
        if (!session.isRequested() && isWord(bytes, at)) {
            // "nc -N" ends its input at once. Pausing the link keeps it open until the answer is written.
            connection.await(Wait.WORD);
            replies.received(Integer.BYTES);
            wordReply = new WordReply(connection, replies);
            words.answer(new String(bytes, at, Integer.BYTES, US_ASCII), wordReply);
        } else if (session.isPending()) {
            connection.await(Wait.ADMISSION);
        } else if (length < 0 || length > (session.isRequested() ? maxFrameBytes : ConnectRequest.MAX_BYTES)) {
            connection.drop(Drop.FRAME_TOO_LARGE);
        } else if (memory.isBacklogged()) {
            connection.await(Wait.OUTPUT);
        } else if (pipeline.isFull()) {
            connection.await(Wait.PIPELINE);
        } else {
            return true;
        }
        return false;
    }

    /** Returns false if the frame has to be offered again. */
    private boolean take(byte[] bytes, int from, int to) {
        try {
            if (!session.isRequested()) {
                admission.begin(client, new ConnectRequest(new WireReader(bytes, from, to)));
            } else if (!gate.offer(bytes, from, to)) {
                return false;
            }
        } catch (MalformedException e) {
            connection.drop(Drop.BAD_REQUEST);
        }
        memory.frameTaken();
        replies.received(Integer.BYTES + to - from);
        return true;
    }

    private static boolean isWord(byte[] bytes, int at) {
        for (int i = at; i < at + Integer.BYTES; i++) {
            if (bytes[i] < 'a' || bytes[i] > 'z') {
                return false;
            }
        }
        return true;
    }
}
