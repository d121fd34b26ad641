package io.quorate.security;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What was loaded from some files, loaded again when they have changed and then stayed the same for a moment. Looking
 * rather than watching also notices a swapped symbolic link, which is how Kubernetes renews a secret.
 */
public final class Renewable<T> implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Renewable.class);
    private static final int LOOK_MILLIS = 400;

    /** Files can become usable unchanged, as when their mode is mended or their certificate's time has come. */
    private static final int LOOKS_PER_RETRY = 5;

    private final String what;
    private final List<Path> files;
    private final Function<@Nullable T, T> loader;
    private final ScheduledExecutorService looker =
            Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("certificate-reload", true));
    private volatile T current;
    private volatile @Nullable String problem;
    private String lastSeen;
    private String lastTried;
    private int looksSinceTry;

    /** The loader is given what is in use, which is null at first. This throws whatever it does then. */
    public Renewable(String what, List<Path> files, Function<@Nullable T, T> loader) {
        this.what = what;
        this.files = files;
        this.loader = loader;
        lastSeen = stamp(files);
        lastTried = lastSeen;
        current = loader.apply(null);
    }

    public T current() {
        return current;
    }

    /** Why the files on disk are not the ones in use. */
    public @Nullable String problem() {
        return problem;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task logs its own failures.
    public void start() {
        looker.scheduleWithFixedDelay(this::look, LOOK_MILLIS, LOOK_MILLIS, TimeUnit.MILLISECONDS);
    }

    synchronized void look() {
        String now = stamp(files);
        boolean settled = now.equals(lastSeen);
        lastSeen = now;
        boolean changed = !now.equals(lastTried);
        if (settled && (changed || (problem != null && ++looksSinceTry >= LOOKS_PER_RETRY))) {
            reload();
        }
    }

    /** Without waiting for the files to settle, for a caller that has just written them. */
    public synchronized void reload() {
        String now = stamp(files);
        boolean changed = !now.equals(lastTried);
        if (!changed && problem == null) {
            return;
        }
        lastTried = now;
        looksSinceTry = 0;
        try {
            T loaded = loader.apply(current);
            if (stamp(files).equals(now)) {
                current = loaded;
                problem = null;
                LOG.info("Reloaded {}", what);
            }
        } catch (RuntimeException e) {
            problem = String.valueOf(e.getMessage());
            if (changed) {
                LOG.warn("Keeping the old certificates, because the new ones are unusable: {}", problem);
            }
        }
    }

    private static String stamp(List<Path> files) {
        StringBuilder stamp = new StringBuilder();
        for (Path file : files) {
            try {
                BasicFileAttributes seen = Files.readAttributes(file, BasicFileAttributes.class);
                stamp.append(seen.fileKey() + " " + seen.lastModifiedTime() + " " + seen.size() + ";");
            } catch (IOException e) {
                stamp.append("unreadable;");
            }
        }
        return stamp.toString();
    }

    @Override
    public void close() {
        looker.shutdownNow();
    }
}
