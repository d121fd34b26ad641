package io.quorate.cli.kube;

import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.operation.Pod;
import io.quorate.cli.output.CliException;
import io.quorate.membership.Endpoint;
import io.quorate.membership.Member;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Which member is which pod of a StatefulSet, by the hosts in the server lines. It does no I/O. */
record Roster(Workload workload, ClusterView view) {

    /** The name that a member's pod has or would have; null if its host is no pod of this StatefulSet. */
    @Nullable
    String podName(long id) {
        String label = view.host(id).split("\\.", 2)[0];
        return label.matches(Pattern.quote(workload.name()) + "-[0-9]{1,9}") ? label : null;
    }

    /** The members' pods, by id. */
    Map<Long, Pod> among(List<Pod> pods) {
        Map<Long, Pod> found = new TreeMap<>();
        for (long id : view.membership().members().keySet()) {
            String name = podName(id);
            pods.stream().filter(pod -> pod.name().equals(name)).forEach(pod -> found.put(id, pod));
        }
        return found;
    }

    /** Null if the member runs elsewhere. */
    @Nullable
    Integer index(long id) {
        String name = podName(id);
        return name == null ? null : workload.index(name);
    }

    /**
     * The server lines of a StatefulSet of this size, whose first pods vote. A new line is an existing one with another
     * pod's name.
     */
    List<Member> wanted(int voters, int observers) {
        Map<Long, Member> present = view.membership().members();
        Member model = present.values().iterator().next();
        long firstId = firstId();
        String modelName = workload.podName((int) (model.id() - firstId));
        List<Member> members = new ArrayList<>();
        for (int index = 0; index < voters + observers; index++) {
            long id = firstId + index;
            Member member = present.get(id);
            if (member == null) {
                member = Member.parse(id, respelt(model, modelName, workload.podName(index)));
            }
            members.add(member.withObserver(index >= voters));
        }
        return members;
    }

    private static String respelt(Member model, String modelName, String name) {
        Endpoint peer = model.quorum().get(0);
        if (peer.wildcard()) {
            throw CliException.usage("the server line of node " + model.id() + " names no host: " + model.spec());
        }
        return model.spec().replaceAll("(?<=^|[;|])" + Pattern.quote(modelName) + "(?=[.:])", name);
    }

    /** The id of the first pod. */
    private long firstId() {
        Long first = null;
        for (long id : view.membership().members().keySet()) {
            Integer index = index(id);
            if (index == null || (first != null && first != id - index)) {
                throw CliException.usage("the members are not the pods of " + workload.name()
                                + " with ids in the same order: node " + id + " is at " + view.host(id))
                        .advise("Change them with: quorate member");
            }
            first = id - index;
        }
        return first == null ? 1 : first;
    }
}
