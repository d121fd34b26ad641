package io.quorate.agent.http;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.concurrent.Future;
import io.quorate.agent.api.Api;
import io.quorate.agent.api.Role;
import io.quorate.agent.api.TokenFile.Token;
import io.quorate.agent.http.Routes.Access;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A connection's one request, from the socket through the limits and the token to its route. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed close leaves nothing to do.
final class Exchange extends SimpleChannelInboundHandler<FullHttpRequest> {
    private static final Logger LOG = LoggerFactory.getLogger(Exchange.class);
    private static final int REQUEST_SECONDS = 10;

    private final Channel channel;
    private final InetAddress caller;
    private final Routes routes;
    private final Tokens tokens;
    private final Callers callers;
    private final Executor anonymous;
    private final Executor credentialed;
    private final Future<?> deadline;
    private boolean taken;

    Exchange(
            Channel channel,
            InetAddress caller,
            Routes routes,
            Tokens tokens,
            Callers callers,
            Executor anonymous,
            Executor credentialed) {
        this.channel = channel;
        this.caller = caller;
        this.routes = routes;
        this.tokens = tokens;
        this.callers = callers;
        this.anonymous = anonymous;
        this.credentialed = credentialed;
        Future<?> timeout = channel.eventLoop().schedule(() -> channel.close(), REQUEST_SECONDS, SECONDS);
        channel.closeFuture().addListener(closed -> timeout.cancel(false));
        deadline = timeout;
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {
        if (taken) {
            channel.config().setAutoRead(false);
            return;
        }
        taken = true;
        deadline.cancel(false);
        refuseOnFailure(() -> dispatch(request));
    }

    private void refuseOnFailure(Runnable step) {
        try {
            step.run();
        } catch (HttpFailure e) {
            send(Reply.error(e.status(), String.valueOf(e.getMessage())));
        } catch (IllegalArgumentException e) {
            send(Reply.error(400, "the path or query is not percent-encoded correctly"));
        } catch (RejectedExecutionException e) {
            send(Reply.error(503, "too many requests are waiting; try again"));
        }
    }

    private void dispatch(FullHttpRequest request) {
        if (!callers.request(caller)) {
            throw new HttpFailure(
                    Api.OVER_LIMIT, "over " + Callers.REQUESTS_PER_SECOND + " requests a second, or wrong tokens");
        }
        if (request.decoderResult().isFailure()) {
            throw new HttpFailure(400, "the request is not HTTP, or its line or headers are too long");
        }
        QueryStringDecoder uri = new QueryStringDecoder(request.uri());
        String path = uri.path();
        Map<String, List<String>> query = uri.parameters();
        Routes.Entry entry = routes.find(request.method().name(), path);
        String authorization = request.headers().get(HttpHeaderNames.AUTHORIZATION);
        boolean privateChannel =
                caller.isLoopbackAddress() || channel.pipeline().get(SslHandler.class) != null;
        Request asked = new Request(path, query, ByteBufUtil.getBytes(request.content()));
        if (authorization == null && entry.access() == Access.OPEN) {
            anonymous.execute(() -> answer(entry, asked));
        } else {
            credentialed.execute(() -> refuseOnFailure(() -> authorize(entry, asked, authorization, privateChannel)));
        }
    }

    /** Only the right token keeps a request in the operators' pool. Checking it reads a file. */
    private void authorize(Routes.Entry entry, Request asked, @Nullable String authorization, boolean privateChannel) {
        Token token;
        try {
            token = tokens.check(authorization, privateChannel);
        } catch (HttpFailure refusal) {
            if (authorization != null && refusal.status() == 401) {
                callers.wrongToken(caller);
            }
            if (entry.isOrder()) {
                routes.orders().turnedAway(null, caller, asked.path(), refusal.status());
            }
            if (entry.access() != Access.OPEN) {
                throw refusal;
            }
            anonymous.execute(() -> answer(entry, asked));
            return;
        }
        Role needed = entry.access().role;
        if (needed != null && !token.role().includes(needed)) {
            if (entry.isOrder()) {
                routes.orders().turnedAway(token.name(), caller, asked.path(), 403);
            }
            throw new HttpFailure(
                    403,
                    "this needs a token with the role " + needed.word() + ", and the token " + token.name()
                            + " has the role " + token.role().word());
        }
        if (entry.isOrder()) {
            obey(entry, asked, token.name());
        } else {
            send(Rechecked.reply(handle(entry, asked), () -> allows(needed, authorization, privateChannel)));
        }
    }

    private boolean allows(@Nullable Role needed, @Nullable String authorization, boolean privateChannel) {
        try {
            return needed == null
                    || tokens.check(authorization, privateChannel).role().includes(needed);
        } catch (HttpFailure refusal) {
            return false;
        }
    }

    private void obey(Routes.Entry entry, Request asked, String tokenName) {
        routes.orders().begun(tokenName, caller, asked.path());
        Reply reply = handle(entry, asked);
        // A mistaken order may have a password where a name belongs.
        Object order = reply.status() == 400 ? null : asked.document();
        boolean done = reply.status() == 200 && !asked.isUndone();
        routes.orders().ended(tokenName, caller, asked.path(), order, reply.status(), done);
        send(reply);
    }

    private void answer(Routes.Entry entry, Request asked) {
        send(handle(entry, asked));
    }

    private static Reply handle(Routes.Entry entry, Request asked) {
        try {
            return entry.route().handle(asked);
        } catch (Throwable e) {
            return failure(e);
        }
    }

    private static Reply failure(Throwable e) {
        Throwable cause = e.getCause();
        if (e instanceof ExecutionException && cause != null) {
            return failure(cause);
        }
        if (e instanceof HttpFailure known) {
            return Reply.error(known.status(), String.valueOf(known.getMessage()));
        }
        if (e instanceof TimeoutException) {
            return Reply.error(503, "the node's replica thread did not answer in time");
        }
        LOG.warn("A request to the agent failed", e);
        return Reply.error(500, e.getMessage() == null ? e.toString() : e.getMessage());
    }

    private void send(Reply reply) {
        try {
            ReplyWriter.write(channel, reply);
        } catch (IOException | RuntimeException e) {
            LOG.info("A reply to {} was cut short: {}", caller.getHostAddress(), e.toString());
            channel.close();
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent && !taken) {
            channel.close();
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        LOG.debug("A connection to the agent failed", cause);
        channel.close();
    }
}
