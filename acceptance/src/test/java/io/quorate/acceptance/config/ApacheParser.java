package io.quorate.acceptance.config;

import io.quorate.acceptance.harness.Child;
import io.quorate.acceptance.harness.Implementation;
import java.nio.file.Path;
import java.util.List;
import org.apache.zookeeper.server.quorum.QuorumPeerConfig;

/** Apache's own reading of zoo.cfg files. It sets system properties, so it has a JVM to itself. */
final class ApacheParser {
    private static final String REFUSED = "refused: ";

    private ApacheParser() {}

    static List<Path> refused(List<Path> files) {
        String[] names = files.stream().map(Path::toString).toArray(String[]::new);
        String classPath = System.getProperty("java.class.path");
        return Child.output(
                        Implementation.java(Implementation.LIGHT_JVM, classPath, ApacheParser.class.getName(), names))
                .lines()
                .filter(line -> line.startsWith(REFUSED))
                .map(line -> Path.of(line.substring(REFUSED.length())))
                .toList();
    }

    public static void main(String[] files) {
        for (String file : files) {
            try {
                new QuorumPeerConfig().parse(file);
            } catch (QuorumPeerConfig.ConfigException e) {
                System.out.println(REFUSED + file);
            }
        }
    }
}
