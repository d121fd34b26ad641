package io.quorate.cli.playbook;

import io.quorate.cli.Commands;
import io.quorate.cli.Parser;
import io.quorate.cli.ZkCliSpellings;
import io.quorate.cli.output.CliException;
import io.quorate.cli.znode.ZnodePaths;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Which commands a playbook may run. */
final class CommandRules {
    private static final Pattern READ_ONLY = Pattern.compile(
            "(status|can-stop|probe|doctor|timeline|diag|consistency"
                    + "|member list|config check|inspect (?!repair)\\S+|ls|get|stat|tree|find|grep|du|sync|acl get"
                    + "|quota (list|get))( .*)?",
            Pattern.DOTALL);

    /** These never end, run other commands unchecked, or act on another cluster than the run's. */
    private static final Set<String> NOT_STEPS =
            Set.of("shell", "playbook", "demo", "server", "top", "local", "context", "help", "recover");

    private static final String PAST_THE_GATE = "--accept-downtime";
    private static final String LOCKS = "/zookeeper/quorate";

    private CommandRules() {}

    static boolean readOnly(List<String> arguments) {
        // With no directory to restore to, restore only checks the archive.
        boolean checksBackup = arguments.size() == 2 && arguments.get(0).equals("restore");
        return checksBackup || READ_ONLY.matcher(String.join(" ", arguments)).matches();
    }

    /** Throws unless the arguments are a well-formed command that a playbook may run. */
    static void check(List<String> arguments, boolean asCondition) {
        String name = arguments.isEmpty() ? "" : arguments.get(0);
        if (name.equals("quorate") || name.startsWith("-") || name.isEmpty()) {
            throw CliException.usage("begin with the command's own name, such as status");
        }
        if (NOT_STEPS.contains(name)) {
            throw CliException.usage("'" + name + "' cannot be a step of a playbook");
        }
        if (ZkCliSpellings.commands().contains(name) && !Commands.names().contains(name)) {
            throw CliException.usage("write '" + String.join(" ", ZkCliSpellings.translate(List.of(name))) + "'");
        }
        for (String argument : arguments) {
            if (PAST_THE_GATE.equals(argument.split("=", 2)[0])) {
                throw CliException.usage(argument + " would bypass the quorum gate, which no playbook may do");
            }
            if (!readOnly(arguments) && ZnodePaths.within(LOCKS, ZnodePaths.resolve(ZnodePaths.ROOT, argument))) {
                throw CliException.usage(LOCKS + " holds the quorum gate's lock, which no playbook may change");
            }
        }
        if (Parser.parse(arguments).options().namesCluster()) {
            throw CliException.usage("a step cannot name a cluster; the run has one for all steps");
        }
        if (asCondition && arguments.stream().anyMatch(argument -> argument.matches("-w|--watch|-f|--follow"))) {
            throw CliException.usage("a condition must end by itself; 'wait' does the repeating");
        }
        if (asCondition && !readOnly(arguments)) {
            throw CliException.usage("a condition may only look, and '" + name + "' is not known to change nothing");
        }
    }
}
