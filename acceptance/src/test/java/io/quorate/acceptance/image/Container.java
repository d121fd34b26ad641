package io.quorate.acceptance.image;

import io.quorate.acceptance.harness.Child;
import io.quorate.acceptance.harness.Patience;
import io.quorate.acceptance.harness.Unchecked;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Runs an {@link Image} under bubblewrap as an engine would: its command is process 1, its users are real, and what it
 * writes goes to an overlay. It needs root. Each {@link #process} goes on with the files of the last, as after
 * {@code docker restart}; Kubernetes would make a new container.
 */
public final class Container {
    private static final String OVERLAY =
            "mount -t overlay overlay -o \"lowerdir=$1,upperdir=upper,workdir=work\" root && shift && exec \"$@\"";
    private static final List<String> ROOT_MAY = List.of("CHOWN", "DAC_OVERRIDE", "FOWNER", "KILL", "SETGID", "SETUID");

    private final Image image;
    private final Path scratch;
    private final Map<String, List<String>> mounts = new LinkedHashMap<>();
    private final Map<String, String> environment;
    private List<String> entrypoint;
    private List<String> arguments;
    private List<String> network = List.of();
    private int uid;
    private int gid;
    private boolean readOnlyRoot;

    Container(Image image, Path scratch) {
        this.image = image;
        this.scratch = scratch;
        environment = image.environment();
        environment.put("HOME", "/");
        environment.put("HOSTNAME", "container");
        entrypoint = image.entrypoint();
        arguments = image.arguments();
    }

    /** A folder or a file, such as /etc/hosts. Mounts are made in the order of the calls. */
    public Container mount(Path source, String target) {
        mounts.put(target, List.of("--bind", source.toString(), target));
        return this;
    }

    public Container mountReadOnly(Path source, String target) {
        mounts.put(target, List.of("--ro-bind", source.toString(), target));
        return this;
    }

    public Container env(String name, String value) {
        environment.put(name, value);
        return this;
    }

    public Container hostname(String name) {
        return env("HOSTNAME", name);
    }

    public Container user(int user, int group) {
        uid = user;
        gid = group;
        return this;
    }

    /** Joins a network namespace, such as /run/netns/NAME. Otherwise the container shares the tests' network. */
    public Container network(Path namespace) {
        network = List.of("nsenter", "--net=" + namespace);
        return this;
    }

    public Container readOnlyRoot() {
        readOnlyRoot = true;
        return this;
    }

    /** As "command" in a pod: it replaces the entry point, and drops the image's arguments. */
    public Container command(List<String> command) {
        entrypoint = command;
        arguments = List.of();
        return this;
    }

    /** As "args" in a pod. Call it after {@link #command}. */
    public Container arguments(List<String> words) {
        arguments = words;
        return this;
    }

    /** The process that runs the container, and that ends with the status of its process 1. */
    public ProcessBuilder process() {
        for (String folder : List.of("upper", "work", "root")) {
            Unchecked.get(() -> Files.createDirectories(scratch.resolve(folder)));
        }
        List<String> command = new ArrayList<>(network);
        command.addAll(List.of(
                "unshare", "--mount", "sh", "-c", OVERLAY, "sh", image.root().toString()));
        command.addAll(words("bwrap --bind root / --proc /proc --dev /dev --perms 1777 --tmpfs /dev/shm"));
        command.addAll(words("--unshare-pid --as-pid-1 --unshare-ipc --unshare-uts --cap-drop ALL"));
        ROOT_MAY.forEach(capability -> command.addAll(List.of("--cap-add", "CAP_" + capability)));
        command.addAll(List.of("--hostname", environment.get("HOSTNAME")));
        command.addAll(List.of("--ro-bind", hostsFile().toString(), "/etc/hosts"));
        image.volumes().stream()
                .filter(path -> !mounts.containsKey(path))
                .forEach(path -> command.addAll(List.of("--bind", volume(path).toString(), path)));
        mounts.forEach((target, mount) -> {
            // Bubblewrap would make a missing parent for root alone.
            command.addAll(List.of("--dir", Path.of(target).getParent().toString()));
            command.addAll(mount);
        });
        if (readOnlyRoot) {
            command.addAll(words("--remount-ro /"));
        }
        command.addAll(inside(entrypoint));
        command.addAll(arguments);
        return new ProcessBuilder(command).directory(scratch.toFile());
    }

    /** The process that runs a command in the running container, as a probe or {@code kubectl exec} does. */
    public ProcessBuilder exec(Process running, List<String> words) {
        List<String> command = new ArrayList<>(words("nsenter --mount --uts --ipc --net --pid --root --wd --target"));
        command.add(Long.toString(init(running).pid()));
        command.addAll(inside(words));
        return new ProcessBuilder(command);
    }

    /** The container's process 1, which is the one to signal. It waits until bubblewrap has set the container up. */
    public static ProcessHandle init(Process running) {
        return Patience.await("the container's first process")
                .failFast("the container has ended", () -> !running.isAlive())
                .until(() -> running.children().filter(Container::hasEntered).findAny(), Optional::isPresent)
                .orElseThrow();
    }

    private static boolean hasEntered(ProcessHandle child) {
        return Files.exists(Path.of("/proc/" + child.pid() + "/root/docker-entrypoint.sh"));
    }

    private List<String> inside(List<String> words) {
        List<String> command = new ArrayList<>(words("/usr/bin/setpriv --clear-groups --pdeathsig KILL"));
        command.addAll(List.of("--reuid=" + uid, "--regid=" + gid, "/usr/bin/env", "-i"));
        command.add("--chdir=" + image.config().path("WorkingDir").asText("/"));
        environment.forEach((name, value) -> command.add(name + "=" + value));
        command.addAll(words);
        return command;
    }

    private Path hostsFile() {
        String hosts = "127.0.0.1 localhost " + environment.get("HOSTNAME") + "\n";
        return Unchecked.get(() -> Files.writeString(scratch.resolve("hosts"), hosts));
    }

    /** An engine makes a volume for each that the image declares, from the image's folder. */
    private Path volume(String path) {
        Path folder = scratch.resolve("volume" + path.replace('/', '-'));
        if (!Files.exists(folder)) {
            Child.output(new ProcessBuilder("cp", "-a", image.root() + path, folder.toString()));
        }
        return folder;
    }

    private static List<String> words(String line) {
        return List.of(line.split(" "));
    }
}
