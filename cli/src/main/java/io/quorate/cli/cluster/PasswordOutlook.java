package io.quorate.cli.cluster;

import io.quorate.agent.api.NodeView;
import io.quorate.cli.output.Text;
import org.jspecify.annotations.Nullable;

/** Puts the state of the session passwords into words. */
public final class PasswordOutlook {
    private PasswordOutlook() {}

    /** As the leader has it or, if that does not say, any node that serves. Null if none does. */
    public static NodeView.@Nullable Passwords of(ClusterView cluster) {
        NodeView.Passwords found = null;
        for (NodeReport node : cluster.nodes()) {
            NodeView view = node.view();
            if (node.serving() && view != null && view.passwords() != null) {
                found = found == null || node.equals(cluster.leader()) ? view.passwords() : found;
            }
        }
        return found;
    }

    public static String describe(NodeView.Passwords passwords) {
        String behind = Text.count(passwords.sessionsBehind(), "session") + " to go.";
        return switch (passwords.state()) {
            case "keyed" -> "Session passwords are keyed, so they cannot be worked out from session ids.";
            case "secret" -> "Session passwords come from quorate.sessionSecretFile.";
            case "keying" -> "Session passwords are being keyed: " + behind;
            case "unkeying" -> "Clients are being given Apache's session passwords, so that it can join: " + behind;
            case "mixed" ->
                "Session passwords can be worked out from session ids, as on Apache, until there are three voters or"
                        + " more and every member can check keyed ones. They were keyed before. A session from then"
                        + " expires if its client moves to a node that cannot check them.";
            case "open" ->
                "Session passwords can be worked out from session ids, as on Apache. They are keyed once there are"
                        + " three voters or more, and every member serves on a release that can check them.";
            default -> "Session passwords are " + passwords.state() + ".";
        };
    }
}
