package io.quorate.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a node's JVM is given besides its zoo.cfg. Apache's {@code java.env} and {@code zookeeper-env.sh} are shell
 * scripts, so bash reads them, with the same code as the launcher uses.
 *
 * @param properties its system properties
 * @param scripted the options that Apache's scripts and variables give it
 * @param remarks what was left out, and what went wrong in the scripts
 */
public record NodeEnvironment(
        Path zooCfg, Map<String, String> properties, List<String> scripted, List<String> remarks) {
    public static final List<String> APACHE_FILES = List.of("zookeeper-env.sh", "java.env");

    private static final List<String> APACHE_VARIABLES = List.of(
            "ZOOCFGDIR", "JVMFLAGS", "SERVER_JVMFLAGS", "ZK_SERVER_HEAP", "ZOO_DATADIR_AUTOCREATE_DISABLE", "JMXPORT");
    private static final List<String> JVM_VARIABLES =
            List.of("QUORATE_JAVA_OPTS", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");
    private static final int LIMIT_SECONDS = 60;
    private static final Pattern RECORD = Pattern.compile("\0([OSR])([^\0]*)\0");
    private static final Pattern REFUSAL = Pattern.compile("(?m)^error: (.*)");

    /** The place and the last clause of a complaint by bash. What lies between may be a password. */
    private static final Pattern COMPLAINT = Pattern.compile("(?m)^([^+\n]*?: line \\d+): .*: ([^:=\n]*)$");

    /** What a node would get if the launcher started it now with these environment variables. */
    public static NodeEnvironment read(Path zooCfg, Map<String, String> variables) {
        return usesApacheEnvironment(zooCfg, variables) || anySet(JVM_VARIABLES, variables)
                ? parse(zooCfg, runScript(zooCfg, variables))
                : new NodeEnvironment(zooCfg, Map.of(), List.of(), List.of());
    }

    /** What this JVM has. Apache's files are read here too, so that they guard a node whatever started it. */
    public static NodeEnvironment ofThisJvm(Path zooCfg) {
        NodeEnvironment scripts =
                read(zooCfg, usesApacheEnvironment(zooCfg, System.getenv()) ? System.getenv() : Map.of());
        Map<String, String> properties = new HashMap<>(scripts.properties);
        System.getProperties().forEach((key, value) -> properties.put(key.toString(), value.toString()));
        return new NodeEnvironment(zooCfg, properties, scripts.scripted, scripts.remarks);
    }

    /** Reads zoo.cfg over these properties. */
    public Settings settings() {
        Set<String> fromScripts = new HashSet<>(properties.keySet());
        fromScripts.removeIf(name -> !scripted.contains("-D" + name + "=" + properties.get(name)));
        Settings settings = SettingsReader.read(PropertiesFile.read(zooCfg), properties, fromScripts);
        settings.scriptOptions(
                scripted.stream().filter(option -> option.startsWith("-X")).toList());
        remarks.forEach(settings::warn);
        return settings;
    }

    private static boolean usesApacheEnvironment(Path zooCfg, Map<String, String> variables) {
        return anySet(APACHE_VARIABLES, variables)
                || APACHE_FILES.stream()
                        .map(zooCfg::resolveSibling)
                        .anyMatch(file -> Files.exists(file, LinkOption.NOFOLLOW_LINKS));
    }

    private static boolean anySet(List<String> names, Map<String, String> variables) {
        return names.stream().anyMatch(name -> !variables.getOrDefault(name, "").isEmpty());
    }

    private static String runScript(Path zooCfg, Map<String, String> variables) {
        try (InputStream script = Objects.requireNonNull(NodeEnvironment.class.getResourceAsStream("apache-env.sh"))) {
            String program = new String(script.readAllBytes(), UTF_8) + "\ndescribe_environment \"$1\"";
            ProcessBuilder builder = new ProcessBuilder("bash", "-c", program, "java.env", zooCfg.toString());
            builder.environment().keySet().retainAll(List.of("PATH"));
            builder.environment().putAll(variables);
            Process bash = builder.redirectErrorStream(true).start();
            bash.getOutputStream().close();
            // Waiting first keeps a program that a script leaves running from holding the output open.
            if (!bash.waitFor(LIMIT_SECONDS, TimeUnit.SECONDS)) {
                Stream.concat(bash.descendants(), Stream.of(bash.toHandle())).forEach(ProcessHandle::destroyForcibly);
                throw new IOException("they did not finish in " + LIMIT_SECONDS + " s");
            }
            String output = new String(bash.getInputStream().readAllBytes(), UTF_8);
            Matcher refusal = REFUSAL.matcher(output);
            if (bash.exitValue() != 0 && refusal.find()) {
                throw new ConfigException(refusal.group(1));
            }
            if (bash.exitValue() != 0 || !RECORD.matcher(output).find()) {
                throw new IOException("bash ended early, with status " + bash.exitValue());
            }
            return output;
        } catch (IOException e) {
            throw unavailable(zooCfg, String.valueOf(e.getMessage()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw unavailable(zooCfg, "it was interrupted");
        }
    }

    private static ConfigException unavailable(Path zooCfg, String cause) {
        return new ConfigException(zooCfg + ": cannot run its java.env and zookeeper-env.sh: " + cause)
                .as(ConfigException.Kind.PASSING);
    }

    private static NodeEnvironment parse(Path zooCfg, String output) {
        Map<String, String> properties = new HashMap<>();
        List<String> scripted = new ArrayList<>();
        List<String> remarks = new ArrayList<>();
        Matcher complaint = COMPLAINT.matcher(RECORD.matcher(output).replaceAll(""));
        while (complaint.find()) {
            remarks.add(complaint.group(1) + ": " + complaint.group(2));
        }
        Matcher record = RECORD.matcher(output);
        while (record.find()) {
            String text = record.group(2);
            if (record.group(1).equals("R") && !text.isEmpty()) {
                remarks.add(text);
            } else if (record.group(1).equals("S")) {
                scripted.add(text);
            } else if (text.startsWith("-D")) {
                String[] pair = text.substring(2).split("=", 2);
                properties.put(pair[0], pair.length == 2 ? pair[1] : "");
            }
        }
        remarks.replaceAll(remark -> remark.replaceAll("\\p{C}", "?"));
        return new NodeEnvironment(zooCfg, Map.copyOf(properties), List.copyOf(scripted), List.copyOf(remarks));
    }
}
