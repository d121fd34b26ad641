package io.quorate.acceptance.node;

import io.quorate.acceptance.harness.Child;
import java.util.ArrayList;
import java.util.List;

/** Network namespaces, host N at 10.77.0.N, on a bridge that leads nowhere else. Needs root. */
final class Hosts implements AutoCloseable {
    private static final int SWITCH = 0;

    private final List<String> namespaces = new ArrayList<>();

    Hosts(int count) {
        for (int host = SWITCH; host <= count; host++) {
            String name = "quorate-" + ProcessHandle.current().pid() + "-" + host;
            ip("netns add " + name);
            namespaces.add(name);
        }
        String bridge = "-n " + namespaces.get(SWITCH);
        ip(bridge + " link add name switch up type bridge");
        for (int host = 1; host <= count; host++) {
            String own = "-n " + namespaces.get(host);
            ip(bridge + " link add name port" + host + " up master switch type veth peer name eth0 netns "
                    + namespaces.get(host));
            ip(own + " address add 10.77.0." + host + "/24 dev eth0");
            ip(own + " link set eth0 up");
            ip(own + " link set lo up");
        }
    }

    /** The same command, run on a host. */
    ProcessBuilder on(int host, ProcessBuilder process) {
        List<String> command = new ArrayList<>(List.of("ip", "netns", "exec", namespaces.get(host)));
        command.addAll(process.command());
        return process.command(command);
    }

    private static void ip(String arguments) {
        Child.output(new ProcessBuilder(("ip " + arguments).split(" ")));
    }

    @Override
    public void close() {
        namespaces.forEach(name -> ip("netns delete " + name));
    }
}
