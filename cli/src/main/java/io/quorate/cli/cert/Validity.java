package io.quorate.cli.cert;

import io.quorate.cli.Invocation;
import io.quorate.cli.output.CliException;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How long a new certificate is to last. */
final class Validity {
    private static final Duration SHORTEST = Duration.ofHours(1);

    @Option(names = "--valid-for", paramLabel = "TIME", description = "Such as 90d. Default: as long as the authority.")
    private @Nullable Duration asked;

    Duration get() {
        if (asked != null && asked.compareTo(SHORTEST) < 0) {
            throw CliException.usage("--valid-for must be an hour or more").advise("Give it a unit, as in 90d.");
        }
        return asked == null ? Authority.VALIDITY : asked;
    }

    void warnIfCut(Invocation invocation, Authority authority) {
        if (Instant.now().plus(asked == null ? CertificateReport.NOTICE : asked).isAfter(authority.ends())) {
            invocation
                    .console()
                    .warn("no certificate outlasts its authority, which ends at " + authority.ends()
                            + ". To replace that: quorate cert renew --new-authority");
        }
    }
}
