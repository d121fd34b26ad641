package io.quorate.zab.master;

import io.quorate.replica.ReplicaSettings;
import io.quorate.zab.role.Term;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The learners that cannot check keyed session passwords, and are offered no epoch while clients hold any. */
public final class WaitingRoom {
    private static final Logger LOG = LoggerFactory.getLogger(WaitingRoom.class);

    private final Term term;
    private final long momentMillis;
    private final Map<LearnerLink, Long> arrivals = new LinkedHashMap<>();

    public WaitingRoom(ReplicaSettings settings, Term term) {
        this.term = term;
        momentMillis = Math.min(settings.tickMillis(), settings.syncMillis() / 4);
    }

    public void add(LearnerLink learner) {
        LOG.info("Node {} cannot check keyed session passwords, so it waits until clients have Apache's", learner.id());
        arrivals.put(learner, term.now());
    }

    public boolean holds(LearnerLink learner) {
        return arrivals.containsKey(learner);
    }

    /** Whether it has waited as long as a learner may while there is no leader to change the passwords. */
    public boolean hasWaitedAMoment(LearnerLink learner) {
        return term.now() - arrivals.getOrDefault(learner, term.now()) >= momentMillis;
    }

    /** Takes out those that pass the test. The rest are excused from initLimit, since the wait is not their fault. */
    public List<LearnerLink> release(Predicate<LearnerLink> mayJoin) {
        if (arrivals.isEmpty()) {
            return List.of();
        }
        arrivals.keySet().removeIf(learner -> learner.stage() == LearnerStage.CLOSED);
        arrivals.keySet().forEach(learner -> learner.excuseUntil(term.now()));
        List<LearnerLink> released = arrivals.keySet().stream().filter(mayJoin).toList();
        released.forEach(arrivals::remove);
        return released;
    }
}
