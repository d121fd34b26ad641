package io.quorate.agent.logging;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import io.quorate.agent.api.LogApi;
import io.quorate.agent.http.HttpFailure;
import io.quorate.agent.http.Reply;
import io.quorate.agent.http.Routes;
import io.quorate.config.LogConfig;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Shows and changes the levels of the log while the node runs. */
public final class LevelRoutes {
    private static final long MAX_MILLIS = Duration.ofDays(365).toMillis();

    /** How to take a change back, and when that is due. */
    private record Change(
            @Nullable Level original,
            CompletableFuture<Boolean> due,
            @Nullable Long untilNanos) {}

    private final Map<Logger, Change> changes = new HashMap<>();

    public void addTo(Routes routes) {
        routes.get(LogApi.LEVELS, Routes.Access.READ, request -> Reply.json(levels()));
        routes.post(LogApi.LEVELS, request -> Reply.json(obey(request.body(LogApi.Order.class))));
    }

    synchronized LogApi.Levels levels() {
        return new LogApi.Levels(loggers().stream()
                .filter(logger -> logger.getLevel() != null)
                .map(logger -> new LogApi.Level(logger.getName(), word(logger.getLevel()), remainingMillis(logger)))
                .toList());
    }

    synchronized LogApi.Levels obey(LogApi.Order order) {
        String level = String.valueOf(order.level()).toLowerCase(Locale.ROOT);
        Long millis = order.forMillis();
        if (!level.equals(LogApi.RESET) && !LogConfig.LEVELS.contains(level)) {
            throw new HttpFailure(400, "the level must be one of " + String.join(", ", LogConfig.LEVELS) + " or reset");
        }
        if (millis != null && (millis < 1 || millis > MAX_MILLIS || level.equals(LogApi.RESET))) {
            throw new HttpFailure(400, "a time goes with a level, and lies between 1 ms and 365 days");
        }
        String name = order.logger();
        if (level.equals(LogApi.RESET)) {
            (name == null ? List.copyOf(changes.keySet()) : find(name)).forEach(this::takeBack);
        } else {
            find(Objects.requireNonNullElse(name, LogApi.ROOT))
                    .forEach(logger -> change(logger, Level.toLevel(level), millis));
        }
        return levels();
    }

    private void change(Logger logger, Level level, @Nullable Long millis) {
        Change earlier = changes.get(logger);
        Change change = new Change(
                earlier == null ? logger.getLevel() : earlier.original(),
                new CompletableFuture<>(),
                millis == null ? null : System.nanoTime() + MILLISECONDS.toNanos(millis));
        changes.put(logger, change);
        if (earlier != null) {
            earlier.due().cancel(false);
        }
        logger.setLevel(level);
        announce(logger, millis == null ? "until the node restarts" : "for " + millis + " ms");
        if (millis != null) {
            CompletableFuture<?> unused = change.due()
                    .completeOnTimeout(true, millis, MILLISECONDS)
                    .thenRun(() -> takeBackIfCurrent(logger, change));
        }
    }

    private synchronized void takeBackIfCurrent(Logger logger, Change change) {
        if (change.equals(changes.get(logger))) {
            takeBack(logger);
        }
    }

    private void takeBack(Logger logger) {
        Change change = changes.remove(logger);
        if (change != null) {
            change.due().cancel(false);
            logger.setLevel(change.original());
            announce(logger, "again");
        }
    }

    private @Nullable Long remainingMillis(Logger logger) {
        Change change = changes.get(logger);
        Long until = change == null ? null : change.untilNanos();
        return until == null ? null : Math.max(0, NANOSECONDS.toMillis(until - System.nanoTime()));
    }

    /** At any level, so that whoever reads the log knows why it has fallen silent. */
    private static void announce(Logger logger, String howLong) {
        String message = "The level of " + logger.getName() + " is " + word(logger.getEffectiveLevel()) + " " + howLong;
        NodeLog.write(LogEntry.of("INFO", LevelRoutes.class.getName(), message));
    }

    /** Only those that exist, since Logback never forgets a logger and a misspelt one would change nothing. */
    private static List<Logger> find(String name) {
        List<Logger> found = loggers().stream()
                .filter(logger -> logger.getName().equals(name)
                        || LogEntry.shortName(logger.getName()).equalsIgnoreCase(name))
                .toList();
        if (found.isEmpty()) {
            List<String> own = loggers().stream()
                    .map(Logger::getName)
                    .filter(known -> known.matches("(io\\.quorate\\..*\\.)?\\p{Upper}\\w*"))
                    .map(LogEntry::shortName)
                    .sorted()
                    .toList();
            throw new HttpFailure(
                    400,
                    "there is no logger " + SafeText.of(name, 100) + ". Give a package such as io.netty, or one of "
                            + String.join(", ", own));
        }
        return found;
    }

    private static List<Logger> loggers() {
        return ((LoggerContext) LoggerFactory.getILoggerFactory()).getLoggerList();
    }

    private static String word(Level level) {
        return level.toString().toLowerCase(Locale.ROOT);
    }
}
