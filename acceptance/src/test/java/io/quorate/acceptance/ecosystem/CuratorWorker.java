package io.quorate.acceptance.ecosystem;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.zookeeper.server.quorum.QuorumPeerConfig;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * A process that runs those of Curator's test classes that no other worker has claimed. Its arguments are a results
 * folder and the folder of Curator's jars. For each class it leaves a file of lines: outcome, tab, test.
 */
public final class CuratorWorker implements TestExecutionListener {
    static final String PASSED = "passed";

    /** Curator's own build allows as many, since its tests depend on timing. */
    private static final int ATTEMPTS = 3;

    private final Map<String, String> outcomes = new TreeMap<>();
    private final Map<String, DiscoverySelector> failed = new HashMap<>();

    private CuratorWorker() {}

    public static void main(String[] arguments) throws IOException {
        Launcher launcher = LauncherFactory.create();
        Set<Path> jars = new TreeSet<>();
        try (DirectoryStream<Path> testJars = Files.newDirectoryStream(Path.of(arguments[1]), "*-tests.jar")) {
            testJars.forEach(jars::add);
        }
        for (String testClass :
                largestFirst(launcher.discover(request(DiscoverySelectors.selectClasspathRoots(jars))))) {
            try {
                Path results = Files.createFile(Path.of(arguments[0], testClass));
                Files.write(results, new CuratorWorker().run(launcher, testClass));
            } catch (FileAlreadyExistsException claimed) {
                // Another worker has it.
            }
        }
        Runtime.getRuntime().halt(0);
    }

    private static List<String> largestFirst(TestPlan plan) {
        return plan.getRoots().stream()
                .flatMap(engine -> plan.getChildren(engine).stream())
                .sorted(Comparator.comparingInt(
                        testClass -> -plan.getDescendants(testClass).size()))
                .map(testClass -> ((ClassSource) testClass.getSource().orElseThrow()).getClassName())
                .toList();
    }

    private static LauncherDiscoveryRequest request(List<? extends DiscoverySelector> selectors) {
        return LauncherDiscoveryRequestBuilder.request()
                .selectors(selectors)
                .configurationParameter("junit.jupiter.execution.timeout.default", "4 m")
                .configurationParameter("junit.jupiter.execution.timeout.thread.mode.default", "SEPARATE_THREAD")
                .build();
    }

    private List<String> run(Launcher launcher, String testClass) {
        Properties before = (Properties) System.getProperties().clone();
        List<DiscoverySelector> selectors = List.of(DiscoverySelectors.selectClass(testClass));
        for (int attempt = 0; attempt < ATTEMPTS && !selectors.isEmpty(); attempt++) {
            failed.clear();
            launcher.execute(request(selectors), this);
            selectors = List.copyOf(failed.values());
        }
        System.setProperties(before);
        QuorumPeerConfig.setReconfigEnabled(false);
        return outcomes.entrySet().stream()
                .map(test -> test.getValue() + "\t" + test.getKey())
                .toList();
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        String name = test.getUniqueId().replaceAll("\\[engine:[^]]*]/|\\[[a-z-]+:|]", "");
        if (result.getStatus() == TestExecutionResult.Status.FAILED) {
            outcomes.put(name, "failed");
            failed.put(name, DiscoverySelectors.selectUniqueId(test.getUniqueId()));
            System.err.println("FAILED " + name);
            result.getThrowable().orElseThrow().printStackTrace();
        } else if (test.isTest()) {
            outcomes.put(name, result.getStatus() == TestExecutionResult.Status.SUCCESSFUL ? PASSED : "skipped");
        } else {
            outcomes.remove(name);
        }
    }
}
