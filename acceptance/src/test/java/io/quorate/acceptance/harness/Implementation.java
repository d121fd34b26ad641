package io.quorate.acceptance.harness;

import io.quorate.server.Build;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Which server a node runs. The build fetches Apache 3.4.14, 3.5.10, 3.6.4, 3.7.2, 3.8.6 and 3.9.6. */
public record Implementation(String name, String version) {
    public static final Implementation QUORATE = new Implementation("quorate", "");

    /** The release archive, once {@link #unpackRelease} has run, rather than the classes under test. */
    public static final Implementation QUORATE_BUILT = new Implementation("quorate", "built");

    public static final Implementation APACHE = apache("3.9.6");
    public static final Implementation APACHE_3_8 = apache("3.8.6");

    /** Options under which a JVM starts quickly and stays small. */
    public static final List<String> LIGHT_JVM =
            List.of("-Xmx256m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData");

    private static final Path RELEASE = Folders.repository().resolve("acceptance/target/release");
    private static final Path JAVA_HOME = Path.of(System.getProperty("java.home"));

    public static Implementation apache(String version) {
        return new Implementation("apache", version);
    }

    /** Installs what {@code mvn package} left. Letting the launcher build would replace jars that this JVM has open. */
    public static void unpackRelease() throws IOException {
        Path archive = Folders.repository().resolve("cli/target/quorate-" + Build.CURRENT.version() + ".tar.gz");
        Folders.delete(RELEASE);
        Child.output(new ProcessBuilder("tar", "-xzf", archive.toString(), "--strip-components=1")
                .directory(Files.createDirectories(RELEASE).toFile()));
    }

    public boolean isQuorate() {
        return name.equals(QUORATE.name);
    }

    /** The process that runs a server of this kind. */
    public ProcessBuilder server(List<String> jvmOptions, Path zooCfg) {
        return isQuorate()
                ? launcher(jvmOptions, List.of("server", zooCfg.toString()))
                : apacheMain(jvmOptions, "org.apache.zookeeper.server.quorum.QuorumPeerMain", zooCfg.toString());
    }

    /** The process that runs any main class of this Apache release, such as its shell. */
    public ProcessBuilder apacheMain(List<String> jvmOptions, String mainClass, String... arguments) {
        List<String> options = new ArrayList<>();
        options.add("-Dlogback.configurationFile=" + Folders.resource("apache-logback.xml"));
        options.add("-Dzookeeper.jmx.log4j.disable=true");
        options.addAll(jvmOptions);
        return java(options, apacheClassPath(), mainClass, arguments);
    }

    public String apacheClassPath() {
        return fetchedJars(version) + "/*" + File.pathSeparator + fetchedJars("lib") + "/*";
    }

    /** One of the folders that acceptance/pom.xml fills. */
    public static Path fetchedJars(String name) {
        String repository = System.getProperty("localRepository", System.getProperty("user.home") + "/.m2/repository");
        Path jars = Path.of(repository, ".cache", "quorate-apache", name);
        if (!Files.isDirectory(jars)) {
            throw new IllegalStateException("no " + jars + "; `mvn test-compile -Pecosystem` fetches it");
        }
        return jars;
    }

    /** The process that runs any main class in the tests' kind of JVM. */
    public static ProcessBuilder java(
            List<String> jvmOptions, String classPath, String mainClass, String... arguments) {
        List<String> command = new ArrayList<>(jvmOptions);
        command.add(0, JAVA_HOME.resolve("bin/java").toString());
        command.addAll(List.of("-cp", classPath, mainClass));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command);
    }

    /** The process that runs the real launcher. */
    public ProcessBuilder launcher(List<String> jvmOptions, List<String> arguments) {
        List<String> command = new ArrayList<>(arguments);
        command.add(0, (equals(QUORATE_BUILT) ? RELEASE.resolve("bin") : Folders.repository()) + "/quorate");
        ProcessBuilder builder = new ProcessBuilder(command);
        Map<String, String> environment = builder.environment();
        environment.keySet().removeIf(name -> name.startsWith("QUORATE_"));
        environment.put("JAVA_HOME", JAVA_HOME.toString());
        if (!equals(QUORATE_BUILT)) {
            environment.put("QUORATE_CLASSPATH", System.getProperty("java.class.path"));
        }
        environment.put("QUORATE_JAVA_OPTS", String.join(" ", jvmOptions));
        return builder;
    }

    @Override
    public String toString() {
        return (name + " " + version).strip();
    }
}
