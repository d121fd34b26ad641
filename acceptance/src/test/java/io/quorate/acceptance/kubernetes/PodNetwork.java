package io.quorate.acceptance.kubernetes;

import io.quorate.acceptance.harness.Child;
import io.quorate.acceptance.harness.Patience;
import io.quorate.acceptance.harness.Unchecked;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A bridge between the tests and the pods, in the range that is reserved for tests of networks. It leads nowhere else.
 * Each namespace is held by a process, so none outlasts the test's JVM.
 */
final class PodNetwork implements AutoCloseable {
    /** A network namespace. */
    record Sandbox(Child holder, String address) implements AutoCloseable {
        Path path() {
            return Path.of("/proc/" + holder.process().pid() + "/ns/net");
        }

        private void ip(String arguments) {
            Child.output(new ProcessBuilder(("nsenter --net=" + path() + " ip " + arguments).split(" ")));
        }

        @Override
        public void close() {
            holder.close();
        }
    }

    private final Sandbox bridge = sandbox("");
    private final String subnet = claimSubnet();
    private final AtomicInteger hosts = new AtomicInteger(1);

    PodNetwork() {
        bridge.ip("link add name switch up type bridge");
        bridge.ip("link set uplink up master switch");
    }

    /** The name of the link is the claim, since only one run on the machine can make it. */
    private String claimSubnet() {
        for (int number = 0; number < 256; number++) {
            String link = "quorate-pods" + number;
            String add = "ip link add name " + link + " up type veth peer name uplink netns "
                    + bridge.holder().process().pid();
            if (Unchecked.get(() -> new ProcessBuilder(add.split(" ")).start().waitFor()) == 0) {
                String claimed = "198.18." + number + ".";
                Child.output(new ProcessBuilder("ip", "address", "add", claimed + "1/24", "dev", link));
                return claimed;
            }
        }
        throw new IllegalStateException("cannot make a veth link; these tests need root and iproute2");
    }

    /** Where the pods reach the tests' own namespace. */
    String gateway() {
        return subnet + 1;
    }

    /** No address is given twice, so a name that is out of date leads nowhere. */
    Sandbox attach() {
        int host = hosts.incrementAndGet();
        Sandbox pod = sandbox(subnet + host);
        bridge.ip("link add name port" + host + " up master switch type veth peer name eth0 netns "
                + pod.holder().process().pid());
        pod.ip("address add " + pod.address() + "/24 dev eth0");
        pod.ip("link set eth0 up");
        pod.ip("link set lo up");
        return pod;
    }

    private static Sandbox sandbox(String address) {
        Sandbox sandbox = new Sandbox(new Child(new ProcessBuilder("unshare", "--net", "sleep", "infinity")), address);
        Path own = Unchecked.get(() -> Files.readSymbolicLink(Path.of("/proc/self/ns/net")));
        Patience.await("a network namespace")
                .until(() -> !Files.readSymbolicLink(sandbox.path()).equals(own));
        return sandbox;
    }

    @Override
    public void close() {
        bridge.close();
    }
}
