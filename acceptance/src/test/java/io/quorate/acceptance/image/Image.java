package io.quorate.acceptance.image;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.quorate.acceptance.harness.Child;
import io.quorate.acceptance.harness.Folders;
import io.quorate.acceptance.harness.Implementation;
import io.quorate.acceptance.harness.Unchecked;
import io.quorate.server.Build;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * An image, unpacked: its root file system and the "config" object of its configuration.
 *
 * <pre>{@code
 * Container pod = Image.built().container(harness.folder()).mount(volume, "/data").user(1000, 1000);
 * Child running = harness.own(new Child(pod.process().redirectOutput(log)));
 * }</pre>
 */
public record Image(Path root, JsonNode config) {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Path SOURCES = Folders.repository().resolve("deploy/image");

    /** What Jib makes of the release archive in cli/target. It needs root, Maven and, the first time, debootstrap. */
    public static Image built() {
        return Unchecked.get(() -> {
            Path folder = Folders.repository().resolve("acceptance/target/image-" + lastChangeMillis());
            Folders.fillOnce(folder, () -> build(folder));
            return new Image(
                    folder.resolve("root"),
                    JSON.readTree(folder.resolve("config.json").toFile()).get("config"));
        });
    }

    /**
     * Stands in for the official image: the same base, variables, paths and user, with Apache's server and none of
     * Quorate's code. Its {@code zkServer.sh} knows {@code start-foreground} and {@code status}.
     */
    public static Image apache() {
        Image ours = built();
        Path folder = Path.of(ours.root.getParent() + "-apache");
        Folders.fillOnce(
                folder,
                () -> run(
                        folder,
                        "sh",
                        script("apache.sh"),
                        ours.root.toString(),
                        Implementation.fetchedJars(Implementation.APACHE.version())
                                .toString(),
                        Implementation.fetchedJars("lib").toString()));
        return new Image(folder.resolve("root"), ours.config);
    }

    /** A container that has not started. It keeps what it writes outside its mounts in the empty folder given. */
    public Container container(Path scratch) {
        return new Container(this, scratch);
    }

    public List<String> entrypoint() {
        return strings("Entrypoint");
    }

    public List<String> arguments() {
        return strings("Cmd");
    }

    public Map<String, String> environment() {
        Map<String, String> variables = new LinkedHashMap<>();
        strings("Env").stream().map(pair -> pair.split("=", 2)).forEach(pair -> variables.put(pair[0], pair[1]));
        return variables;
    }

    List<String> volumes() {
        List<String> paths = new ArrayList<>();
        config.path("Volumes").fieldNames().forEachRemaining(paths::add);
        return paths;
    }

    private List<String> strings(String field) {
        List<String> values = new ArrayList<>();
        config.path(field).forEach(value -> values.add(value.asText()));
        return values;
    }

    private static long lastChangeMillis() throws IOException {
        Path release = Folders.repository().resolve("cli/target/quorate-" + Build.CURRENT.version() + ".tar.gz");
        if (!Files.exists(release)) {
            throw new IllegalStateException("no " + release + "; `mvn package` makes it");
        }
        try (Stream<Path> files = Files.walk(SOURCES.resolve("root"))) {
            return Stream.concat(files, Stream.of(release, SOURCES.resolve("pom.xml")))
                    .mapToLong(file -> file.toFile().lastModified())
                    .max()
                    .orElseThrow();
        }
    }

    private static void build(Path folder) throws IOException {
        Path base = base();
        run(
                SOURCES,
                "mvn",
                "-B",
                "-q",
                "-Dquick",
                "-Djib.disableUpdateChecks=true",
                "-Djib.baseImageCache=" + base.resolveSibling("layers"),
                "-Dimage.base=tar://" + base,
                "-Dimage.architecture="
                        + run(folder, "dpkg", "--print-architecture").strip());
        Path parts = Files.createDirectory(folder.resolve("parts"));
        Path root = Files.createDirectory(folder.resolve("root"));
        run(parts, "tar", "-xf", SOURCES.resolve("target/quorate-image.tar").toString());
        JsonNode manifest =
                JSON.readTree(parts.resolve("manifest.json").toFile()).get(0);
        for (JsonNode layer : manifest.get("Layers")) {
            run(
                    root,
                    "tar",
                    "--numeric-owner",
                    "-xpzf",
                    parts.resolve(layer.asText()).toString());
        }
        Files.move(parts.resolve(manifest.get("Config").asText()), folder.resolve("config.json"));
        Folders.delete(parts);
    }

    /** Stands in for the public base image, so that no test needs a registry. */
    private static Path base() {
        Path folder = Folders.cache().resolve("quorate-image-base");
        Folders.fillOnce(
                folder,
                () -> run(folder, "unshare", "--mount", "sh", script("base.sh"), System.getProperty("java.home")));
        return folder.resolve("base.tar");
    }

    private static String script(String name) {
        return Unchecked.get(
                () -> Path.of(Image.class.getResource(name).toURI()).toString());
    }

    private static String run(Path folder, String... command) {
        return Child.output(new ProcessBuilder(command).directory(folder.toFile()));
    }
}
