package io.quorate.acceptance.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What Linux says about a process. */
public final class ProcFs {
    private ProcFs() {}

    public static long residentBytes(long pid) throws IOException {
        return 1024 * Long.parseLong(field(status(pid), "VmRSS").replace(" kB", ""));
    }

    /** Whether all threads have ended, so that only the parent's wait is missing. */
    static boolean isZombie(long pid) {
        try {
            List<String> status = status(pid);
            return field(status, "State").startsWith("Z")
                    && field(status, "Threads").equals("1");
        } catch (IOException goneOrNotLinux) {
            return false;
        }
    }

    private static List<String> status(long pid) throws IOException {
        return Files.readAllLines(Path.of("/proc/" + pid + "/status"));
    }

    private static String field(List<String> status, String name) throws IOException {
        return status.stream()
                .filter(line -> line.startsWith(name + ":"))
                .map(line -> line.substring(name.length() + 1).strip())
                .findFirst()
                .orElseThrow(() -> new IOException("no " + name + " in " + status));
    }
}
