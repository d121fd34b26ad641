package io.quorate.cli.plan;

import java.net.InetAddress;
import java.net.UnknownHostException;

/** A process as other runs of the CLI can look for it. The host is empty if it has no name. */
public record LocalProcess(String host, long pid) {
    static LocalProcess of(ProcessHandle process) {
        return new LocalProcess(thisHost(), process.pid());
    }

    /** True only if it was on this machine and has ended. */
    boolean knownGone() {
        return here() && ProcessHandle.of(pid).isEmpty();
    }

    private boolean here() {
        return !host.isEmpty() && host.equals(thisHost());
    }

    private static String thisHost() {
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            // A name that does not resolve still identifies the machine, and leads the message.
            String message = String.valueOf(e.getMessage());
            return message.contains(":") ? message.substring(0, message.indexOf(':')) : "";
        }
    }

    @Override
    public String toString() {
        return "process " + pid + (host.isEmpty() ? "" : " on " + host);
    }
}
