package io.quorate.cli.setup;

import io.quorate.agent.api.SecretsView;
import io.quorate.cli.Invocation;
import io.quorate.cli.cert.AuthorityFolder;
import io.quorate.cli.cluster.Cluster;
import io.quorate.cli.context.Setting;
import io.quorate.cli.context.Target;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Text;
import io.quorate.cli.setup.InitCommand.Written;
import io.quorate.membership.Endpoint;
import io.quorate.membership.Member;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Writes the folders of new nodes from what the running members tell, and the secrets that the operator holds. */
final class Join {
    private static final String SESSION_SECRET_KEY = "quorate.sessionSecretFile";

    private final Invocation invocation;
    private final Target target;
    private final Layout layout;
    private final Path out;
    private final NodeFolders folders;
    private final LiveMembers live;
    private final Inheritance inherited;
    private final SharedSecrets secrets;
    private final boolean inPlace;
    private final Set<String> warnings = new LinkedHashSet<>();

    /** A node to write. Its id is null unless the operator has chosen it. */
    record Wanted(@Nullable Long id, String host) {}

    private record Draft(Blueprint.Node node, Member line, Map<String, String> files) {}

    /** {@code chosen} is where to write, if not in the folder that {@code init} made for this cluster. */
    Join(Invocation invocation, Target target, Layout layout, @Nullable Path chosen)
            throws IOException, InterruptedException {
        this.invocation = invocation;
        this.target = target;
        this.layout = layout;
        Path home = homeOf(target);
        out = (chosen == null ? home : chosen).toAbsolutePath().normalize();
        folders = new NodeFolders(out);
        live = LiveMembers.ask(new Cluster(target, invocation.home()));
        inherited = Inheritance.from(live.donors());
        secrets = new SharedSecrets(live, home);
        inPlace = layout.inPlace
                || live.donors().stream()
                        .allMatch(donor -> donor.configDir().equals(NodeFolders.folder(home, donor.id())));
        if (inPlace) {
            layout.refuseInstallation();
        }
        warnings.addAll(inherited.warnings());
    }

    private static Path homeOf(Target target) {
        Path trusted = target.file(Setting.CA_FILE);
        return trusted != null && Files.exists(trusted.resolveSibling(AuthorityFolder.KEY))
                ? trusted.toAbsolutePath().resolveSibling("")
                : Path.of(Objects.requireNonNullElse(target.context(), "cluster"));
    }

    /** {@code zooCfg} is a copy of a member's, for the secrets in it. */
    Written write(List<Wanted> wanted, boolean tls, @Nullable Path zooCfg)
            throws IOException, InterruptedException, GeneralSecurityException {
        Set<Long> ids = live.ids();
        ids.addAll(folders.written());
        Set<Endpoint> taken = live.ports();
        if (inPlace) {
            taken.addAll(folders.clientPorts());
        }
        List<Draft> drafts = new ArrayList<>();
        for (Wanted one : wanted) {
            String host = checkedHost(one.host(), taken);
            long id = freeId(one.id(), ids);
            Joiner joiner =
                    Joiner.place(id, host, inherited, layout, inPlace ? NodeFolders.folder(out, id) : null, taken);
            if (tls && !joiner.tlsOnly()) {
                throw CliException.usage(
                        "--tls does not fit: a new node has the members' ports, and they take plaintext");
            }
            reveal(joiner, zooCfg);
            Map<String, String> files = files(joiner);
            drafts.add(new Draft(joiner.node(live.lines()), joiner.line(), files));
        }
        NodeFolders.Service service = layout.service(new NodeFolders(homeOf(target)).service());
        if (!inPlace) {
            drafts.forEach(draft -> service.check(draft.node()));
        }
        warnings.addAll(live.unchecked());
        Written plan = describe(drafts, false);
        if (!invocation.confirm(plan, "Write these files?")) {
            return plan;
        }
        for (Draft draft : drafts) {
            folders.write(draft.node(), draft.files(), service);
        }
        return describe(drafts, true);
    }

    private String checkedHost(String given, Set<Endpoint> taken) {
        Member alone = NewCluster.member(1, given, 1, 2);
        String host = alone.host();
        if (Lint.isLoopback(alone) != Lint.isLoopback(inherited.model().line())) {
            throw CliException.usage(host + " and the member at "
                    + inherited.model().line().host() + " could not reach each other, as one is a loopback address");
        }
        if (!inPlace && taken.stream().anyMatch(port -> port.host().equalsIgnoreCase(host))) {
            throw CliException.refused(host + " has a node already. Nothing was changed.")
                    .advise("To rebuild that host, first take its node out with: quorate member remove");
        }
        return host;
    }

    /** The id of a node that has left is not given again, since that node may yet be started. */
    private static long freeId(@Nullable Long chosen, Set<Long> ids) {
        long next = Collections.max(ids) + 1;
        long id = chosen != null
                ? chosen
                : next <= NewCluster.MAX_NODES
                        ? next
                        : LongStream.rangeClosed(1, NewCluster.MAX_NODES)
                                .filter(free -> !ids.contains(free))
                                .findFirst()
                                .orElse(next);
        if (!ids.add(id)) {
            throw CliException.refused("there is a node " + id + " already. Nothing was changed.")
                    .advise("To have an id chosen: quorate init --join HOST");
        }
        return id;
    }

    private void reveal(Joiner joiner, @Nullable Path zooCfg) throws IOException {
        List<Path> sources = zooCfg != null ? List.of(zooCfg) : new NodeFolders(homeOf(target)).zooCfgs();
        if (zooCfg != null && inherited.secrets().isEmpty()) {
            throw CliException.usage("--from is not needed: with --join it only gives secrets, and zoo.cfg has none");
        }
        for (String key : inherited.secrets()) {
            String value = secrets.value(key, sources);
            if (value == null) {
                throw CliException.refused("the members never reveal their " + key + ", and "
                                + (zooCfg == null ? "no file here has it" : zooCfg + " does not have the value of all")
                                + ". Nothing was changed.")
                        .advise("Add --from with a file that has the line, such as a copy of a member's zoo.cfg.");
            }
            joiner.settings().put(key, value);
        }
    }

    private Map<String, String> files(Joiner joiner)
            throws IOException, InterruptedException, GeneralSecurityException {
        Map<String, String> files = new TreeMap<>();
        Path config = joiner.configDir();
        joiner.settings().put("agent.tokenFile", config.resolve(Blueprint.TOKEN).toString());
        files.put(Blueprint.TOKEN, secrets.tokens());
        String sessionSecret = secrets.file(SESSION_SECRET_KEY, Blueprint.SESSION_SECRET);
        if (sessionSecret != null) {
            joiner.settings()
                    .put(
                            SESSION_SECRET_KEY,
                            config.resolve(Blueprint.SESSION_SECRET).toString());
            files.put(Blueprint.SESSION_SECRET, sessionSecret);
        }
        Set<Path> named = joiner.namedFiles();
        if (named.contains(config.resolve(Blueprint.NODE_PEM))) {
            AuthorityFolder authority = AuthorityFolder.of(target);
            String nodePem = authority
                    .authority()
                    .issue(joiner.line().id(), joiner.line().host());
            files.put(Blueprint.NODE_PEM, nodePem);
            files.put(Blueprint.CA_PEM, authority.trustedPem());
            live.checkTrust(TrustCheck.of(nodePem, authority.trustedPem()), trustingPorts(joiner));
        }
        String javaEnv = joiner.javaEnv();
        if (javaEnv != null) {
            files.put("java.env", javaEnv);
        }
        files.keySet().forEach(name -> named.remove(config.resolve(name)));
        if (!named.isEmpty()) {
            warnings.add("node " + joiner.line().id() + " does not start until you give it what the members have in "
                    + Text.list(named));
        }
        return files;
    }

    /** The ports whose callers are checked against the authority that {@code init} made. */
    private static Set<String> trustingPorts(Joiner joiner) {
        String ours = joiner.configDir().resolve(Blueprint.CA_PEM).toString();
        Map<String, String> keys = new TreeMap<>(Map.of(
                SecretsView.CLIENT, "ssl.trustStore.location", SecretsView.QUORUM, "ssl.quorum.trustStore.location"));
        keys.values().removeIf(key -> !ours.equals(joiner.settings().get(key)));
        return keys.keySet();
    }

    private Written describe(List<Draft> drafts, boolean written) {
        List<Written.Row> rows = new ArrayList<>();
        for (Draft draft : drafts) {
            Member line = draft.line().withObserver(false);
            rows.add(new Written.Row(
                    line.id(),
                    draft.node().client().toString(),
                    "joiner",
                    NodeFolders.folder(out, line.id()).toString(),
                    false,
                    line.id() + "=" + line.spec().replace(":participant", "")));
        }
        return new Written(target.context(), out.toString(), inPlace, written, rows, List.copyOf(warnings));
    }
}
