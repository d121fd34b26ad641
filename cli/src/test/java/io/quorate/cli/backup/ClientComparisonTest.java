package io.quorate.cli.backup;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Console;
import io.quorate.membership.Endpoint;
import io.quorate.membership.Membership;
import io.quorate.membership.Quorums;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.zookeeper.AsyncCallback;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.Stat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class ClientComparisonTest {
    @Test
    @Timeout(60)
    void givesUpOnATreeThatOutgrowsTheWalk() throws Exception {
        OutputStream nowhere = OutputStream.nullOutputStream();
        Console console = new Console(InputStream.nullInputStream(), nowhere, nowhere, false, false);
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                ZooKeeper client = new EndlessTree(
                        new Endpoint(silent.getInetAddress().getHostAddress(), silent.getLocalPort()))) {
            ClientComparison comparison =
                    new ClientComparison(List.of(1L), List.of(client), console.progress("", 0), Duration.ofMillis(50));

            assertThatThrownBy(() -> comparison.run(
                            new ArrayList<>(), new Majority(new Quorums(Membership.NONE, null), List.of()), 10))
                    .isInstanceOf(CliException.class)
                    .hasMessageContaining("not compared within 50 ms");
        }
    }

    /** Every znode has a child by the time it is read. */
    private static final class EndlessTree extends ZooKeeper {
        EndlessTree(Endpoint silent) throws IOException {
            super(silent.toString(), 100, event -> {});
        }

        @Override
        public void sync(String path) {}

        @Override
        public void getData(String path, boolean watch, AsyncCallback.DataCallback done, Object context) {
            done.processResult(0, path, context, null, parentStat());
        }

        private static Stat parentStat() {
            Stat stat = new Stat();
            stat.setNumChildren(1);
            return stat;
        }

        @Override
        public void getACL(String path, Stat stat, AsyncCallback.ACLCallback done, Object context) {
            done.processResult(0, path, context, ZooDefs.Ids.OPEN_ACL_UNSAFE, stat);
        }

        @Override
        public void getChildren(String path, boolean watch, AsyncCallback.Children2Callback done, Object context) {
            done.processResult(0, path, context, List.of("a"), parentStat());
        }
    }
}
