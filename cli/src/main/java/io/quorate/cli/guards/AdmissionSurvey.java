package io.quorate.cli.guards;

import io.quorate.agent.api.Barrier;
import io.quorate.agent.api.NodeView;
import io.quorate.cli.cluster.Admissions;
import io.quorate.cli.cluster.Asked;
import io.quorate.cli.cluster.Cluster;
import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.context.Setting;
import io.quorate.cli.context.Target;
import io.quorate.cli.guards.Guards.Answer;
import io.quorate.membership.Endpoint;
import io.quorate.membership.Member;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Completes what nodes tell of whom they admit, by trying those that do not tell, such as Apache's. */
public final class AdmissionSurvey {
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final Map<Barrier, Guard> TRIED = Map.of(
            Barrier.TLS, Guard.CLIENT_TLS,
            Barrier.CERTIFICATE, Guard.CLIENT_CERTIFICATE,
            Barrier.AUTHENTICATION, Guard.AUTHENTICATION);

    private AdmissionSurvey() {}

    /** Each trial leaves a line in Apache's log, so none is made where nothing suggests that anyone is kept out. */
    public static Admissions of(Cluster cluster, ClusterView view) throws InterruptedException {
        Admissions admissions = Admissions.of(view);
        Target target = cluster.target();
        boolean credentials =
                target.tls() || target.get(Setting.JAAS_FILE) != null || target.get(Setting.DIGEST_FILE) != null;
        if (admissions.barriers().size() < 2 || !(credentials || admissions.guarded())) {
            return admissions;
        }
        Map<Long, Asked<Guards>> trials = new HashMap<>();
        for (long id : admissions.reticent()) {
            Endpoint address = clientAddress(view, id);
            Member line = view.membership().member(id);
            if (address != null) {
                trials.put(
                        id, new Asked<>("node " + id, PATIENCE, () -> GuardTrials.atTheDoor(cluster, address, line)));
            }
        }
        for (Map.Entry<Long, Asked<Guards>> trial : trials.entrySet()) {
            // What stays unknown is named by the result itself.
            Guards found = trial.getValue().await(new ArrayList<>());
            admissions = found == null ? admissions : admissions.with(trial.getKey(), barriers(found));
        }
        return admissions;
    }

    /** A learner on a host of its own almost always has the leader's client port. */
    private static @Nullable Endpoint clientAddress(ClusterView view, long id) {
        for (NodeReport node :
                Stream.concat(view.nodes().stream(), view.guests().stream()).toList()) {
            if (node.id() == id) {
                return node.serving() ? node.clientAddress() : null;
            }
        }
        NodeView.Learner learner = Objects.requireNonNull(view.learner(id));
        Endpoint leader = view.leader() == null ? null : view.leader().clientAddress();
        boolean sharesHost = view.learners().stream()
                .anyMatch(other -> other.id() != id && other.address().equals(learner.address()));
        Endpoint guess = leader == null ? null : new Endpoint(learner.address(), leader.port());
        return guess == null || sharesHost || guess.loopback() ? null : guess;
    }

    private static Map<Barrier, Boolean> barriers(Guards found) {
        Map<Barrier, Boolean> up = new EnumMap<>(Barrier.class);
        TRIED.forEach((barrier, guard) -> {
            if (List.of(Answer.ENFORCED, Answer.NOT_ENFORCED).contains(found.answer(guard))) {
                up.put(barrier, found.answer(guard) == Answer.ENFORCED);
            }
        });
        if (!up.getOrDefault(Barrier.TLS, true)) {
            // Its plaintext callers show none, unless x509 is enforced, which no trial tells from SASL.
            up.remove(Barrier.CERTIFICATE);
        } else if (up.getOrDefault(Barrier.CERTIFICATE, false)) {
            up.put(Barrier.AUTHENTICATION, true);
        }
        return up;
    }
}
