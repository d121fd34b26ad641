package io.quorate.cli.cert;

import io.quorate.cli.Command;
import io.quorate.cli.Invocation;
import io.quorate.cli.cluster.Cluster;
import io.quorate.cli.context.Setting;
import io.quorate.cli.output.Result;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine;

@CommandLine.Command(
        name = "cert",
        description = "Issues and renews certificates, with the authority that init made.",
        footer = {"Example:", "  quorate cert status"},
        subcommands = {CertCommand.Status.class, IssueCommand.class, RenewCommand.class})
final class CertCommand {
    @CommandLine.Command(
            name = "status",
            description = {
                "Shows the certificates, authorities and tokens that each node has loaded, and its clients' certificates.",
                "It exits with 1 if a certificate ends within 30 days, or a node was not seen or cannot use a file."
            },
            footer = {"Example:", "  quorate cert status --json"})
    static final class Status implements Command.ReadOnly {
        @Override
        public Result run(Invocation invocation) throws IOException, InterruptedException {
            Path trusted = invocation.target().file(Setting.CA_FILE);
            boolean changing = trusted != null
                    && new AuthorityFolder(trusted.toAbsolutePath().resolveSibling("")).change() != null;
            return CertificateReport.of(SecretsSurvey.of(Cluster.of(invocation)).nodes(), changing);
        }
    }
}
