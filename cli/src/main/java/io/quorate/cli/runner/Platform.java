package io.quorate.cli.runner;

import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.operation.Reply;

/** What the nodes run on, where that knows things about them that they do not tell, and can replace them. */
public interface Platform {
    /** Plain hosts, which add nothing. */
    Platform HOSTS = new Platform() {};

    /** Asks the nodes themselves. */
    interface Survey {
        ClusterView take() throws InterruptedException;
    }

    default ClusterView look(Survey survey) throws InterruptedException {
        return survey.take();
    }

    /**
     * Has the node's pod replaced, as it was in the last look. A rehearsal only finds out whether that would be allowed.
     *
     * @return {@link Reply.Ended} if the order may have been taken, or else {@link Reply.Deferred} or {@link
     *     Reply.Declined}
     */
    default Reply replace(NodeReport node, boolean rehearsal) {
        throw new IllegalStateException("node " + node.id() + " has no pod");
    }
}
