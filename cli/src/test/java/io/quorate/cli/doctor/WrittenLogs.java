package io.quorate.cli.doctor;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** The logs of three Apache nodes, of which node 1 leads at first, written line by line. Times are in seconds. */
final class WrittenLogs {
    private static final LocalDateTime START = LocalDateTime.of(2031, 3, 9, 23, 59, 30);
    static final String TIMEOUT = "\njava.net.SocketTimeoutException: Read timed out\n\tat java.base/Socket.read";
    static final String HUNG_UP = "\njava.io.EOFException: null";
    static final String LOST_LEADER = "Exception when following the leader";
    static final String LOST_LEARNER = "Unexpected exception in LearnerHandler: ";

    private final StringBuilder[] logs = {new StringBuilder(), new StringBuilder(), new StringBuilder()};
    private final StringBuilder[] gcLogs = {new StringBuilder(), new StringBuilder(), new StringBuilder()};

    WrittenLogs() {
        for (int node = 1; node <= 3; node++) {
            gc(node, 0, "Using G1");
            line(node, 0.3, "Starting quorum peer, myid=" + node).line(node, 0.5, "LOOKING");
        }
        lead(1, 1, 1).follow(2, 1, 1.1).follow(3, 1, 1.1);
    }

    WrittenLogs line(int node, double at, String message) {
        return line(node, at, "main", message);
    }

    /** A line of the leader's thread for a learner. */
    WrittenLogs about(int leader, int learner, double at, String message) {
        return line(leader, at, "LearnerHandler-/10.0.0." + learner + ":4000", message);
    }

    private WrittenLogs line(int node, double at, String thread, String message) {
        logs[node - 1].append(
                time(at, "uuuu-MM-dd HH:mm:ss,SSS") + " [myid:] - INFO  [" + thread + ":Class@1] - " + message + "\n");
        return this;
    }

    WrittenLogs gc(int node, double at, String text) {
        gcLogs[node - 1].append(String.format(
                Locale.ROOT, "[%s+0000][%.3fs][info][gc] %s%n", time(at, "uuuu-MM-dd'T'HH:mm:ss.SSS"), at, text));
        return this;
    }

    WrittenLogs lead(int node, int epoch, double at) {
        return line(node, at, "LEADING")
                .line(
                        node,
                        at + 0.05,
                        "Have quorum of supporters, sids: []; starting up and setting last processed zxid: 0x" + epoch
                                + "00000000");
    }

    WrittenLogs follow(int node, int leader, double at) {
        String zxid = "0x" + Long.toHexString(Math.round(at * 10));
        return line(
                        node,
                        at,
                        "Notification: my state:LOOKING; n.sid:%d, n.state:LEADING, n.leader:%d, n.round:0x1, n.peerEpoch:0x1, n.zxid:0x0"
                                .formatted(leader, leader))
                .line(node, at, "FOLLOWING")
                .about(leader, node, at, "Follower sid: " + node + " : info")
                .about(leader, node, at + 0.01, "Sending DIFF zxid=" + zxid + " for peer sid: " + node)
                .line(node, at + 0.01, "Getting a diff from the leader " + zxid)
                .line(node, at + 0.02, "Learner received UPTODATE message");
    }

    /** Nodes 2 and 3 give node 1 up at 40 s, and node 2 takes over. */
    WrittenLogs leaderFallsSilent() {
        line(2, 40, LOST_LEADER + TIMEOUT).line(2, 40.01, "LOOKING");
        line(3, 40, LOST_LEADER + TIMEOUT).line(3, 40.01, "LOOKING");
        return lead(2, 2, 40.3).follow(3, 2, 40.4);
    }

    /** Node 1 finds its followers gone, and rejoins. */
    WrittenLogs leaderNotices(double at, String how) {
        about(1, 2, at, LOST_LEARNER + how).about(1, 3, at, LOST_LEARNER + how);
        return line(1, at + 0.2, "LOOKING").follow(1, 2, 47);
    }

    Path writeTo(Path folder) throws IOException {
        for (int node = 1; node <= 3; node++) {
            Path own = Files.createDirectories(folder.resolve("node" + node));
            Files.writeString(own.resolve("zookeeper.log"), logs[node - 1]);
            Files.writeString(own.resolve("gc.log"), gcLogs[node - 1]);
            Files.writeString(own.resolve("zoo.cfg"), """
                    tickTime=500
                    syncLimit=4
                    initLimit=10
                    ssl.keyStore.password=hunter2
                    mispelt.secrit=hunter3
                    server.1=a:2888:3888
                    server.2=b:2888:3888
                    server.3=c:2888:3888
                    """);
        }
        return folder;
    }

    private static String time(double seconds, String pattern) {
        return START.plusNanos(Math.round(seconds * 1000) * 1_000_000).format(DateTimeFormatter.ofPattern(pattern));
    }
}
