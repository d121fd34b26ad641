package io.quorate.cli;

import io.quorate.cli.output.CliException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Rewrites zkCli's command names and flags into ours. */
public final class ZkCliSpellings {
    private static final Map<String, String> COMMANDS = Map.ofEntries(
            Map.entry("ls2", "ls --stat"),
            Map.entry("deleteall", "delete --recursive"),
            Map.entry("rmr", "delete --recursive"),
            Map.entry("getAcl", "acl get"),
            Map.entry("setAcl", "acl set"),
            Map.entry("whoami", "acl whoami"),
            Map.entry("listquota", "quota get"),
            Map.entry("setquota", "quota set"),
            Map.entry("delquota", "quota delete"),
            Map.entry("getAllChildrenNumber", "ls --recursive --count"),
            Map.entry("getEphemerals", "find --mine"),
            Map.entry("addWatch", "watch --background --recursive"),
            Map.entry("removewatches", "watch --remove"));

    private static final Set<String> WITH_DASH_S = Set.of("ls", "get", "set", "create", "acl");

    private ZkCliSpellings() {}

    public static Set<String> commands() {
        return COMMANDS.keySet();
    }

    /** Tells zkCli's flag {@code -s} from ours: no connect string starts this way, and every path of zkCli's does. */
    public static boolean cannotBeServer(String wordAfter) {
        return wordAfter.matches("(?s)[-/.].*");
    }

    /** Takes and returns a command's name followed by its arguments. */
    public static List<String> translate(List<String> words) {
        String name = words.get(0);
        if (name.equals("reconfig")) {
            throw CliException.usage("reconfig is spelt 'member' here, and checks that the quorum survives")
                    .advise("See: quorate member --help");
        }
        List<String> ours =
                new ArrayList<>(List.of(COMMANDS.getOrDefault(name, name).split(" ", -1)));
        for (int i = 1; i < words.size(); i++) {
            String word = words.get(i);
            String next = i + 1 < words.size() ? words.get(i + 1) : "-";
            if (word.equals("--")) {
                ours.addAll(words.subList(i, words.size()));
                break;
            } else if (word.equals("-s") && WITH_DASH_S.contains(ours.get(0)) && cannotBeServer(next)) {
                ours.add(name.equals("create") ? "--sequential" : "--stat");
            } else if (name.equals("create") && word.matches("-es|-se")) {
                ours.addAll(List.of("--ephemeral", "--sequential"));
            } else if (name.equals("addWatch") && word.equals("-m") && next.matches("PERSISTENT(_RECURSIVE)?")) {
                ours.removeIf(flag -> flag.equals("--recursive") && next.equals("PERSISTENT"));
                i++;
            } else if (name.equals("deleteall") && word.equals("-b") && next.matches("[0-9]+")) {
                i++;
            } else if (!(name.equals("removewatches") && word.matches("-[al]"))) {
                ours.add(word);
            }
        }
        return ours;
    }
}
