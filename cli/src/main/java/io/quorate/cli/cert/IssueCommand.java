package io.quorate.cli.cert;

import io.quorate.agent.api.SecretsView;
import io.quorate.cli.Command;
import io.quorate.cli.Invocation;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Page;
import io.quorate.cli.output.Result;
import io.quorate.security.Pem;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
        name = "issue",
        description = {
            "Writes a key and a certificate for a client, and the authorities that it is to trust.",
            "The client's identity in ACLs is x509:CN=NAME. No node is asked."
        },
        footer = {"Examples:", "  quorate cert issue billing", "  quorate cert issue zk3.example.com --node 3"})
final class IssueCommand implements Command.Changing {
    @Parameters(paramLabel = "NAME", description = "The client's name. With --node, its hosts, with commas between.")
    private String name = "";

    @Option(names = "--node", paramLabel = "ID", description = "For a node whose files you replace by hand.")
    private @Nullable Long node;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "Default: clients/NAME, or renewed/node-ID, in the authority's folder.")
    private @Nullable Path out;

    @Mixin
    private Validity validity = new Validity();

    /** {@code keyStore} holds the key and its certificate. */
    public record Issued(
            boolean written, String subject, String issuer, String notAfter, String keyStore, String trustStore)
            implements Result {
        @Override
        public void print(Page page) {
            page.line(written ? "Issued " : "Would issue ", subject, ", valid until ", notAfter, ".");
            page.line("  Key and certificate: ", keyStore);
            page.line("  Authorities:         ", trustStore);
        }
    }

    @Override
    public Result run(Invocation invocation) throws IOException, GeneralSecurityException {
        AuthorityFolder folder = AuthorityFolder.of(invocation.target());
        try (FileChannel unused = folder.lock()) {
            Authority authority = folder.authority();
            String pem = node == null
                    ? authority.issueClient(name, validity.get())
                    : authority.issue(node, hosts(node), validity.get());
            validity.warnIfCut(invocation, authority);
            SecretsView.Certificate issued =
                    SecretsView.Certificate.of(Pem.certificates(pem).get(0));
            Path into = out != null
                    ? out.toAbsolutePath().normalize()
                    : folder.path().resolve(node == null ? "clients/" + name : "renewed/node-" + node);
            Path keyStore = into.resolve(node == null ? "client.pem" : AuthorityFolder.NODE);
            Path trustStore = into.resolve(AuthorityFolder.TRUSTED);
            refuseToOverwriteOthers(keyStore, trustStore, issued.subject(), folder);
            if (node == null && folder.hasOnlyNodesThatTrustOthers()) {
                invocation
                        .console()
                        .warn(
                                "as init wrote them, the nodes take no client's certificate from this authority. They need"
                                        + " a client port with TLS, and "
                                        + folder.path().resolve(AuthorityFolder.TRUSTED)
                                        + " in its ssl.trustStore.location");
            }
            boolean writes = !invocation.options().dryRun();
            if (writes) {
                if (node == null) {
                    folder.noteIssued(issued);
                }
                Files.createDirectories(into);
                // Whoever has the new certificate must already trust its authority.
                Pem.replace(trustStore, folder.trustedPem());
                Pem.replace(keyStore, pem);
            }
            return new Issued(
                    writes,
                    issued.subject(),
                    issued.issuer(),
                    Instant.ofEpochMilli(issued.notAfterMillis()).toString(),
                    keyStore.toString(),
                    trustStore.toString());
        }
    }

    private List<String> hosts(long id) {
        List<String> hosts = Stream.of(name.split(",", -1))
                .map(host -> host.strip().toLowerCase(Locale.ROOT).replaceFirst("^\\[(.*)]$", "$1"))
                .toList();
        if (id < 0
                || !hosts.stream()
                        .allMatch(host -> host.matches("[a-z0-9][a-z0-9._-]{0,252}|[0-9a-f]*:[0-9a-f]*:[0-9a-f:.]*"))) {
            throw CliException.usage("--node takes a node's id, and NAME is then its host, as in its server line");
        }
        return hosts;
    }

    private static void refuseToOverwriteOthers(Path keyStore, Path trustStore, String subject, AuthorityFolder folder)
            throws IOException, GeneralSecurityException {
        X509Certificate held = AuthorityFolder.certificateIn(keyStore);
        boolean own = held != null && held.getSubjectX500Principal().getName().equals(subject);
        if (!own && Files.exists(keyStore)) {
            throw CliException.refused(keyStore + " exists, and is not " + subject + "'s. Nothing was changed.")
                    .advise("Choose another folder with --out.");
        }
        if (!own
                && Files.exists(trustStore)
                && Files.mismatch(trustStore, folder.path().resolve(AuthorityFolder.TRUSTED)) >= 0) {
            throw CliException.refused(trustStore + " exists, and holds other authorities. Nothing was changed.")
                    .advise("Choose another folder with --out.");
        }
    }
}
