package io.quorate.cli.cert;

import io.quorate.cli.Command;
import io.quorate.cli.Invocation;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Page;
import io.quorate.cli.output.Result;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@CommandLine.Command(
        name = "renew",
        description = {
            "Gives every node a new key and certificate, with no restart.",
            "With --new-authority the nodes first trust both authorities, then present the new one's certificates, and"
                    + " then drop the old one. It stops where a node or a client needs you, and goes on when run again."
        },
        footer = {"Examples:", "  quorate cert renew", "  quorate cert renew --new-authority"})
final class RenewCommand implements Command.Changing {
    @Option(names = "--new-authority", description = "Replace the authority too.")
    private boolean newAuthority;

    @Option(
            names = "--ignore-client",
            paramLabel = "NAME",
            description = "Do not wait for this client, although it may be locked out.")
    private List<String> ignored = new ArrayList<>();

    @Option(names = "--pause", description = "Stop once the nodes trust both authorities, to hand out ca.pem.")
    private boolean pause;

    @Mixin
    private Validity validity = new Validity();

    /** What the nodes have now, and what is to happen. */
    public record Plan(CertificateReport now, List<String> steps) implements Result {
        @Override
        public void print(Page page) {
            now.printPorts(page);
            steps.forEach(page::line);
        }
    }

    @Override
    public Result run(Invocation invocation) throws IOException, InterruptedException, GeneralSecurityException {
        AuthorityFolder folder = AuthorityFolder.of(invocation.target());
        Duration lasting = validity.get();
        try (FileChannel unused = folder.lock()) {
            AuthorityFolder.Change change = folder.change();
            boolean changing = newAuthority || change != null;
            if (!changing && (pause || !ignored.isEmpty())) {
                throw CliException.usage(
                        "--ignore-client and --pause belong to a change of authority, and none is under way");
            }
            Renewal renewal = new Renewal(invocation, folder, lasting);
            if (folder.authority().hasEnded()) {
                return replaceEnded(invocation, folder, renewal, changing);
            }
            List<NodeSecrets> nodes = renewal.survey().nodes();
            if (change == null) {
                requireOurs(nodes, folder);
            }
            Plan plan = new Plan(CertificateReport.of(nodes, change != null), steps(changing, change != null));
            if (!invocation.confirm(plan, changing ? "Change the authority?" : "Renew the certificates?")) {
                return plan;
            }
            if (!changing) {
                validity.warnIfCut(invocation, folder.authority());
                return renewal.renewAll();
            }
            if (change == null) {
                renewal.requireAdmin();
            }
            folder.begin();
            return renewal.changeAuthority(Set.copyOf(ignored), pause);
        }
    }

    /** No certificate outlasts its authority, so no node can be asked, and there is no order left to keep. */
    private static Result replaceEnded(Invocation invocation, AuthorityFolder folder, Renewal renewal, boolean changing)
            throws IOException, GeneralSecurityException {
        String ended = "the authority ended at " + folder.authority().ends();
        if (!changing) {
            throw CliException.refused(ended + ". Nothing was changed.").advise("Add --new-authority.");
        }
        Result plan =
                new Result.Message("Since " + ended + ", a new one is made here, and you copy each node's files.");
        return invocation.confirm(plan, "Change the authority?") ? renewal.startAfresh() : plan;
    }

    /** Otherwise there would be nothing to do, and "done" would be said of certificates that were never touched. */
    private static void requireOurs(List<NodeSecrets> nodes, AuthorityFolder folder) throws IOException {
        String name = folder.authority().name();
        List<String> reasons = new ArrayList<>();
        for (NodeSecrets node : nodes) {
            if (node.secrets() != null
                    && node.remark() == null
                    && !node.has(port -> port.presents().issuer().equals(name))) {
                throw CliException.refused(
                                "node " + node.id() + " presents no certificate of " + name + ". Nothing was changed.")
                        .advise("To see whose it has: quorate cert status");
            }
            if (node.remark() != null) {
                reasons.add("node " + node.id() + ": " + node.remark());
            }
        }
        if (reasons.size() == nodes.size()) {
            throw CliException.refused("no node can renew its own files (" + String.join("; ", reasons)
                            + "). Nothing was changed.")
                    .advise("To write a node's files here: quorate cert issue HOST --node ID");
        }
    }

    private static List<String> steps(boolean changing, boolean begun) {
        return !changing
                ? List.of("Each node makes a new key, and gets a certificate from the same authority. None restarts.")
                : List.of(
                        (begun ? "The change of authority goes on from where it stopped" : "The authority is replaced")
                                + ". No node restarts.",
                        "  1. Every node trusts both authorities.",
                        "  2. Every client connects with a certificate of the new one. Anything else that calls the agents"
                                + " over HTTPS needs ca.pem now; --pause stops here.",
                        "  3. Every node presents a certificate of the new one.",
                        "  4. Every node drops the old one.");
    }
}
