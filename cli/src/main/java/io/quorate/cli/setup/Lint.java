package io.quorate.cli.setup;

import io.quorate.cli.output.Text;
import io.quorate.membership.Member;
import io.quorate.membership.Membership;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is wrong with configurations that parse: each alone, and all together. */
final class Lint {
    /** Keys on which members must agree in order to talk to each other, with their defaults. */
    private static final Map<String, String> MUST_AGREE =
            Map.of("sslQuorum", "false", "reconfigEnabled", "false", "extendedTypesEnabled", "false");

    private static final Map<String, String> SHOULD_AGREE = Map.of(
            "tickTime",
            "3000",
            "initLimit",
            "",
            "syncLimit",
            "",
            "quorum.auth.enableSasl",
            "false",
            "skipACL",
            "no",
            "jute.maxbuffer",
            "1048575",
            "digest.enabled",
            "true",
            "localSessionsEnabled",
            "false",
            "enforceQuota",
            "false");

    private final List<Problem> problems = new ArrayList<>();

    private Lint() {}

    static List<Problem> check(List<Subject> subjects) {
        Lint lint = new Lint();
        subjects.forEach(lint::checkSettings);
        subjects.forEach(lint::checkAddresses);
        List<Subject> listing =
                subjects.stream().filter(subject -> subject.members() != null).toList();
        lint.checkIds(listing);
        lint.checkMemberLists(listing);
        for (String key : new TreeSet<>(MUST_AGREE.keySet())) {
            lint.checkAgreement(subjects, key, MUST_AGREE.getOrDefault(key, ""), Problem::error);
        }
        for (String key : new TreeSet<>(SHOULD_AGREE.keySet())) {
            lint.checkAgreement(subjects, key, SHOULD_AGREE.getOrDefault(key, ""), Problem::warning);
        }
        listing.stream()
                .flatMap(subject -> QuorumLint.remarks(members(subject)).stream())
                .distinct()
                .forEach(remark -> lint.problems.add(Problem.warning(remark)));
        return lint.problems;
    }

    static @Nullable String aboutVoters(int voters) {
        if (voters == 0 || voters % 2 == 1) {
            return null;
        }
        return voters + " voters survive no more failures than " + (voters - 1) + "; use an odd number";
    }

    private void checkSettings(Subject subject) {
        Stream.concat(
                        SettingsLint.remarks(subject).stream(),
                        subject.whole()
                                ? QuorumLint.strays(members(subject), subject.settings()).stream()
                                : Stream.empty())
                .forEach(remark -> problems.add(Problem.warning(subject.name() + ": " + remark)));
    }

    private void checkAddresses(Subject subject) {
        List<Member> members = List.copyOf(members(subject).members().values());
        boolean spread = members.stream().anyMatch(member -> !isLoopback(member) && !isWildcard(member));
        boolean several = members.stream().filter(Lint::isWildcard).count() > 1;
        for (Member member : members) {
            String key = "server." + member.id();
            boolean own = subject.id() == null ? !several : subject.id() == member.id();
            if (isWildcard(member) && own) {
                warn(
                        subject,
                        key,
                        "a wildcard host only works in this node's own file, and not with reconfig."
                                + " Use its real name with quorumListenOnAllIPs=true");
            } else if (isWildcard(member)) {
                problems.add(
                        Problem.error(subject.name() + ": " + key + ": a wildcard does not say where that peer is"));
            } else if (spread && isLoopback(member)) {
                warn(subject, key, "members on other hosts cannot reach " + member.host());
            }
        }
    }

    private void checkIds(List<Subject> subjects) {
        List<Subject> identified =
                subjects.stream().filter(subject -> subject.id() != null).toList();
        group(identified, subject -> String.valueOf(subject.id())).forEach((id, names) -> {
            if (names.size() > 1) {
                problems.add(Problem.error("myid: " + id + " is the id of " + Text.list(names)));
            }
        });
    }

    private void checkMemberLists(List<Subject> subjects) {
        TreeSet<Long> ids = new TreeSet<>();
        subjects.forEach(subject -> ids.addAll(members(subject).members().keySet()));
        for (long id : ids) {
            // A node may call itself 0.0.0.0, and a joiner lists itself as an observer before the others do.
            boolean joiner = subjects.stream()
                    .allMatch(subject -> members(subject).member(id) == null
                            || (Objects.equals(subject.id(), id)
                                    && !members(subject).isVoter(id)));
            Predicate<Subject> ownWildcard = subject -> {
                Member member = members(subject).member(id);
                return member != null && isWildcard(member);
            };
            report(
                    "server." + id,
                    group(subjects.stream().filter(ownWildcard.negate()).toList(), subject -> line(subject, id)),
                    joiner ? Problem::warning : Problem::error);
        }
        report(
                "group and weight",
                group(
                        subjects,
                        subject -> members(subject).lines().stream()
                                .filter(line -> !line.startsWith("server."))
                                .collect(Collectors.joining(" "))),
                Problem::error);
    }

    /** Without the client address, which a node may have in its own line only. */
    private static String line(Subject subject, long id) {
        Member member = members(subject).member(id);
        return member == null ? "" : member.spec().split(";", 2)[0].toLowerCase(Locale.ROOT);
    }

    private void checkAgreement(List<Subject> subjects, String key, String fallback, Function<String, Problem> kind) {
        List<Subject> telling = subjects.stream()
                .filter(subject -> subject.whole() || subject.settings().containsKey(key))
                .toList();
        report(
                key,
                group(
                        telling,
                        subject ->
                                subject.settings().getOrDefault(key, fallback).toLowerCase(Locale.ROOT)),
                kind);
    }

    private void report(String key, Map<String, List<String>> namesByValue, Function<String, Problem> kind) {
        if (namesByValue.size() > 1) {
            problems.add(kind.apply(key + " differs: "
                    + namesByValue.entrySet().stream()
                            .map(value -> (value.getKey().isEmpty() ? "absent" : value.getKey()) + " in "
                                    + Text.list(value.getValue()))
                            .collect(Collectors.joining("; "))));
        }
    }

    private static Map<String, List<String>> group(List<Subject> subjects, Function<Subject, String> value) {
        return subjects.stream()
                .collect(Collectors.groupingBy(
                        value, LinkedHashMap::new, Collectors.mapping(Subject::name, Collectors.toList())));
    }

    private void warn(Subject subject, String key, String remark) {
        problems.add(Problem.warning(subject.name() + ": " + key + ": " + remark));
    }

    private static Membership members(Subject subject) {
        return subject.members() == null ? Membership.NONE : subject.members();
    }

    private static boolean isWildcard(Member member) {
        return member.quorum().get(0).wildcard();
    }

    static boolean isLoopback(Member member) {
        return member.quorum().get(0).loopback();
    }
}
