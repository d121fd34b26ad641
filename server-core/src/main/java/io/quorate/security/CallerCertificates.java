package io.quorate.security;

import java.security.cert.X509Certificate;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.security.auth.x500.X500Principal;

/** Who has called with a certificate of which authority, so that none is dropped while in use. Any thread may call. */
public final class CallerCertificates {
    /** Of the callers that are no longer connected, the latest are remembered. */
    private static final int MAX_GONE = 1024;

    public record Caller(String subject, String issuer, long notAfterMillis, int connections) {}

    private record Names(X500Principal subject, X500Principal issuer, long notAfterMillis) {
        Caller with(int connections) {
            return new Caller(subject.getName(), issuer.getName(), notAfterMillis, connections);
        }
    }

    private final Map<Names, Integer> connected = new HashMap<>();
    private final Map<Names, Integer> gone = new LinkedHashMap<>();

    /** Returns what to run when the connection has closed. */
    public synchronized Runnable connected(X509Certificate certificate) {
        Names names = new Names(
                certificate.getSubjectX500Principal(),
                certificate.getIssuerX500Principal(),
                certificate.getNotAfter().toInstant().toEpochMilli());
        gone.remove(names);
        connected.merge(names, 1, Integer::sum);
        return () -> closed(names);
    }

    private synchronized void closed(Names names) {
        if (connected.computeIfPresent(names, (same, count) -> count == 1 ? null : count - 1) == null) {
            gone.put(names, 0);
        }
        if (gone.size() > MAX_GONE) {
            gone.remove(gone.keySet().iterator().next());
        }
    }

    public synchronized List<Caller> all() {
        return Stream.concat(connected.entrySet().stream(), gone.entrySet().stream())
                .map(entry -> entry.getKey().with(entry.getValue()))
                .toList();
    }
}
