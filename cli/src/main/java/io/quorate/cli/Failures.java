package io.quorate.cli;

import io.quorate.cli.output.CliException;
import io.quorate.config.FileFaults;
import io.quorate.membership.MembershipException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.InvalidPathException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.apache.zookeeper.KeeperException;

/** Puts any exception into one line for the operator. */
public final class Failures {
    private Failures() {}

    public static CliException explain(Throwable failure) {
        if (failure instanceof CliException expected) {
            return expected;
        }
        boolean wrapper = failure instanceof UncheckedIOException
                || failure instanceof ExecutionException
                || failure instanceof CompletionException;
        if (wrapper && failure.getCause() != null) {
            return explain(failure.getCause());
        }
        if (failure instanceof InterruptedException || failure instanceof ClosedByInterruptException) {
            return CliException.failed("cancelled");
        }
        if (failure instanceof MembershipException || failure instanceof InvalidPathException) {
            return CliException.usage(String.valueOf(failure.getMessage()));
        }
        if (failure instanceof IOException io) {
            return CliException.failed(FileFaults.describe(io));
        }
        if (failure instanceof KeeperException refusal) {
            return CliException.failed((refusal.getPath() == null ? "" : refusal.getPath() + ": ") + describe(refusal));
        }
        if (failure instanceof OutOfMemoryError) {
            return CliException.failed("out of memory").advise("Allow more, as in QUORATE_JAVA_OPTS=-Xmx4g");
        }
        return CliException.failed("unexpected " + failure).advise("This is a bug. --debug shows where it happened.");
    }

    private static String describe(KeeperException failure) {
        return switch (failure.code()) {
            case NONODE -> "no such znode";
            case NODEEXISTS -> "the znode already exists";
            case NOTEMPTY -> "the znode has children";
            case BADVERSION -> "the version has changed";
            case NOAUTH ->
                "its ACL does not allow this; see --digest-file and --jaas-file, and for a ban: quorate limit list";
            case AUTHFAILED -> "the credentials were rejected";
            case SESSIONCLOSEDREQUIRESASLAUTH -> "the server requires authentication; see --jaas-file";
            case INVALIDACL -> "the ACL is not valid";
            case NOCHILDRENFOREPHEMERALS -> "an ephemeral znode cannot have children";
            case QUOTAEXCEEDED -> "a quota would be exceeded";
            case SYSTEMERROR ->
                "the server answered SystemError, as Quorate does when its tree is full; see: quorate status";
            case UNIMPLEMENTED -> "the server does not support this, or has it turned off";
            case SESSIONEXPIRED -> "the session expired";
            case CONNECTIONLOSS, REQUESTTIMEOUT, OPERATIONTIMEOUT ->
                "the connection was lost; a change may or may not have been made";
            default -> "the server answered " + failure.code();
        };
    }
}
