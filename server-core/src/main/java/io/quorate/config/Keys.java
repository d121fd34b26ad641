package io.quorate.config;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Every key that Quorate knows, by its name in zoo.cfg. A name that ends in a dot stands for all that start so. */
public final class Keys {
    /** Where Apache looks for a key, and so where it counts. */
    enum Place {
        FILE,
        /** In zoo.cfg, or as {@code -Dzookeeper.KEY}. */
        EITHER,
        /** As {@code -DKEY}. */
        JVM
    }

    /** What it is for. One that guards something is never passed over, even when misspelt or misplaced. */
    enum Kind {
        PLAIN,
        SECURITY,
        /** It tunes a part that Quorate does not have. */
        IGNORED
    }

    record Known(Place place, Kind kind) {}

    /** No key, but the name under which the JVM options from Apache's scripts are shown. */
    public static final String JVM_OPTIONS = "jvm.options";

    /** What looks like the start of a setting inside a value. */
    static final Pattern INNER_KEY = Pattern.compile("(?<![\\w.])([\\w.-]{1,200})=");

    private static final String STORE_AND_PROTOCOL_KEYS = """
            keyStore.location keyStore.password keyStore.passwordPath keyStore.type trustStore.location
            trustStore.password trustStore.passwordPath trustStore.type protocol enabledProtocols ciphersuites clientAuth
            hostnameVerification clientHostnameVerification allowReverseDnsLookup crl ocsp context.supplier.class""";

    private static final int MAX_KEY_CHARS = 200;
    private static final Pattern SECRET =
            Pattern.compile("(?i)pass(?!wordPath)|pwd|secret(?!File)|token(?!File|s)|digest$");
    private static final SortedMap<String, Known> ALL = catalogue();

    private Keys() {}

    private static SortedMap<String, Known> catalogue() {
        SortedMap<String, Known> all = new TreeMap<>();
        add(all, Place.FILE, Kind.PLAIN, "", """
                dataDir dataLogDir clientPort clientPortAddress clientPortListenBacklog tickTime initLimit syncLimit
                minSessionTimeout maxSessionTimeout maxClientCnxns autopurge.snapRetainCount autopurge.purgeInterval
                standaloneEnabled reconfigEnabled dynamicConfigFile peerType syncEnabled observerMasterPort
                quorumListenOnAllIPs electionAlg localSessionsEnabled localSessionsUpgradingEnabled oraclePath
                server. group. weight. metricsProvider.className metricsProvider.httpHost metricsProvider.httpPort
                metricsProvider.ssl. metricsProvider.httpsPort sslQuorumReloadCertFiles""");
        add(all, Place.FILE, Kind.SECURITY, "", """
                secureClientPort secureClientPortAddress sslQuorum portUnification
                quorum.auth.enableSasl quorum.auth.learnerRequireSasl quorum.auth.serverRequireSasl
                quorum.auth.learner.saslLoginContext quorum.auth.server.saslLoginContext
                quorum.auth.kerberos.servicePrincipal""");
        add(all, Place.EITHER, Kind.PLAIN, "", """
                4lw.commands.whitelist admin.enableServer admin.serverAddress admin.serverPort admin.commandURL
                snapCount snapSizeLimitInKb txnLogSizeLimitInKb forceSync fsync.warningthresholdms
                snapshot.compression.method snapshot.trust.empty digest.enabled closeSessionTxn.enabled
                datadir.autocreate db.autocreate extendedTypesEnabled
                emulate353TTLNodes enforceQuota maxCnxns leaderServes cnxTimeout tcpKeepAlive clientTcpKeepAlive
                requireClientAuthScheme connection_throttle_tokens skipACL agent.port quorate.clientHoldMillis
                jute.maxbuffer.extrasize client.certReload kerberos.canonicalizeHostNames quorate.takeOverMillis""");
        add(all, Place.EITHER, Kind.PLAIN, "quorate.log.", "level format file fileMegabytes keptFiles");
        add(all, Place.EITHER, Kind.PLAIN, "quorate.audit.", "file fileMegabytes keptFiles");
        // These let someone do more, so a node that passes one over is no less guarded.
        add(all, Place.EITHER, Kind.PLAIN, "", """
                allowSaslFailedClients superUser superUser. DigestAuthenticationProvider.superDigest
                SASLAuthenticationProvider.superPassword X509AuthenticationProvider.superUser""");
        add(all, Place.EITHER, Kind.SECURITY, "", """
                authProvider authProvider. sessionRequireClientSASLAuth enforce.auth.enabled enforce.auth.schemes
                sasl.serverconfig letAnySaslUserDoX ensembleAuthName security.auth_to_local
                DigestAuthenticationProvider.digestAlg DigestAuthenticationProvider.enabled
                kerberos.removeHostFromPrincipal kerberos.removeRealmFromPrincipal
                client.portUnification fips-mode audit.enable
                ssl.authProvider admin.forceHttps admin.portUnification admin.needClientAuth agent.tokenFile
                agent.tls.certFile agent.tls.keyFile quorate.sessionSecretFile""");
        for (String family : List.of("ssl.", "ssl.quorum.")) {
            add(all, Place.EITHER, Kind.SECURITY, family, STORE_AND_PROTOCOL_KEYS);
            add(all, Place.EITHER, Kind.IGNORED, family, "sslProvider handshakeDetectionTimeoutMillis");
        }
        add(all, Place.JVM, Kind.SECURITY, "", "java.security.auth.login.config");
        add(all, Place.JVM, Kind.PLAIN, "", """
                java.security.krb5.conf jute.maxbuffer readonlymode.enabled
                znode.container.checkIntervalMs znode.container.maxPerMinute
                znode.container.maxNeverUsedIntervalMs""");
        add(all, Place.EITHER, Kind.IGNORED, "", """
                serverCnxnFactory globalOutstandingLimit commitLogCount snapshotSizeFactor electionPortBindRetry
                connectToLearnerMasterLimit quorum.cnxn.threads.size quorumCnxnTimeoutMs multiAddress. jvm.pause.
                metricsProvider. commitProcessor. nio. netty. fastleader. leader. learner. follower. observer.
                observerMaster. messageTracker. pathStats. request_throttler. flushDelay maxBatchSize
                maxWriteQueuePollTime maxResponseCacheSize maxGetChildrenResponseCacheSize largeRequestMaxBytes
                largeRequestThreshold request_throttle_max_requests request_throttle_stall_time
                request_throttle_drop_stale request_stale_connection_check request_stale_latency_check
                throttled_op_wait_time watchManagerName watcherCleanThreshold watcherCleanIntervalInSeconds
                watcherCleanThreadsNum maxInProcessingDeadWatchers bitHashCacheSize intBufferStartingSizeBytes
                enableEagerACLCheck forceSnapshotSync leaderConnectDelayDuringRetryMs
                forward_learner_requests_to_commit_processor_disabled admin.idleTimeout admin.httpVersion
                admin.rateLimiterIntervalInMS admin.snapshot.enabled admin.restore.enabled audit.impl.class
                IPAuthenticationProvider.usexforwardedfor jaasLoginRenew kinit kerberos.minReLoginTimeMs client.secure
                clientCnxnSocket sasl.client sasl.client. sasl.clientconfig server.principal server.realm
                request.timeout jmx. log. root.logger console.threshold preAllocSize serializeLastProcessedZxid.enabled
                disableAutoWatchReset requireKerberosConfig""");
        add(all, Place.EITHER, Kind.IGNORED, "connection_throttle_", """
                fill_time fill_count freeze_time drop_increase drop_decrease decrease_ratio weight_enabled
                global_session_weight local_session_weight renew_session_weight""");
        // Apache's guide has these as headings. Apache reads only the properties that are named below them.
        add(all, Place.EITHER, Kind.IGNORED, "", """
                connectionMaxTokens connectionTokenFillTime connectionTokenFillCount connectionFreezeTime
                connectionDropIncrease connectionDropDecrease connectionDecreaseRatio requestThrottleLimit
                requestThrottleStallTime requestThrottleDropStale requestStaleLatencyCheck requestStaleConnectionCheck
                advancedFlowControlEnabled maxConcurrentSnapSyncs maxConcurrentDiffSyncs outstandingHandshake.limit
                throttledOpWaitTime maxTimeToWaitForEpoch""");
        return Collections.unmodifiableSortedMap(all);
    }

    private static void add(Map<String, Known> all, Place place, Kind kind, String prefix, String names) {
        for (String name : names.replace('\n', ' ').split(" ", -1)) {
            all.put(prefix + name, new Known(place, kind));
        }
    }

    public static List<String> names() {
        return List.copyOf(ALL.keySet());
    }

    /** Whether the value of a key, known or not, must stay out of messages. */
    public static boolean isSecret(String name) {
        return SECRET.matcher(name).find();
    }

    /** Whether a value is kept from view. An unknown key may be a misspelt secret. */
    public static boolean isMasked(String name) {
        return isSecret(name) || (find(name) == null && !name.equals(JVM_OPTIONS));
    }

    /** The same, or the value has swallowed a secret that was meant to be on a line of its own. */
    public static boolean isMasked(String name, String value) {
        return isMasked(name) || INNER_KEY.matcher(value).results().anyMatch(inner -> isSecret(inner.group(1)));
    }

    static @Nullable Known find(String name) {
        Known key = ALL.get(name);
        for (int dot = name.lastIndexOf('.'); key == null && dot > 0; dot = name.lastIndexOf('.', dot - 1)) {
            key = ALL.get(name.substring(0, dot + 1));
        }
        return key;
    }

    public static boolean isKnown(String name) {
        return find(name) != null;
    }

    /** Whether it counts only as a JVM option, and not in zoo.cfg. */
    public static boolean isJvmOnly(String name) {
        Known key = find(name);
        return name.equals(JVM_OPTIONS) || (key != null && key.place() == Place.JVM);
    }

    /** Whether a node would be less guarded without it. */
    public static boolean guards(String name) {
        Known key = find(name);
        return key != null && key.kind() == Kind.SECURITY;
    }

    /** Whether Apache reads the key as a system property, and so starts whatever its value is. */
    public static boolean isApacheProperty(String name) {
        Known key = find(name);
        return key != null && key.place() != Place.FILE && !isQuorates(name);
    }

    /** Whether it is a system property without Apache's prefix, as {@code jute.maxbuffer} is. */
    public static boolean isBareProperty(String name) {
        Known key = find(name);
        return key != null && key.place() == Place.JVM;
    }

    static boolean isFileOnly(String name) {
        Known key = find(name);
        return key != null && key.place() == Place.FILE;
    }

    /** Whether Apache does not have the key. */
    public static boolean isQuorates(String name) {
        return name.startsWith("agent.") || name.startsWith("quorate.");
    }

    /** Whether it tunes a part that Quorate does not have. */
    public static boolean isIgnored(String name) {
        Known key = find(name);
        return key != null && key.kind() == Kind.IGNORED;
    }

    /** The known key that is fewest edits away, whatever the case, if a third of its letters or fewer differ. */
    static Optional<String> nearest(String name) {
        String typed = name.toLowerCase(Locale.ROOT);
        int mostEdits = Math.min(8, Math.max(2, name.length() / 3));
        String last = name.substring(name.lastIndexOf('.') + 1);
        return ALL.keySet().stream()
                .map(known -> known.endsWith(".") && name.contains(".") ? known + last : known)
                .filter(known ->
                        Math.abs(known.length() - typed.length()) <= mostEdits && typed.length() <= MAX_KEY_CHARS)
                .map(known -> Map.entry(known, edits(typed, known.toLowerCase(Locale.ROOT))))
                .filter(candidate -> candidate.getValue() <= mostEdits)
                .min(Comparator.comparing(Map.Entry::getValue))
                .map(Map.Entry::getKey);
    }

    /** How many letters must be added, removed or replaced to make one word of the other. */
    private static int edits(String from, String to) {
        int[] row = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 0; i < from.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 1; j < row.length; j++) {
                int replacing = diagonal + (from.charAt(i) == to.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replacing, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[to.length()];
    }
}
