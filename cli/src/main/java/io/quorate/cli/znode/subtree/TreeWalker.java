package io.quorate.cli.znode.subtree;

import io.quorate.cli.context.KindAskingClient;
import io.quorate.cli.znode.Pipeline;
import io.quorate.cli.znode.ZnodePaths;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.apache.zookeeper.AsyncCallback;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/**
 * Visits a subtree depth first, children in name order, while the znodes that come next are already being fetched.
 * Memory is a window of znodes and one list of names for each level, whatever the size of the tree. A walk is not a
 * snapshot: znodes that vanish during it are left out.
 */
public final class TreeWalker {
    /** What is fetched of each znode, and how many znodes ahead. Data can be a megabyte each. */
    public enum Detail {
        STAT(512),
        DATA(128),
        DATA_AND_ACL(128);

        private final int window;

        Detail(int window) {
            this.window = window;
        }
    }

    public interface Visitor {
        void enter(Znode znode) throws KeeperException, InterruptedException;

        /** Called once everything below the znode has been visited. */
        default void leave(Znode znode) throws KeeperException, InterruptedException {}
    }

    /** Makes {@code action} meet each znode after everything below it. */
    public static Visitor childrenFirst(Visitor action) {
        return new Visitor() {
            @Override
            public void enter(Znode znode) {}

            @Override
            public void leave(Znode znode) throws KeeperException, InterruptedException {
                action.enter(znode);
            }
        };
    }

    /** Hears of every znode, and of those that an ACL hides wholly or in part. */
    public interface Observer {
        void visited();

        void denied(String path);
    }

    public static final Observer UNOBSERVED = new Observer() {
        @Override
        public void visited() {}

        @Override
        public void denied(String path) {}
    };

    /** A place in the visiting order. */
    private abstract static class Slot {
        @Nullable
        Slot next;
    }

    /** Children that have been listed and not yet asked for. */
    private static final class Siblings extends Slot {
        final Fetch parent;
        final String[] names;
        int taken;

        Siblings(Fetch parent, List<String> names) {
            this.parent = parent;
            this.names = names.toArray(String[]::new);
            Arrays.sort(this.names);
        }
    }

    private static final class Fetch extends Slot {
        final String path;
        final int depth;
        final boolean last;
        int unanswered;
        boolean listingAsked;
        boolean denied;

        @Nullable
        Stat stat;

        byte @Nullable [] data;
        List<ACL> acl = List.of();
        boolean unreadable;

        @Nullable
        Long storedOwner;

        Fetch(String path, int depth, boolean last) {
            this.path = path;
            this.depth = depth;
            this.last = last;
        }
    }

    private final ZooKeeper client;
    private final Detail detail;
    private final int maxDepth;
    private final Observer observer;
    private final Pipeline pipeline = new Pipeline();
    private final Slot head = new Slot() {};
    private final Deque<Znode> ancestors = new ArrayDeque<>();

    private TreeWalker(ZooKeeper client, Detail detail, int maxDepth, Observer observer) {
        this.client = client;
        this.detail = detail;
        this.maxDepth = maxDepth;
        this.observer = observer;
    }

    /** Walks {@code root} and what lies at most {@code maxDepth} below it. Fails if the root cannot be read. */
    public static void walk(
            ZooKeeper client, String root, Detail detail, int maxDepth, Observer observer, Visitor visitor)
            throws KeeperException, InterruptedException {
        new TreeWalker(client, detail, maxDepth, observer).run(root, visitor);
    }

    private void run(String root, Visitor visitor) throws KeeperException, InterruptedException {
        head.next = fetch(root, 0, true);
        while (head.next != null) {
            pipeline.awaitReplies();
            while (head.next instanceof Fetch first && first.unanswered == 0 && childrenToList(first) == 0) {
                head.next = first.next;
                first.next = null;
                visit(first, visitor);
            }
            fetchAhead();
        }
        leaveTo(0, visitor);
    }

    private void visit(Fetch fetch, Visitor visitor) throws KeeperException, InterruptedException {
        if (fetch.denied) {
            observer.denied(fetch.path);
        }
        if (fetch.stat != null && !fetch.unreadable) {
            leaveTo(fetch.depth, visitor);
            Znode znode = new Znode(
                    fetch.path, fetch.depth, fetch.last, fetch.stat, fetch.data, fetch.acl, fetch.storedOwner);
            ancestors.push(znode);
            observer.visited();
            visitor.enter(znode);
        }
    }

    private void leaveTo(int depth, Visitor visitor) throws KeeperException, InterruptedException {
        while (ancestors.size() > depth) {
            visitor.leave(ancestors.pop());
        }
    }

    /**
     * Asks for whatever is missing among the next znodes. A parent counts for all its children before it is listed,
     * so that only lists that will soon be needed are held.
     */
    private void fetchAhead() {
        long room = detail.window;
        Slot previous = head;
        for (Slot slot = head.next; slot != null && room > 0; slot = previous.next) {
            Fetch fetch = slot instanceof Siblings siblings ? takeSibling(previous, siblings) : (Fetch) slot;
            int children = childrenToList(fetch);
            if (children > 0) {
                list(fetch);
            }
            boolean beingListed = fetch.listingAsked && fetch.unanswered > 0;
            room -= 1 + (beingListed && fetch.stat != null ? fetch.stat.getNumChildren() : 0);
            previous = fetch;
        }
    }

    private Fetch takeSibling(Slot previous, Siblings siblings) {
        String path = ZnodePaths.child(siblings.parent.path, siblings.names[siblings.taken++]);
        boolean last = siblings.taken == siblings.names.length;
        Fetch fetch = fetch(path, siblings.parent.depth + 1, last);
        previous.next = fetch;
        fetch.next = last ? siblings.next : siblings;
        return fetch;
    }

    private int childrenToList(Fetch fetch) {
        if (fetch.stat == null || fetch.unanswered > 0 || fetch.listingAsked || fetch.unreadable) {
            return 0;
        }
        return fetch.depth < maxDepth ? fetch.stat.getNumChildren() : 0;
    }

    private Fetch fetch(String path, int depth, boolean last) {
        Fetch fetch = new Fetch(path, depth, last);
        fetch.unanswered = detail == Detail.DATA_AND_ACL ? 2 : 1;
        if (detail == Detail.STAT) {
            pipeline.send(reply -> client.exists(
                    path,
                    false,
                    (rc, p, context, stat) -> reply.arrived(rc, code -> {
                        if (accept(fetch, code)) {
                            fetch.stat = stat;
                        }
                    }),
                    null));
        } else {
            pipeline.send(reply -> client.getData(
                    path,
                    false,
                    (rc, p, context, data, stat) -> reply.arrived(rc, code -> {
                        if (accept(fetch, code)) {
                            fetch.stat = stat;
                            fetch.data = data;
                        }
                    }),
                    null));
        }
        if (detail == Detail.DATA_AND_ACL) {
            pipeline.send(reply -> askForAcl(
                    path,
                    (rc, p, context, acl, stat) -> reply.arrived(rc, code -> {
                        if (accept(fetch, code)) {
                            fetch.acl = acl;
                            fetch.storedOwner =
                                    context instanceof KindAskingClient.Answer answer ? answer.storedOwner() : null;
                        }
                    })));
        }
        return fetch;
    }

    private void askForAcl(String path, AsyncCallback.ACLCallback callback) {
        if (client instanceof KindAskingClient asking) {
            asking.getAclAndKind(path, callback);
        } else {
            client.getACL(path, null, callback, null);
        }
    }

    private void list(Fetch fetch) {
        fetch.listingAsked = true;
        fetch.unanswered++;
        pipeline.send(reply -> client.getChildren(
                fetch.path,
                false,
                (int rc, String p, Object context, List<String> names, Stat listed) -> reply.arrived(rc, code -> {
                    if (accept(fetch, code) && !names.isEmpty()) {
                        // The counter of a copy must cover the children that were created since the stat was read.
                        Stat stat = Objects.requireNonNull(fetch.stat);
                        stat.setCversion(listed.getCversion());
                        stat.setNumChildren(listed.getNumChildren());
                        stat.setPzxid(listed.getPzxid());
                        Siblings siblings = new Siblings(fetch, names);
                        siblings.next = fetch.next;
                        fetch.next = siblings;
                    }
                }),
                null));
    }

    private static boolean accept(Fetch fetch, Code code) throws KeeperException {
        fetch.unanswered--;
        if (code == Code.OK) {
            return true;
        }
        if (fetch.depth == 0 || (code != Code.NONODE && code != Code.NOAUTH)) {
            throw KeeperException.create(code, fetch.path);
        }
        fetch.denied |= code == Code.NOAUTH;
        fetch.unreadable |= code == Code.NONODE || !fetch.listingAsked;
        return false;
    }
}
