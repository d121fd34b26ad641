package io.quorate.acceptance.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Counts the voters that are left whenever a server stops, sharing no code with the product. A voter counts if its pod is
 * not being deleted and its present process has served, so an election by itself is no loss of the quorum.
 */
final class QuorumWatch {
    private static final Pattern MODE = Pattern.compile("Mode: (\\w+)");
    private static final Pattern MEMBER = Pattern.compile("server\\.(\\d+)=\\S*:(participant|observer)");
    private static final Pattern VERSION = Pattern.compile("(?m)^version=(\\p{XDigit}+)");
    private static final int TIMEOUT_MILLIS = 2000;

    /**
     * A server that had served, and then stopped.
     *
     * @param mode as {@code srvr} gave it just before
     */
    record Departure(String pod, String mode, boolean member, int votersLeft, int voters) {
        boolean costsTheQuorum() {
            return 2 * votersLeft <= voters;
        }
    }

    private final Supplier<List<RunningPod>> pods;
    private final Set<Process> served = new HashSet<>();
    private final List<Departure> departures = new ArrayList<>();
    private Map<Integer, Boolean> votes = Map.of();
    private long version = -1;

    QuorumWatch(Supplier<List<RunningPod>> pods) {
        this.pods = pods;
    }

    synchronized void look() {
        for (RunningPod pod : pods.get()) {
            Process process = pod.process();
            if (process != null && !mode(pod).isEmpty()) {
                served.add(process);
                learnMembers(ask(pod, "conf"));
            }
        }
    }

    private void learnMembers(String conf) {
        Matcher found = VERSION.matcher(conf);
        if (found.find() && Long.parseLong(found.group(1), 16) > version) {
            version = Long.parseLong(found.group(1), 16);
            Map<Integer, Boolean> members = new TreeMap<>();
            MEMBER.matcher(conf)
                    .results()
                    .forEach(line -> members.put(
                            Integer.valueOf(line.group(1)), line.group(2).equals("participant")));
            votes = members;
        }
    }

    synchronized void stopping(RunningPod pod) {
        look();
        if (!served.remove(pod.lastProcess())) {
            return;
        }
        long left = pods.get().stream()
                .filter(other -> other != pod && !other.terminating() && served.contains(other.process()))
                .filter(other -> votes.getOrDefault(id(other), false))
                .count();
        departures.add(new Departure(pod.name, mode(pod), votes.containsKey(id(pod)), (int) left, voters().size()));
    }

    synchronized List<Integer> voters() {
        return votes.keySet().stream().filter(votes::get).toList();
    }

    synchronized List<Integer> members() {
        return List.copyOf(votes.keySet());
    }

    /** Those since the last call. */
    synchronized List<Departure> takeDepartures() {
        List<Departure> taken = List.copyOf(departures);
        departures.clear();
        return taken;
    }

    private static int id(RunningPod pod) {
        return Integer.parseInt(pod.name.substring(pod.name.lastIndexOf('-') + 1)) + 1;
    }

    /** Empty unless it serves. */
    static String mode(RunningPod pod) {
        Matcher found = MODE.matcher(ask(pod, "srvr"));
        return found.find() ? found.group(1) : "";
    }

    static String ask(RunningPod pod, String word) {
        try (Socket socket = new Socket()) {
            socket.connect(new InetSocketAddress(pod.address(), 2181), TIMEOUT_MILLIS);
            socket.setSoTimeout(TIMEOUT_MILLIS);
            socket.getOutputStream().write(word.getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        } catch (IOException down) {
            return "";
        }
    }
}
