package io.quorate.cli.cert;

import io.quorate.agent.api.Deadline;
import io.quorate.agent.api.SecretsView;
import io.quorate.agent.api.SecretsView.Port;
import io.quorate.cli.Invocation;
import io.quorate.cli.cert.AuthorityFolder.Change;
import io.quorate.cli.cert.Succession.Step;
import io.quorate.cli.cluster.AgentClient;
import io.quorate.cli.cluster.Cluster;
import io.quorate.cli.context.Setting;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.ExitCode;
import io.quorate.cli.output.Page;
import io.quorate.cli.output.Result;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PublicKey;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.X509EncodedKeySpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Carries out a renewal, or the steps of a {@link Succession}. It looks at every node again before each step. */
final class Renewal {
    private static final Duration ORDER_TIMEOUT = Duration.ofSeconds(30);

    /** For a node to notice a file, or a connection that has closed. */
    private static final Duration SETTLING = Duration.ofSeconds(3);

    /** Each step is taken once, unless something else keeps undoing it. */
    private static final int MAX_STEPS = 20;

    /**
     * How far it came.
     *
     * @param waitingFor the nodes and clients that are left
     */
    public record Outcome(
            boolean done,
            String summary,
            List<Wait> waitingFor,
            @Nullable String advice,
            ExitCode exitCode) implements Result {
        /** Either a node or a client. */
        public record Wait(@Nullable Long node, @Nullable String client, String reason) {}

        @Override
        public void print(Page page) {
            page.line(summary);
            waitingFor.forEach(wait -> page.line(
                    "  ", wait.node() == null ? wait.client() + " " : "node " + wait.node() + ": ", wait.reason()));
            if (advice != null) {
                page.lines(advice);
            }
        }
    }

    private interface Order {
        SecretsView give(NodeSecrets node, AgentClient agent)
                throws IOException, InterruptedException, GeneralSecurityException;
    }

    private final Invocation invocation;
    private final AuthorityFolder folder;
    private final Duration validity;

    Renewal(Invocation invocation, AuthorityFolder folder, Duration validity) {
        this.invocation = invocation;
        this.folder = folder;
        this.validity = validity;
    }

    SecretsSurvey survey() throws IOException, InterruptedException {
        return SecretsSurvey.of(Cluster.of(invocation));
    }

    /** The authority stays, so each node can be renewed whatever becomes of the others. */
    Outcome renewAll() throws IOException, InterruptedException, GeneralSecurityException {
        Authority authority = folder.authority();
        Predicate<Port> ours = port -> port.presents().issuer().equals(authority.name());
        SecretsSurvey survey = survey();
        List<Outcome.Wait> left = order(
                survey,
                ours,
                port -> false,
                "presents a new certificate",
                (node, agent) -> renew(node, agent, ours, authority));
        survey.nodes().stream().filter(node -> node.secrets() == null).forEach(node -> left.add(doubt(node)));
        renewOwn(authority);
        remarkOnOthers(survey, authority);
        return left.isEmpty()
                ? done("Every node presents a new certificate.", null)
                : new Outcome(false, "Some nodes were not renewed:", left, byHand(true), ExitCode.FAILED);
    }

    /**
     * A change that has begun holds up joiners, and the next plain renewal carries it on. So a token that may give no
     * orders must fail first. Asking for a key is the order that changes no file.
     */
    void requireAdmin() throws IOException, InterruptedException {
        SecretsSurvey survey = survey();
        for (NodeSecrets node : survey.nodes()) {
            if (node.secrets() == null || node.remark() != null) {
                continue;
            }
            try {
                survey.agent(node.id()).post(SecretsView.NEW_KEY, Map.of(), SecretsView.NewKey.class, ORDER_TIMEOUT);
            } catch (IOException | CliException e) {
                // Any other trouble is met again, and reported, by the step that needs this node.
                if (e instanceof CliException mistake && mistake.exitCode() == ExitCode.USAGE) {
                    throw mistake;
                }
            }
        }
    }

    /** For an authority that has ended. */
    Outcome startAfresh() throws IOException, GeneralSecurityException {
        folder.begin();
        Change change = Objects.requireNonNull(folder.change());
        folder.setTrusted(change.successor(), true);
        folder.promote(change);
        renewOwn(change.old());
        return stopped(
                "New certificates now come from " + change.successor().name() + ". No node has one yet.",
                List.of(),
                byHand(true));
    }

    Outcome changeAuthority(Set<String> ignored, boolean pause)
            throws IOException, InterruptedException, GeneralSecurityException {
        for (int steps = 0; steps < MAX_STEPS; steps++) {
            Change change = Objects.requireNonNull(folder.change());
            folder.setTrusted(change.successor(), true);
            if (change.promoted()) {
                renewOwn(change.old());
            }
            Succession succession = new Succession(
                    change.old().name(), change.successor().name(), folder.issuedBy(change.old()), ignored);
            Deadline patience = Deadline.after(SETTLING);
            SecretsSurvey survey;
            Step step;
            do {
                survey = survey();
                step = succession.next(survey.nodes(), change.promoted());
            } while ((step == Step.AWAIT_NODES || step == Step.AWAIT_CLIENTS) && patience.pause(Duration.ofSeconds(1)));
            if (pause && step == Step.PRESENT_NEW) {
                return stopped(
                        "Every node trusts both authorities.",
                        List.of(),
                        "Give " + trusted() + " to whatever calls the nodes.");
            }
            Outcome outcome = take(step, change, succession, survey);
            if (outcome != null) {
                return outcome;
            }
        }
        throw CliException.failed("the nodes' files keep changing back")
                .advise("See whether something else manages them.");
    }

    /** Null if the step was taken and more follow. */
    private @Nullable Outcome take(Step step, Change change, Succession succession, SecretsSurvey survey)
            throws IOException, InterruptedException, GeneralSecurityException {
        Predicate<Port> due = succession.due(step);
        return switch (step) {
            case AWAIT_NODES ->
                paused(
                        "evidence from every node",
                        survey.nodes().stream()
                                .filter(Succession::inDoubt)
                                .map(Renewal::doubt)
                                .toList(),
                        "Mend or start each, or remove it from the cluster.");
            case TRUST_BOTH -> {
                SecretsView.Trust trust = change.old().vouchFor(change.successor());
                yield paused(
                        "nodes to trust both authorities",
                        order(
                                survey,
                                due,
                                due,
                                "trusts both authorities",
                                (node, agent) -> post(agent, SecretsView.TRUST, trust)),
                        byHand(false));
            }
            case PROMOTE -> {
                folder.promote(change);
                invocation
                        .console()
                        .remark(
                                "New certificates now come from ",
                                change.successor().name());
                yield null;
            }
            case AWAIT_CLIENTS ->
                paused(
                        "clients",
                        succession.lagging(survey.nodes()).entrySet().stream()
                                .map(client -> new Outcome.Wait(null, client.getKey(), client.getValue()))
                                .toList(),
                        "Give each both files of 'quorate cert issue NAME', and have it connect with them. To go on"
                                + " without one, add --ignore-client NAME.");
            case PRESENT_NEW ->
                paused(
                        "nodes to present new certificates",
                        order(
                                survey,
                                due,
                                due,
                                "presents a certificate of the new authority",
                                (node, agent) -> renew(node, agent, due, change.old())),
                        byHand(true));
            case DROP_OLD -> {
                folder.setTrusted(change.old(), false);
                SecretsView.Distrust distrust =
                        new SecretsView.Distrust(change.old().name());
                yield paused(
                        "nodes to drop the old authority",
                        order(
                                survey,
                                due,
                                due,
                                "no longer trusts the old authority",
                                (node, agent) -> post(agent, SecretsView.DISTRUST, distrust)),
                        byHand(false));
            }
            case FINISH -> {
                folder.setTrusted(change.old(), false);
                folder.finish(change);
                remarkOnOthers(survey, change.successor());
                yield done(
                        "Every node presents a certificate of "
                                + change.successor().name() + ", and none trusts the old authority.",
                        "Clients trust the old one too, until you give them " + trusted() + " again.");
            }
        };
    }

    /** Orders each node that has a {@code due} port, in turn. Returns those that are not shown to have obeyed. */
    private List<Outcome.Wait> order(
            SecretsSurvey survey, Predicate<Port> due, Predicate<Port> undone, String achieved, Order order)
            throws InterruptedException, GeneralSecurityException {
        List<Outcome.Wait> left = new ArrayList<>();
        for (NodeSecrets node : survey.nodes()) {
            if (!node.has(due)) {
                continue;
            }
            String obstacle = node.obstacle(due);
            try {
                if (obstacle == null
                        && order.give(node, survey.agent(node.id())).ports().stream()
                                .anyMatch(undone)) {
                    obstacle = "it has not taken up its new files; see quorate cert status";
                }
            } catch (IOException e) {
                obstacle = String.valueOf(e.getMessage());
            } catch (CliException e) {
                if (e.exitCode() == ExitCode.USAGE) {
                    throw e;
                }
                obstacle = e.getMessage();
            }
            if (obstacle == null) {
                invocation.console().remark("node ", node.id(), " ", achieved);
            } else {
                left.add(new Outcome.Wait(node.id(), null, obstacle));
            }
        }
        return left;
    }

    /** The node makes the key. It gets only the names that {@code signer} had already given it. */
    private SecretsView renew(NodeSecrets node, AgentClient agent, Predicate<Port> due, Authority signer)
            throws IOException, InterruptedException, GeneralSecurityException {
        SecretsView after = Objects.requireNonNull(node.secrets());
        for (SecretsView.Certificate held :
                node.ports(due).stream().map(Port::presents).distinct().toList()) {
            X509Certificate earlier = (X509Certificate) CertificateFactory.getInstance("X.509")
                    .generateCertificate(
                            new ByteArrayInputStream(Base64.getDecoder().decode(held.encoded())));
            if (!signer.signed(earlier)
                    || !held.subject().equals(earlier.getSubjectX500Principal().getName())) {
                throw CliException.refused("its certificate was not signed with the key in " + folder.path());
            }
            String made = agent.post(SecretsView.NEW_KEY, Map.of(), SecretsView.NewKey.class, ORDER_TIMEOUT)
                    .publicKey();
            PublicKey key = KeyFactory.getInstance("EC")
                    .generatePublic(new X509EncodedKeySpec(Base64.getDecoder().decode(made)));
            after = post(
                    agent,
                    SecretsView.INSTALL,
                    new SecretsView.Install(folder.authority().renew(earlier, key, validity), held.serial()));
            if (after.ports().stream().anyMatch(port -> port.presents().equals(held))) {
                throw CliException.failed("it has not taken up its new certificate; see quorate cert status");
            }
        }
        return after;
    }

    /** The context's own certificate, without which no later command could connect. */
    private void renewOwn(Authority signer) throws IOException, GeneralSecurityException {
        Path own = invocation.target().file(Setting.KEY_STORE);
        if (own != null && folder.renewIfSignedBy(own, signer, validity)) {
            invocation.console().remark("Renewed ", own);
        }
    }

    private static SecretsView post(AgentClient agent, String route, Object order)
            throws IOException, InterruptedException {
        return agent.post(route, order, SecretsView.class, ORDER_TIMEOUT);
    }

    private static Outcome.Wait doubt(NodeSecrets node) {
        String reason = node.ports(port -> port.problem() != null).stream()
                .map(port -> "its files on disk are not the ones in use: " + port.problem())
                .findFirst()
                .orElse(String.valueOf(node.remark()));
        return new Outcome.Wait(node.id(), null, reason);
    }

    private String byHand(boolean withKey) {
        return (withKey
                        ? "By hand, put the files of 'quorate cert issue HOST --node ID' in place of the node's."
                        : "By hand, put " + trusted() + " in place of the node's trust stores.")
                + " Restart a node that does not reload them.";
    }

    private Path trusted() {
        return folder.path().resolve(AuthorityFolder.TRUSTED);
    }

    private static @Nullable Outcome paused(String what, List<Outcome.Wait> left, String advice) {
        return left.isEmpty()
                ? null
                : stopped(
                        "The change of authority is safe to leave as it is. It waits for " + what + ":", left, advice);
    }

    private static Outcome stopped(String summary, List<Outcome.Wait> left, String advice) {
        return new Outcome(false, summary, left, advice + "\nThen go on with: quorate cert renew", ExitCode.REFUSED);
    }

    /** So that "every node" is not taken to cover certificates that were never this authority's to renew. */
    private void remarkOnOthers(SecretsSurvey survey, Authority authority) {
        for (NodeSecrets node : survey.nodes()) {
            for (Port port : node.ports(port -> !port.presents().issuer().equals(authority.name()))) {
                invocation
                        .console()
                        .warn("the " + port.name() + " port of node " + node.id()
                                + " keeps its certificate, which is from "
                                + port.presents().issuer());
            }
            if (node.secrets() != null && node.ports().isEmpty()) {
                invocation.console().warn("node " + node.id() + " was left as it is: " + node.remark());
            }
        }
    }

    private static Outcome done(String summary, @Nullable String advice) {
        return new Outcome(true, summary, List.of(), advice, ExitCode.OK);
    }
}
