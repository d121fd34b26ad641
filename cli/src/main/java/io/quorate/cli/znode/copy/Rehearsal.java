package io.quorate.cli.znode.copy;

import io.quorate.cli.output.CliException;
import io.quorate.cli.znode.ZnodePaths;
import io.quorate.txn.NodeKind;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.OpResult;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.ACL;
import org.jspecify.annotations.Nullable;

/**
 * Asks the server whether this session could write each kind of znode, and below each ACL. Only the server knows that, so
 * each question is a multi whose last step fails, and which therefore changes nothing.
 */
final class Rehearsal {
    private static final int MAX_ACLS = 10_000;

    /** What the copy does with a znode. Each includes those before it. */
    private enum Use {
        CREATE(1),
        ADD_CHILDREN(2),
        CLIMB(3);

        final int steps;

        Use(int steps) {
            this.steps = steps;
        }
    }

    private record Need(Use use, String path) {}

    private record Failure(int step, Code code) {}

    private final ZooKeeper client;
    private final Map<List<ACL>, Need> acls = new LinkedHashMap<>();
    private final Map<NodeKind, CopiedZnode> kinds = new EnumMap<>(NodeKind.class);

    Rehearsal(ZooKeeper client) {
        this.client = client;
    }

    void note(CopiedZnode znode) {
        if (znode.kind() != NodeKind.PERSISTENT) {
            kinds.putIfAbsent(znode.kind(), znode);
        }
        note(znode.acl(), new Need(Use.CREATE, znode.path()));
    }

    void note(Nesting.Parent parent, boolean climbs) {
        if (climbs || parent.children() > 0) {
            note(parent.acl(), new Need(climbs ? Use.CLIMB : Use.ADD_CHILDREN, parent.path()));
        }
    }

    private void note(List<ACL> acl, Need need) {
        if (!acl.equals(Ids.OPEN_ACL_UNSAFE) && (acls.size() < MAX_ACLS || acls.containsKey(acl))) {
            acls.merge(acl, need, (before, now) -> now.use.steps > before.use.steps ? now : before);
        }
    }

    /** Refuses what would stop part-way. Where this session may not create a trial znode, it learns nothing. */
    void run(String top) throws InterruptedException, KeeperException {
        if (acls.isEmpty() && kinds.isEmpty()) {
            return;
        }
        String place = top;
        while (!place.equals(ZnodePaths.ROOT) && !Lookups.exists(client, place)) {
            place = ZnodePaths.parent(place);
        }
        String trial = ZnodePaths.child(place, "quorate-trial-" + UUID.randomUUID());
        for (CopiedZnode znode : kinds.values()) {
            CopiedZnode bare = new CopiedZnode(trial, null, Ids.OPEN_ACL_UNSAFE, znode.kind(), znode.ttlMillis(), 0);
            if (attempt(trial, List.of(bare.creation())).code == Code.UNIMPLEMENTED) {
                throw znode.kindRefused();
            }
        }
        for (Map.Entry<List<ACL>, Need> entry : acls.entrySet()) {
            tryAcl(trial, entry.getKey(), entry.getValue());
        }
    }

    private void tryAcl(String trial, List<ACL> acl, Need need) throws InterruptedException, KeeperException {
        List<Op> steps = List.of(
                        Op.create(trial, null, acl, CreateMode.PERSISTENT),
                        Op.create(trial + "/child", null, Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT),
                        Op.delete(trial + "/child", -1))
                .subList(0, need.use.steps);
        Failure failure = attempt(trial, steps);
        if (failure.code == Code.INVALIDACL) {
            throw CliException.refused("the cluster does not take the ACL of " + need.path + ". Nothing was changed.")
                    .advise("Give another ACL with --acl.");
        }
        if (failure.code == Code.NOAUTH && failure.step > 0 && failure.step < steps.size()) {
            throw CliException.refused("the ACL of " + need.path + " would not let this session "
                            + (need.use == Use.CLIMB ? "create and delete children" : "create children")
                            + ", as the copy must. Nothing was changed.")
                    .advise("A Quorate leader passes ACLs, given the admin token (--token-file). Or give credentials"
                            + " that the ACL names, or another ACL with --acl.");
        }
    }

    private Failure attempt(String trial, List<Op> steps) throws InterruptedException, KeeperException {
        List<Op> doomed = new ArrayList<>(steps);
        doomed.add(Op.check(trial + "/absent", 0));
        try {
            client.multi(doomed);
            throw new IllegalStateException("the server found a znode below one that did not exist");
        } catch (KeeperException e) {
            if (e.getResults() == null && e.code() != Code.UNIMPLEMENTED) {
                throw e;
            }
            return new Failure(culprit(e.getResults()), e.code());
        }
    }

    /** The step that made a multi fail, or -1. */
    static int culprit(@Nullable List<OpResult> results) {
        for (int step = 0; results != null && step < results.size(); step++) {
            if (results.get(step) instanceof OpResult.ErrorResult error && error.getErr() != Code.OK.intValue()) {
                return step;
            }
        }
        return -1;
    }
}
