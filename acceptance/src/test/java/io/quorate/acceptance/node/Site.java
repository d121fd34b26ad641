package io.quorate.acceptance.node;

import static io.quorate.acceptance.harness.Implementation.LIGHT_JVM;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Child;
import io.quorate.acceptance.harness.Folders;
import io.quorate.acceptance.harness.Patience;
import io.quorate.acceptance.harness.Unchecked;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Debian hosts named zkN.example.com, each with files, processes and an sshd of its own, and a desk from which an
 * ordinary user reaches them. All share the site's folder as /mnt. Needs root, sudo and OpenSSH.
 */
final class Site implements AutoCloseable {
    private final Path folder;
    private final Hosts network;
    private final int desk;
    private final Map<Integer, Child> running = new HashMap<>();

    Site(Path folder, int servers) throws IOException {
        this.folder = folder;
        desk = servers + 1;
        StringBuilder names = new StringBuilder("127.0.0.1 localhost\n");
        for (int host = 1; host <= desk; host++) {
            names.append("10.77.0.%d %s.example.com %<s\n".formatted(host, name(host)));
        }
        Files.writeString(folder.resolve("hosts"), names);
        Files.writeString(folder.resolve("jvm-options"), String.join(" ", LIGHT_JVM));
        for (String script : List.of("boot.sh", "systemctl")) {
            try (InputStream text = Site.class.getResourceAsStream(script)) {
                Files.copy(text, folder.resolve(script));
            }
        }
        Child.output(new ProcessBuilder("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder + "/key"));
        Child.output(new ProcessBuilder("chmod", "755", folder.toString()));
        network = new Hosts(desk);
    }

    private String name(int host) {
        return host == desk ? "desk" : "zk" + host;
    }

    /** Starts every host, and installs the package on each. */
    void boot(Path debianPackage) throws IOException {
        Files.copy(debianPackage, folder.resolve("quorate.deb"));
        for (int host = 1; host <= desk; host++) {
            Path console = folder.resolve(name(host) + ".console");
            List<String> command = new ArrayList<>(
                    List.of("unshare", "--mount", "--uts", "--pid", "--kill-child", "--mount-proc", "bash"));
            command.addAll(List.of(folder + "/boot.sh", name(host), folder.toString()));
            ProcessBuilder boot = network.on(host, new ProcessBuilder(command));
            Child child = new Child(boot.redirectErrorStream(true).redirectOutput(console.toFile()));
            running.put(host, child);
            Patience.await("the boot of " + name(host))
                    .until(() -> !child.process().isAlive()
                            || Files.readString(console).contains("booted"));
            assertThat(console).content().contains("booted");
            Child.output(shell(host, "sudo dpkg --install /mnt/quorate.deb"));
        }
    }

    /** The host falls silent, and its disk is gone. */
    void lose(int host) {
        Child.output(network.on(host, new ProcessBuilder("ip", "link", "set", "eth0", "down")));
        running.remove(host).close();
    }

    /** Runs shell commands at the desk. Each must succeed. */
    String run(String commands) {
        System.out.println("$ " + commands);
        String output = Child.output(shell(desk, commands));
        System.out.println(output);
        return output;
    }

    /** Runs commands that a page of the manual gives word for word, with --yes where they would ask. */
    String follow(String page, String commands) {
        String text = Unchecked.get(() -> Files.readString(Folders.repository().resolve("docs/" + page)));
        commands.lines().forEach(line -> assertThat(text).as(page).contains(line.replace(" --yes", "")));
        return run(commands);
    }

    /** A program of the tests, on the desk's network. */
    ProcessBuilder atTheDesk(ProcessBuilder program) {
        return network.on(desk, program);
    }

    private ProcessBuilder shell(int host, String commands) {
        long init =
                running.get(host).process().children().findAny().orElseThrow().pid();
        List<String> command = new ArrayList<>(List.of("nsenter", "--all", "--target", Long.toString(init)));
        command.addAll(List.of("setpriv", "--reuid=operator", "--regid=users", "--init-groups", "--reset-env"));
        command.addAll(List.of("bash", "-e", "-o", "pipefail", "-c", "cd\n" + commands));
        return new ProcessBuilder(command);
    }

    @Override
    public void close() throws IOException {
        running.values().forEach(Child::close);
        network.close();
        for (int host = 1; host < desk; host++) {
            Path log = folder.resolve(name(host) + ".log");
            if (Files.exists(log)) {
                System.out.println("The log of " + name(host) + ":\n" + Files.readString(log));
            }
        }
    }
}
