package io.quorate.cli.cert;

import io.quorate.agent.api.SecretsView;
import io.quorate.cli.output.ExitCode;
import io.quorate.cli.output.Page;
import io.quorate.cli.output.Result;
import io.quorate.cli.output.Style;
import io.quorate.cli.output.Text;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What every node goes by, which clients have called, and what needs attention. */
public record CertificateReport(List<Node> nodes, List<SecretsView.Client> clients, List<String> problems)
        implements Result {
    static final Duration NOTICE = Duration.ofDays(30);

    /** {@code remark} says why the node's agent did not tell. */
    public record Node(
            long id,
            List<SecretsView.Port> ports,
            List<SecretsView.Token> tokens,
            @Nullable String remark) {}

    static CertificateReport of(List<NodeSecrets> seen, boolean changing) {
        long soon = Instant.now().plus(NOTICE).toEpochMilli();
        List<Node> nodes = new ArrayList<>();
        List<String> problems = new ArrayList<>();
        Map<String, SecretsView.Client> clients = new TreeMap<>();
        for (NodeSecrets node : seen) {
            SecretsView secrets = node.secrets();
            nodes.add(new Node(node.id(), node.ports(), node.tokens(), node.remark()));
            String who = "node " + node.id();
            if (secrets == null) {
                problems.add(who + " was not checked: " + node.remark());
            } else if (secrets.tokenProblem() != null) {
                problems.add(who + " cannot use its token file: " + secrets.tokenProblem());
            }
            for (SecretsView.Port port : node.ports()) {
                if (port.problem() != null) {
                    problems.add(who + " keeps the old files of its " + port.name() + " port: " + port.problem());
                }
                if (port.presents().notAfterMillis() < soon) {
                    problems.add(ending(
                            who + "'s " + port.name() + " port", port.presents().notAfterMillis()));
                }
            }
            node.clients()
                    .forEach(client -> clients.merge(
                            client.subject() + "\n" + client.issuer() + "\n" + client.notAfterMillis(),
                            client,
                            (one, other) -> new SecretsView.Client(
                                    one.subject(),
                                    one.issuer(),
                                    one.notAfterMillis(),
                                    one.connections() + other.connections())));
        }
        clients.values().stream()
                .filter(client -> client.connections() > 0 && client.notAfterMillis() < soon)
                .forEach(client -> problems.add(ending("the client " + client.subject(), client.notAfterMillis())));
        if (changing) {
            problems.add("a change of authority is under way. To go on: quorate cert renew");
        }
        return new CertificateReport(nodes, List.copyOf(clients.values()), problems);
    }

    private static String ending(String holder, long notAfterMillis) {
        return "the certificate of " + holder + " is valid only until " + Instant.ofEpochMilli(notAfterMillis);
    }

    @Override
    public void print(Page page) {
        printPorts(page);
        page.line();
        Page.Table tokens = page.table("NODE", "TOKENS");
        for (Node node : nodes) {
            List<String> names = node.tokens().stream()
                    .map(token -> token.name() + " (" + token.role() + ")")
                    .toList();
            tokens.row(node.id(), node.remark() == null ? Text.list(names) : node.remark());
        }
        tokens.end();
        if (!clients.isEmpty()) {
            page.line();
            Page.Table table = page.table("CLIENT", "CONNECTIONS", "ENDS", "SIGNED BY");
            clients.forEach(client ->
                    table.row(client.subject(), client.connections(), day(client.notAfterMillis()), client.issuer()));
            table.end();
        }
        problems.forEach(problem -> page.line(Style.WARN.of("warning: "), problem));
    }

    void printPorts(Page page) {
        Page.Table table = page.table("NODE", "PORT", "ENDS", "SIGNED BY", "TRUSTS");
        for (Node node : nodes) {
            if (node.ports().isEmpty()) {
                table.row(node.id(), node.remark() == null ? "no TLS" : "not seen", null, null, null);
            }
            for (SecretsView.Port port : node.ports()) {
                List<String> trusts = port.trusts().stream()
                        .sorted(Comparator.comparing(
                                name -> !name.equals(port.presents().issuer())))
                        .map(name -> name.equals(port.presents().issuer()) ? "the same" : name)
                        .toList();
                table.row(
                        node.id(),
                        port.name(),
                        day(port.presents().notAfterMillis()),
                        port.presents().issuer(),
                        trusts.isEmpty() ? null : Text.list(trusts));
            }
        }
        table.end();
    }

    private static String day(long millis) {
        return Instant.ofEpochMilli(millis)
                .atOffset(ZoneOffset.UTC)
                .toLocalDate()
                .toString();
    }

    @Override
    public ExitCode exitCode() {
        return problems.isEmpty() ? ExitCode.OK : ExitCode.FAILED;
    }
}
