package io.quorate.cli.member;

import io.quorate.cli.output.CliException;
import io.quorate.membership.Member;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Arguments of the form {@code ID=SPEC}, where SPEC is the value of a server line. */
final class Specs {
    static final String HELP =
            "SPEC is the value of a zoo.cfg server line. Quote it, for the ';'. With TLS only, it has no client port.";

    private static final Pattern ASSIGNMENT = Pattern.compile("(?:server\\.)?([0-9]{1,18})\\s*=(.*)");

    private Specs() {}

    static Member parse(String argument) {
        Matcher parts = ASSIGNMENT.matcher(argument.strip());
        if (!parts.matches()) {
            throw CliException.usage("'" + argument + "' is not ID=SPEC").advise("For example: '4=zk4:2888:3888;2181'");
        }
        return Member.parse(Long.parseLong(parts.group(1)), parts.group(2));
    }

    static List<Member> parse(List<String> arguments) {
        List<Member> members = new ArrayList<>();
        for (String argument : arguments) {
            Member member = parse(argument);
            if (members.stream().anyMatch(earlier -> earlier.id() == member.id())) {
                throw CliException.usage("node " + member.id() + " is given twice");
            }
            members.add(member);
        }
        return members;
    }

    static List<Member> voters(List<String> arguments) {
        List<Member> members = parse(arguments);
        for (Member member : members) {
            if (member.observer()) {
                throw CliException.usage("node " + member.id() + " is described as an observer")
                        .advise("Leave out ':observer' to add a voter, or use: quorate observer add");
            }
        }
        return members;
    }

    static List<Member> observers(List<String> arguments) {
        for (String argument : arguments) {
            if (argument.toLowerCase(Locale.ROOT).matches(".*:\\s*participant\\s*(;.*)?")) {
                throw CliException.usage("'" + argument + "' describes a voter")
                        .advise("Leave out ':participant' to add an observer, or use: quorate member add");
            }
        }
        return parse(arguments).stream()
                .map(member -> member.withObserver(true))
                .toList();
    }
}
