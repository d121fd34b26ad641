package io.quorate.acceptance.follow;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quorate.acceptance.harness.Cli;
import io.quorate.cli.Invocation;
import io.quorate.cli.output.Console;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A store under test, and the commands that read it. Those run in this JVM, so that many points can be checked. */
public interface Destination {
    String location();

    /** A temporary one of its own. */
    Path folder();

    /** What a command needs in order to reach it. */
    Map<String, String> environment();

    void kill() throws IOException;

    void revive() throws IOException;

    default Cli.Result read(String... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Console console = new Console(InputStream.nullInputStream(), out, err, false, false);
        Map<String, String> environment = new HashMap<>(environment());
        environment.put("QUORATE_HOME", folder().resolve("home").toString());
        try (Invocation invocation = new Invocation(console, environment)) {
            return new Cli.Result(
                    invocation.run(List.of(arguments)).status(), out.toString(UTF_8), err.toString(UTF_8));
        }
    }

    /** A directory behind a link, which leads to a plain file while the store is down. */
    record Directory(Path folder) implements Destination {
        public static Directory in(Path folder) throws IOException {
            Files.createDirectory(folder.resolve("up"));
            Files.createFile(folder.resolve("down"));
            Directory directory = new Directory(folder);
            directory.revive();
            return directory;
        }

        @Override
        public String location() {
            return folder.resolve("store").toString();
        }

        @Override
        public Map<String, String> environment() {
            return Map.of();
        }

        @Override
        public void kill() throws IOException {
            leadTo("down");
        }

        @Override
        public void revive() throws IOException {
            leadTo("up");
        }

        private void leadTo(String name) throws IOException {
            Path link = Files.createSymbolicLink(folder.resolve("link"), folder.resolve(name));
            Files.move(link, Path.of(location()), StandardCopyOption.ATOMIC_MOVE);
        }
    }
}
