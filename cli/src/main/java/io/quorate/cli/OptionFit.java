package io.quorate.cli;

import io.quorate.cli.context.Setting;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;

/** Refuses an option that would have no effect on the command line that it is in. */
final class OptionFit {
    /** Stands for every option that names a cluster or a means of reaching one. */
    static final String CLUSTER = "CLUSTER";

    /**
     * {@code COMMAND: OPTIONS needs|excludes CONDITIONS}, or {@code COMMAND: OPTIONS never}. One of the conditions is
     * enough. Each is an option or an operand's label, and may have a value after {@code =}. A rule for a group holds for
     * all of its commands. One that ends in {@code unless OPTION} does not hold if that option is given.
     */
    private static final String RULES = """
            demo: CLUSTER never
            local: CLUSTER never
            init: --server --context needs --join
            init: --token-file --ca-file --key-store --key-store-password-file needs --join --from
            init: --digest-file --jaas-file --admin-port --connect-timeout needs --join --from
            config check: CLUSTER excludes PATH
            context set: --context never
            context list: CLUSTER never
            context use: CLUSTER never
            context delete: CLUSTER never
            context show: CLUSTER excludes NAME
            status: --interval needs --watch
            restart: --stops-within needs --exec
            upgrade: --no-backup excludes --backup
            migrate: --no-backup excludes --backup
            migrate: --config excludes --to=apache
            migrate: --accept-session-loss needs --to=apache
            cert issue: --server --token-file --tls --key-store --key-store-password-file never
            cert issue: --digest-file --jaas-file --admin-port --connect-timeout never
            doctor: CLUSTER excludes --from
            timeline: CLUSTER excludes --from
            bundle: CLUSTER excludes --from
            diag fsync: CLUSTER excludes --from
            diag gc: CLUSTER excludes --from FILE
            diag gc: --from --since excludes FILE
            inspect log: CLUSTER never
            inspect log: --top needs --stats
            inspect log: --max-data excludes --stats
            inspect log: --from --to excludes --zxid
            inspect snapshot: CLUSTER never
            inspect snapshot: --max-data needs --contents
            inspect tree: CLUSTER never
            inspect history: CLUSTER never
            inspect du: CLUSTER never
            inspect sessions: CLUSTER never
            inspect diff: CLUSTER never
            inspect verify: CLUSTER never
            inspect repair: --cut excludes --undo
            backup: --log-dir needs --from
            backup: --history excludes --follow
            backup: --s3-endpoint needs --follow
            backup: --node excludes --from
            backup: CLUSTER excludes --from unless --follow
            restore: CLUSTER never
            undelete: --log-dir --identity-file --s3-endpoint needs --from
            ls: --long --stat --watch excludes --count
            get: --raw --hex excludes --json
            find: --long excludes --count
            find: --owner excludes --mine
            watch: --count excludes --background --remove
            watch: --background excludes --remove
            acl set: --stat excludes --recursive
            playbook list: CLUSTER never
            playbook list: --names excludes --json
            playbook check: CLUSTER never
            completion: CLUSTER never
            help: CLUSTER never
            """;

    /** These make a cluster, and one who gives them such an option expects it to shape that. */
    private static final List<String> MAKERS = List.of("demo", "local", "init");

    /** When a rule's options have an effect. */
    enum Kind {
        NEEDS,
        EXCLUDES,
        NEVER
    }

    record Rule(
            String command,
            List<String> options,
            Kind kind,
            List<String> conditions,
            @Nullable String unless) {
        static Rule parse(String line) {
            String[] halves = line.split(": ", 2);
            String[] clauses = halves[1].split(" unless ", 2);
            List<String> words = List.of(clauses[0].split(" ", -1));
            int at = 0;
            while (!words.get(at).matches("needs|excludes|never")) {
                at++;
            }
            List<String> options = new ArrayList<>(words.subList(0, at));
            if (options.remove(CLUSTER)) {
                options.addAll(clusterOptions());
            }
            Kind kind = Kind.valueOf(words.get(at).toUpperCase(Locale.ROOT));
            return new Rule(
                    halves[0],
                    options,
                    kind,
                    words.subList(at + 1, words.size()),
                    clauses.length == 1 ? null : clauses[1]);
        }
    }

    private final ParseResult outermost;
    private final List<ParseResult> levels = new ArrayList<>();
    private final String command;

    OptionFit(ParseResult outermost) {
        this.outermost = outermost;
        List<String> names = new ArrayList<>();
        for (ParseResult level = outermost.subcommand(); level != null; level = level.subcommand()) {
            levels.add(level);
            names.add(level.commandSpec().name());
        }
        command = String.join(" ", names);
    }

    static List<Rule> rules() {
        return RULES.lines().map(Rule::parse).toList();
    }

    static List<String> clusterOptions() {
        List<String> options = new ArrayList<>(List.of("--context"));
        for (Setting setting : Setting.values()) {
            options.add("--" + setting.key());
        }
        return options;
    }

    /**
     * Throws on a misfit. A wrapper puts its cluster before every command alike, so there such options are let pass.
     *
     * @return what to say of those; null if there are none
     */
    @Nullable
    String check() {
        List<String> passed = new ArrayList<>();
        for (String line : RULES.split("\n", -1)) {
            int colon = line.indexOf(':');
            if (colon < 0 || !(command + " ").startsWith(line.substring(0, colon) + " ")) {
                continue;
            }
            Rule rule = Rule.parse(line);
            String misfit = misfit(rule);
            for (String option : misfit == null ? List.<String>of() : rule.options()) {
                boolean wrapped = outermost.hasMatchedOption(option);
                if (typed(option) != null || (wrapped && MAKERS.contains(rule.command()))) {
                    throw CliException.usage(option + " has no effect on " + command + misfit)
                            .advise("Leave it out" + hint(option) + ". See: quorate " + command + " --help");
                }
                if (wrapped) {
                    passed.add(option);
                }
            }
        }
        return passed.isEmpty() ? null : "not used, as this command asks no cluster: " + Text.list(passed);
    }

    private String hint(String option) {
        return option.equals("--tls")
                        && MAKERS.contains(levels.get(0).commandSpec().name())
                ? ", or make a cluster with TLS on this host: quorate init --tls --in-place localhost,localhost,localhost"
                : "";
    }

    /** The end of a sentence on why the rule's options would have no effect; null if they would have one. */
    private @Nullable String misfit(Rule rule) {
        if (rule.unless() != null && holds(rule.unless())) {
            return null;
        }
        String met = null;
        for (String condition : rule.conditions()) {
            met = met == null && holds(condition) ? condition : met;
        }
        return switch (rule.kind()) {
            case NEVER -> "";
            case EXCLUDES -> met == null ? null : " with " + met;
            case NEEDS -> met != null ? null : " without " + String.join(" or ", rule.conditions());
        };
    }

    private boolean holds(String condition) {
        String[] parts = condition.split("=", 2);
        ArgSpec argument = typed(parts[0]);
        if (argument == null || parts.length == 1) {
            return argument != null || outermost.hasMatchedOption(parts[0]);
        }
        return parts[1].equalsIgnoreCase(argument.stringValues().get(0));
    }

    /** The option or operand, if it was typed after the command's first word. */
    private @Nullable ArgSpec typed(String name) {
        for (ParseResult level : levels) {
            ArgSpec argument = find(level.commandSpec(), name);
            if (argument != null && level.matchedArgs().contains(argument)) {
                return argument;
            }
        }
        return null;
    }

    static @Nullable ArgSpec find(CommandSpec command, String name) {
        for (ArgSpec operand : command.positionalParameters()) {
            if (name.equals(operand.paramLabel())) {
                return operand;
            }
        }
        return command.optionsMap().get(name);
    }
}
