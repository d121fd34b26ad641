package io.quorate.cli.kube;

import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.operation.Change;
import io.quorate.cli.operation.OperationState;
import io.quorate.cli.operation.Reconfigurations;
import io.quorate.cli.operation.Scaling;
import io.quorate.cli.operation.Task;
import io.quorate.cli.output.CliException;
import io.quorate.membership.Member;
import io.quorate.membership.Membership;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The way to another number of voters and observers: pods are added, the members change, and pods are removed. It does no
 * I/O.
 *
 * @param wanted the members at the end, in the order of their pods
 */
public record Resize(Workload workload, ClusterView view, List<Member> wanted) {

    /** A number that is not given stays as it is. With neither, the voters follow the replicas. */
    public static Resize of(
            Workload workload, ClusterView view, @Nullable Integer voters, @Nullable Integer observers) {
        Membership present = view.membership();
        int presentVoters = present.voters().size();
        int observing = observers != null ? observers : present.members().size() - presentVoters;
        int voting = voters != null ? voters : observers != null ? presentVoters : workload.replicas() - observing;
        if (voting < 1) {
            throw CliException.usage("that would leave no voter").advise("Give --voters and --observers.");
        }
        return new Resize(workload, view, new Roster(workload, view).wanted(voting, observing));
    }

    public int replicas() {
        return wanted.size();
    }

    /** The pods that are to become members. */
    Set<String> joiners() {
        Set<String> names = new TreeSet<>();
        for (int index = 0; index < replicas(); index++) {
            if (view.find(wanted.get(index).id()) == null) {
                names.add(workload.podName(index));
            }
        }
        return names;
    }

    public OperationState whole(String id, Duration timeout) {
        OperationState members = Reconfigurations.start(id, view, Scaling.changes(view, wanted), timeout);
        List<Task> tasks = new ArrayList<>(members.todo());
        if (!joiners().isEmpty() || replicas() > workload.replicas()) {
            tasks.add(0, new Task.Call(Task.Service.ADD_PODS));
        }
        if (replicas() < workload.replicas()) {
            tasks.add(new Task.Call(Task.Service.REMOVE_PODS));
        }
        return OperationState.start(members.operation(), tasks);
    }

    /** A promotion may have to come before a removal, so only the nodes that are new are left for later. */
    OperationState leavingOnly(String id, Duration timeout) {
        List<Change> changes = Scaling.changes(view, wanted).stream()
                .filter(change -> change.joining().stream().allMatch(member -> view.find(member.id()) != null))
                .toList();
        return Reconfigurations.start(id, view, changes, timeout);
    }
}
