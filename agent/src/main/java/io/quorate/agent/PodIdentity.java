package io.quorate.agent;

import io.quorate.config.ConfigException;
import io.quorate.config.MyId;
import io.quorate.membership.Member;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Keeps a pod of a StatefulSet from voting under another pod's id. No rule leads from an ordinal to an id, since charts
 * add 0, 1 or anything else. So the proof is in the server lines: that of the id names another pod of the same set, or
 * the pod is listed under another id.
 */
final class PodIdentity {
    private static final Pattern POD = Pattern.compile("([^.]+)-([0-9]+)(\\..+?)\\.?");

    private PodIdentity() {}

    /** Throws if the line that myid has chosen cannot be that of {@code pod}, which is a full name. */
    static void require(String pod, Member chosen, Collection<Member> members, Path dataDir) {
        boolean listedAsAnother =
                !names(chosen.host(), pod) && members.stream().anyMatch(member -> names(member.host(), pod));
        if (listedAsAnother || areSiblings(pod, chosen.host())) {
            throw new ConfigException(dataDir.resolve(MyId.FILE_NAME) + ": it says " + chosen.id() + ", but server."
                    + chosen.id() + " is " + chosen.host() + ", and this pod is " + pod + ". If the volume is that"
                    + " pod's, give it back. If it holds no data yet, delete the file and correct ZOO_MY_ID");
        }
    }

    /** Whether the host is the pod's full name, or its beginning with at least the Service. */
    private static boolean names(String host, String pod) {
        String name = host.toLowerCase(Locale.ROOT).replaceFirst("\\.$", "");
        return name.contains(".") && (pod.toLowerCase(Locale.ROOT) + ".").startsWith(name + ".");
    }

    /** A name with no domain may be that of a Service, whose number need not be the ordinal of its pod. */
    static boolean areSiblings(String pod, String host) {
        Matcher own = POD.matcher(pod.toLowerCase(Locale.ROOT));
        Matcher listed = POD.matcher(host.toLowerCase(Locale.ROOT));
        return own.matches()
                && listed.matches()
                && own.group(1).equals(listed.group(1))
                && !own.group(2).equals(listed.group(2))
                && (own.group(3) + ".").startsWith(listed.group(3) + ".");
    }
}
