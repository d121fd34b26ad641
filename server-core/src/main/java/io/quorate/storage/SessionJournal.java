package io.quorate.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quorate.storage.disk.Disk;
import io.quorate.storage.disk.DiskFile;
import io.quorate.storage.disk.FileStreams;
import io.quorate.storage.disk.Layout;
import io.quorate.wire.Identity;
import io.quorate.wire.Zxid;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Who each session on this node was: a line for each connection or proof of identity, beside the log. It is a record
 * for people, so it is never synced, and a failure to write it stops nothing.
 */
public final class SessionJournal {
    private static final Logger LOG = LoggerFactory.getLogger(SessionJournal.class);
    private static final String NAME = "quorate.sessions";
    private static final String OLDER = NAME + ".old";
    private static final long MAX_FILE_BYTES = 32 << 20;
    /** Entries beyond this many waiting are dropped. */
    private static final int MAX_WAITING = 50_000;

    private static final int MAX_IDENTITIES = 8;
    private static final int MAX_IDENTITY_CHARS = 256;
    private static final Pattern SESSION = Pattern.compile("0x\\p{XDigit}{1,16}");
    private static final Pattern MILLIS = Pattern.compile("[0-9]{1,18}");

    /** From {@code timeMillis} on, the session was this client. */
    public record Entry(long timeMillis, long session, String address, List<String> identities) {}

    private record Waiting(long timeMillis, long session, InetSocketAddress address, List<Identity> identities) {}

    private final Disk disk;
    private final Path directory;
    private final Executor writer;
    private List<Waiting> waiting = new ArrayList<>();
    private boolean failing;

    SessionJournal(Disk disk, Layout layout, Executor writer) {
        this.disk = disk;
        this.directory = layout.dataLogDir();
        this.writer = writer;
    }

    /** From any thread. The identities must hold no secret. */
    public synchronized void add(long timeMillis, long session, InetSocketAddress address, List<Identity> identities) {
        if (waiting.isEmpty()) {
            writer.execute(this::write);
        }
        if (waiting.size() < MAX_WAITING) {
            List<Identity> proved = identities.stream()
                    .filter(identity -> !identity.scheme().equals("ip"))
                    .limit(MAX_IDENTITIES)
                    .toList();
            waiting.add(new Waiting(timeMillis, session, address, proved));
        }
    }

    /** Oldest first. Lines that a crash has spoilt are passed over. */
    public static void read(Disk disk, Layout layout, Consumer<Entry> entries) throws IOException {
        for (String name : List.of(OLDER, NAME)) {
            Path path = layout.dataLogDir().resolve(name);
            if (disk.exists(path)) {
                try (DiskFile file = disk.openToRead(path)) {
                    BufferedReader lines =
                            new BufferedReader(new InputStreamReader(new FileStreams.Input(file), UTF_8));
                    for (String line; (line = lines.readLine()) != null; ) {
                        parse(List.of(line.split("\t", -1)), entries);
                    }
                }
            }
        }
    }

    public static Path file(Layout layout) {
        return layout.dataLogDir().resolve(NAME);
    }

    /** The position after the last line. */
    public static long end(Layout layout) {
        return file(layout).toFile().length();
    }

    /** Copies the lines between two positions that {@link #end} gave. From 0, those of the older file come too. */
    public static void copy(Layout layout, long from, long to, OutputStream out) throws IOException {
        boolean rotated = to < from;
        if (from == 0 || rotated) {
            copy(layout.dataLogDir().resolve(OLDER), from, Long.MAX_VALUE, out);
        }
        copy(file(layout), rotated ? 0 : from, to, out);
    }

    private static void copy(Path path, long from, long to, OutputStream out) throws IOException {
        try (FileChannel file = FileChannel.open(path)) {
            WritableByteChannel target = Channels.newChannel(out);
            for (long at = from, count; (count = file.transferTo(at, to - at, target)) > 0; ) {
                at += count;
            }
        } catch (NoSuchFileException nothingRecorded) {
            // Apache keeps no journal, and neither does a node that has had no client.
        }
    }

    private static void parse(List<String> fields, Consumer<Entry> entries) {
        if (fields.size() >= 3
                && MILLIS.matcher(fields.get(0)).matches()
                && SESSION.matcher(fields.get(1)).matches()) {
            long session = Long.parseUnsignedLong(fields.get(1).substring(2), 16);
            entries.accept(
                    new Entry(Long.parseLong(fields.get(0)), session, fields.get(2), fields.subList(3, fields.size())));
        }
    }

    private synchronized List<Waiting> take() {
        List<Waiting> taken = waiting;
        waiting = new ArrayList<>();
        return taken;
    }

    private void write() {
        StringBuilder text = new StringBuilder();
        take().forEach(entry -> format(entry, text));
        Path path = directory.resolve(NAME);
        try (DiskFile file = disk.exists(path) ? disk.openToWrite(path) : disk.create(path)) {
            file.write(file.size(), ByteBuffer.wrap(text.toString().getBytes(UTF_8)));
            if (file.size() > MAX_FILE_BYTES) {
                disk.rename(path, directory.resolve(OLDER));
            }
            failing = false;
        } catch (IOException e) {
            if (!failing) {
                LOG.warn("Cannot record clients in {}: {}", path, e.toString());
            }
            failing = true;
        }
    }

    /** The line break comes first, so that half a line left by a crash does not spoil the next. */
    private static void format(Waiting entry, StringBuilder text) {
        String host = entry.address().getHostString();
        text.append('\n').append(entry.timeMillis()).append('\t').append(Zxid.hex(entry.session()));
        text.append('\t').append(host.contains(":") ? "[" + host + "]" : host);
        text.append(':').append(entry.address().getPort());
        for (Identity identity : entry.identities()) {
            String name = identity.scheme() + ":" + identity.id();
            text.append('\t');
            for (int index = 0; index < Math.min(MAX_IDENTITY_CHARS, name.length()); index++) {
                text.append(Character.isISOControl(name.charAt(index)) ? '?' : name.charAt(index));
            }
        }
    }
}
