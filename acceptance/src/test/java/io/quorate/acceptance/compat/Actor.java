package io.quorate.acceptance.compat;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quorate.acceptance.harness.Clients;
import io.quorate.acceptance.harness.Patience;
import io.quorate.acceptance.harness.Unchecked;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import org.apache.zookeeper.AsyncCallback;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.OpResult;
import org.apache.zookeeper.WatchedEvent;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.Stat;

/**
 * A session that writes down its replies and watch events in the order of their arrival, leaving out what two servers
 * cannot share: clocks, session ids, and where their zxids began.
 */
final class Actor
        implements Watcher,
                AsyncCallback.VoidCallback,
                AsyncCallback.StringCallback,
                AsyncCallback.Create2Callback,
                AsyncCallback.StatCallback,
                AsyncCallback.DataCallback,
                AsyncCallback.Children2Callback,
                AsyncCallback.MultiCallback {
    final ZooKeeper client;

    private final Queue<String> heard = new ConcurrentLinkedQueue<>();
    private final Map<Long, String> namesBySession;
    private final long firstZxid;

    Actor(String name, String address, Map<Long, String> namesBySession, long firstZxid) {
        this.namesBySession = namesBySession;
        this.firstZxid = firstZxid;
        client = Clients.connect(address);
        client.addAuthInfo("digest", credentials(name).getBytes(UTF_8));
        namesBySession.put(client.getSessionId(), name);
    }

    static String credentials(String name) {
        return name + ":password";
    }

    /** Waits for all that is on its way to this session, and returns what came since the last call. */
    List<String> drain() {
        CompletableFuture<Integer> synced = new CompletableFuture<>();
        client.sync("/", (code, path, context) -> synced.complete(code), null);
        int code = Unchecked.get(() -> synced.get(Patience.LIMIT.toSeconds(), TimeUnit.SECONDS));
        if (code != 0) {
            throw new AssertionError("sync ended with " + Code.get(code) + " after " + heard);
        }
        List<String> lines = new ArrayList<>(heard);
        heard.clear();
        return lines;
    }

    void note(int code, Object request, Object... results) {
        StringBuilder line = new StringBuilder(request + " -> " + Code.get(code));
        for (Object result : code == 0 ? results : new Object[0]) {
            line.append(' ').append(describe(result));
        }
        heard.add(line.toString());
    }

    private String describe(Object result) {
        if (result instanceof Stat stat) {
            return "{czxid=%d mzxid=%d pzxid=%d timed=%b version=%d cversion=%d aversion=%d owner=%s bytes=%d children=%d}"
                    .formatted(
                            stat.getCzxid() - firstZxid,
                            stat.getMzxid() - firstZxid,
                            stat.getPzxid() - firstZxid,
                            stat.getCtime() > 0 && stat.getMtime() > 0,
                            stat.getVersion(),
                            stat.getCversion(),
                            stat.getAversion(),
                            namesBySession.getOrDefault(stat.getEphemeralOwner(), "" + stat.getEphemeralOwner()),
                            stat.getDataLength(),
                            stat.getNumChildren());
        }
        if (result instanceof Collection<?> unordered) {
            return unordered.stream().map(this::describe).sorted().toList().toString();
        }
        if (result instanceof OpResult step) {
            return "(" + step.getType() + " " + describeStep(step) + ")";
        }
        return result instanceof byte[] data
                ? "0x" + HexFormat.of().formatHex(data)
                : String.valueOf(result).replace("\n", "");
    }

    private String describeStep(OpResult step) {
        if (step instanceof OpResult.CreateResult created) {
            return created.getPath() + " " + describe(created.getStat());
        } else if (step instanceof OpResult.SetDataResult set) {
            return describe(set.getStat());
        } else if (step instanceof OpResult.GetDataResult read) {
            return describe(read.getData()) + " " + describe(read.getStat());
        } else if (step instanceof OpResult.GetChildrenResult listed) {
            return describe(listed.getChildren());
        }
        return step instanceof OpResult.ErrorResult error
                ? Code.get(error.getErr()).name()
                : "";
    }

    @Override
    public void process(WatchedEvent event) {
        if (event.getType() != Event.EventType.None) {
            long zxid = event.getZxid() == WatchedEvent.NO_ZXID ? -1 : event.getZxid() - firstZxid;
            heard.add("event " + event.getType() + " " + event.getPath() + " " + zxid);
        }
    }

    @Override
    public void processResult(int code, String path, Object request) {
        note(code, request);
    }

    @Override
    public void processResult(int code, String path, Object request, String created) {
        note(code, request, created);
    }

    @Override
    public void processResult(int code, String path, Object request, String created, Stat stat) {
        note(code, request, created, stat);
    }

    @Override
    public void processResult(int code, String path, Object request, Stat stat) {
        note(code, request, stat);
    }

    @Override
    public void processResult(int code, String path, Object request, byte[] data, Stat stat) {
        note(code, request, data, stat);
    }

    @Override
    public void processResult(int code, String path, Object request, List<String> children, Stat stat) {
        note(code, request, children, stat);
    }

    @Override
    public void processResult(int code, String path, Object request, List<OpResult> steps) {
        note(0, request + " " + Code.get(code), steps == null ? new Object[0] : steps.toArray());
    }
}
