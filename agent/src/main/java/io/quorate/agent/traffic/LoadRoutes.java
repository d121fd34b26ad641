package io.quorate.agent.traffic;

import io.quorate.agent.api.Api;
import io.quorate.agent.api.Deadline;
import io.quorate.agent.api.traffic.AddressFilter;
import io.quorate.agent.api.traffic.HotApi;
import io.quorate.agent.api.traffic.LargeZnodes;
import io.quorate.agent.api.traffic.LoadReport;
import io.quorate.agent.api.traffic.SessionApi;
import io.quorate.agent.api.traffic.TraceApi;
import io.quorate.agent.http.HttpFailure;
import io.quorate.agent.http.Reply;
import io.quorate.agent.http.Request;
import io.quorate.agent.http.Routes;
import io.quorate.agent.http.Routes.Access;
import io.quorate.client.request.RequestListener;
import io.quorate.client.request.RequestTap;
import io.quorate.client.request.RequestTap.Interest;
import io.quorate.config.PartSettings;
import io.quorate.server.Server;
import io.quorate.tree.TreeImage;
import io.quorate.txn.ZnodePath;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** What {@code hot}, {@code trace} and doctor's look at the load ask of an agent. */
public final class LoadRoutes {
    /** Each look holds one of the agent's threads, and orders need the rest. */
    private static final int MAX_LOOKS = 4;

    private static final long TRACE_PERIOD_MILLIS = 100;
    private static final Duration SURVEY_TIME = Duration.ofSeconds(3);

    private final Server server;
    private final Semaphore looks = new Semaphore(MAX_LOOKS);
    private final Semaphore surveys = new Semaphore(2);
    private final LoadSampler sampler =
            new LoadSampler(System::nanoTime, ManagementFactory.getThreadMXBean()::getCurrentThreadCpuTime);

    public LoadRoutes(Server server) {
        this.server = server;
    }

    public void addTo(Routes routes) {
        var unused = onTap(tap -> tap.listen(Interest.SAMPLE, sampler));
        routes.get(HotApi.PATH, Access.READ, request -> Reply.json(hot(request)));
        routes.get(TraceApi.PATH, Access.READ, this::trace);
        routes.get(LargeZnodes.PATH, Access.READ, request -> Reply.json(largeZnodes()));
        routes.get(LoadReport.PATH, Access.READ, request -> {
            long back = request.number("back", Long.MAX_VALUE);
            return Reply.json(Asking.answer(server.askClients(clients -> sampler.report(back))));
        });
    }

    private HotApi.Counts hot(Request request) throws InterruptedException {
        HotCounter counter =
                new HotCounter(choice(request, "by", HotApi.By.PATH), choice(request, "sort", HotApi.Sort.LOAD));
        long millis = Asking.forMillis(request, 5000);
        long began = listen(counter);
        CompletableFuture<Long> ended;
        try {
            Thread.sleep(millis);
        } finally {
            ended = stopListening(counter);
        }
        return counter.counts(Math.max(1, TimeUnit.NANOSECONDS.toMillis(Asking.answer(ended) - began)));
    }

    private static <E extends Enum<E>> E choice(Request request, String name, E fallback) {
        String text = request.query(name);
        E[] all = fallback.getDeclaringClass().getEnumConstants();
        return text == null
                ? fallback
                : Arrays.stream(all)
                        .filter(each -> each.name().equalsIgnoreCase(text))
                        .findFirst()
                        .orElseThrow(() -> new HttpFailure(
                                400,
                                "the parameter " + name + " must be one of "
                                        + Arrays.toString(all).toLowerCase(Locale.ROOT)));
    }

    private Reply trace(Request request) {
        Tracer tracer = new Tracer(new Tracer.Filter(
                Asking.parameter(request, "path", ZnodePath::of),
                Asking.parameter(request, "session", SessionApi::parseId),
                Asking.parameter(request, "address", AddressFilter::parse),
                TimeUnit.MILLISECONDS.toNanos(request.number("slowerThan", 0))));
        listen(tracer);
        return Reply.stream(Asking.JSON_LINES, out -> {
            try {
                relay(tracer, out);
            } catch (InterruptedException stopping) {
                Thread.currentThread().interrupt();
            } finally {
                var unused = stopListening(tracer);
            }
        });
    }

    /** Ends only by an exception. An empty batch is what finds out that the caller has gone. */
    private static void relay(Tracer tracer, OutputStream out) throws IOException, InterruptedException {
        while (true) {
            Asking.writeLine(out, tracer.take());
            out.flush();
            Thread.sleep(TRACE_PERIOD_MILLIS);
        }
    }

    private LargeZnodes largeZnodes() {
        int limitBytes = new PartSettings(server.config()).clients().maxFrameBytes();
        if (!surveys.tryAcquire()) {
            throw new HttpFailure(Api.OVER_LIMIT, "this node is measuring its znodes for others; try again");
        }
        CompletableFuture<TreeImage> frozen =
                server.ask(replica -> replica.tree().freeze());
        try {
            TreeImage image = Asking.answer(frozen);
            Deadline deadline = Deadline.after(SURVEY_TIME);
            return SizeSurvey.of(image.walk(), limitBytes, () -> deadline.passed() || image.isGivenUp());
        } finally {
            var unused = frozen.thenAccept(TreeImage::close);
            surveys.release();
        }
    }

    /** Returns the time at which the listener began to hear. Unless this fails, {@link #stopListening} must follow. */
    private long listen(RequestListener listener) {
        if (!looks.tryAcquire()) {
            throw new HttpFailure(
                    Api.OVER_LIMIT,
                    MAX_LOOKS + " of hot, top and trace are looking at this node already; end one of them");
        }
        try {
            return Asking.answer(onTap(tap -> tap.listen(Interest.ALL, listener)));
        } catch (RuntimeException e) {
            var unused = stopListening(listener);
            throw e;
        }
    }

    private CompletableFuture<Long> stopListening(RequestListener listener) {
        looks.release();
        return onTap(tap -> tap.remove(listener));
    }

    /** Completes with the time of the change. */
    private CompletableFuture<Long> onTap(Consumer<RequestTap> change) {
        return server.askClients(clients -> {
            change.accept(clients.tap());
            return System.nanoTime();
        });
    }
}
