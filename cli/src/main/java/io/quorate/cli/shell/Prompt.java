package io.quorate.cli.shell;

import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.context.Target;
import io.quorate.cli.output.Page;
import io.quorate.cli.output.Style;
import org.jspecify.annotations.Nullable;

/** {@code prod healthy /brokers> } */
final class Prompt {
    private static final int MAX_PATH_CHARS = 40;

    private Prompt() {}

    static String of(Page page, @Nullable Target target, @Nullable ClusterView view, String znode) {
        if (target == null) {
            page.line(Style.DIM.of("no cluster"), "> ");
        } else {
            String path =
                    znode.length() > MAX_PATH_CHARS ? "..." + znode.substring(znode.length() - MAX_PATH_CHARS) : znode;
            page.line(
                    Style.BOLD.of(name(target)),
                    " ",
                    view == null ? Style.DIM.of("...") : view.health().styled(),
                    " ",
                    path,
                    "> ");
        }
        // JLine reads % as the start of a directive.
        return page.toString().replace("\n", "").replace("%", "%%");
    }

    private static String name(Target target) {
        int others = target.servers().size() - 1;
        return target.context() != null || others == 0
                ? target.displayName()
                : target.servers().get(0) + "+" + others + target.chroot();
    }
}
