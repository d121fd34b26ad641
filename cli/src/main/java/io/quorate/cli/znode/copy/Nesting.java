package io.quorate.cli.znode.copy;

import io.quorate.cli.znode.ZnodePaths;
import io.quorate.txn.Graft;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.data.ACL;

/** Follows znodes that come depth first, and knows the counter and the children of each that is still open. */
final class Nesting {
    /** Ten digits that do not begin with a zero are far more often a time than a sequence number. */
    private static final Pattern SEQUENCE = Pattern.compile("0[0-9]{9}");

    private static final int SEQUENCE_DIGITS = 10;

    /** A znode with children or a counter, once all that is below it has come. */
    record Parent(String path, List<ACL> acl, int counter, int children) {
        /** How far the creation of its children leaves it short of its counter. */
        int shortfall() {
            return Math.max(0, counter - children);
        }
    }

    interface Listener {
        void closed(Parent parent) throws InterruptedException, KeeperException;
    }

    private static final class Open {
        final CopiedZnode znode;
        int counter;
        int children;

        Open(CopiedZnode znode) {
            this.znode = znode;
            counter = Math.max(0, znode.counter());
        }
    }

    private final Deque<Open> open = new ArrayDeque<>();
    private final Listener listener;

    Nesting(Listener listener) {
        this.listener = listener;
    }

    /** Returns the counter of the znode's parent. One that is not known is taken from the names of its children. */
    int enter(CopiedZnode znode) throws InterruptedException, KeeperException {
        String parentPath = ZnodePaths.parent(znode.path());
        while (!open.isEmpty() && !open.element().znode.path().equals(parentPath)) {
            closeOne();
        }
        Open parent = open.peek();
        open.push(new Open(znode));
        if (parent == null) {
            return Graft.COUNT_AS_NEW;
        }
        parent.children++;
        if (parent.znode.counter() == CopiedZnode.UNKNOWN) {
            parent.counter = Math.max(parent.counter, sequenceOf(znode.path()) + 1);
        }
        return parent.counter;
    }

    void closeAll() throws InterruptedException, KeeperException {
        while (!open.isEmpty()) {
            closeOne();
        }
    }

    private void closeOne() throws InterruptedException, KeeperException {
        Open done = open.pop();
        if (done.children > 0 || done.counter > 0) {
            listener.closed(new Parent(done.znode.path(), done.znode.acl(), done.counter, done.children));
        }
    }

    private static int sequenceOf(String path) {
        Matcher digits = SEQUENCE.matcher(path).region(Math.max(0, path.length() - SEQUENCE_DIGITS), path.length());
        return digits.matches() ? Integer.parseInt(digits.group()) : -1;
    }
}
