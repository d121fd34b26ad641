package io.quorate.cli.undelete;

import io.quorate.cli.inspect.source.SessionClients;
import io.quorate.cli.output.Page;
import io.quorate.cli.output.Result;
import io.quorate.cli.output.Text;
import io.quorate.cli.znode.copy.Written;
import io.quorate.wire.Zxid;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The plan of an undelete, and afterwards its outcome.
 *
 * @param zxid the point that the subtree returns to
 * @param deletion null if the history shows none after that point
 * @param znodes how many are missing, and will return
 * @param existing how many are there already
 * @param parents how many missing parents of the top return with it
 * @param written null in a plan
 */
record Report(
        String path,
        String cluster,
        String source,
        String zxid,
        @Nullable Deleted deletion,
        List<Deleted> otherDeletions,
        long znodes,
        long bytes,
        List<String> examples,
        long existing,
        boolean overwrite,
        long parents,
        long ephemerals,
        String way,
        @Nullable Written written)
        implements Result {

    /** A {@link Deletion} for the operator. {@code session} is null for the server's own. */
    record Deleted(
            @Nullable String session,
            @Nullable String address,
            List<String> identities,
            String began,
            String ended,
            String beforeZxid,
            String firstZxid,
            String lastZxid,
            long znodes,
            boolean whole) {

        static Deleted of(Deletion deletion, SessionClients clients) {
            SessionClients.Client client = clients.at(deletion.session(), deletion.firstMillis());
            return new Deleted(
                    deletion.session() == 0 ? null : Zxid.hex(deletion.session()),
                    client == null ? null : client.address(),
                    client == null ? List.of() : client.identities(),
                    Instant.ofEpochMilli(deletion.firstMillis()).toString(),
                    Instant.ofEpochMilli(deletion.lastMillis()).toString(),
                    Zxid.hex(deletion.beforeZxid()),
                    Zxid.hex(deletion.firstZxid()),
                    Zxid.hex(deletion.lastZxid()),
                    deletion.znodes(),
                    deletion.whole());
        }

        String who() {
            if (session == null) {
                return "the server, as an empty container or a TTL node whose time had come";
            }
            return "session " + session + (address == null ? " (its address is not known)" : " from " + address)
                    + (identities.isEmpty() ? "" : " as " + Text.list(identities));
        }
    }

    Report done(Written outcome) {
        return new Report(
                path,
                cluster,
                source,
                zxid,
                deletion,
                otherDeletions,
                znodes,
                bytes,
                examples,
                existing,
                overwrite,
                parents,
                ephemerals,
                way,
                outcome);
    }

    @Override
    public void print(Page page) {
        if (written == null) {
            printHistory(page);
            printPlan(page);
            return;
        }
        page.line("Brought back ", Text.count(written.created(), "znode"), " of ", path, ", as at ", zxid, ".");
        Long differing = written.differing();
        if (existing > 0) {
            page.line(
                    overwrite ? "Restored the data and ACLs of " : "Kept ",
                    Text.count(existing, "znode"),
                    " that existed.",
                    overwrite || differing == null || differing == 0
                            ? ""
                            : " The data or ACL of " + Text.number(differing) + " is not as it was then; --overwrite"
                                    + " restores it.");
        }
        printEphemerals(page, " did");
    }

    private void printHistory(Page page) {
        if (deletion == null) {
            page.line("No deletion in ", path, " after ", zxid, " was found in ", source, ".");
        } else {
            page.line(deletion.whole ? "" : "Part of ", path, " was deleted by ", deletion.who(), ".");
            page.line(
                    "That took ",
                    Text.count(deletion.znodes, "znode"),
                    ", from ",
                    deletion.began,
                    " (",
                    deletion.firstZxid,
                    ") to ",
                    deletion.ended,
                    " (",
                    deletion.lastZxid,
                    ").");
        }
        for (Deleted other : otherDeletions) {
            page.line(
                    "Another deletion there: ",
                    Text.count(other.znodes, "znode"),
                    " at ",
                    other.began,
                    " by ",
                    other.who(),
                    ". To go back before it: --at ",
                    other.beforeZxid);
        }
    }

    private void printPlan(Page page) {
        page.line(
                "Plan: bring back ",
                Text.count(znodes, "znode"),
                " with ",
                Text.bytes(bytes),
                " of data on ",
                cluster,
                ", as at ",
                zxid,
                " in ",
                source,
                ", ",
                way);
        examples.forEach(example -> page.line("  ", example));
        if (znodes > examples.size()) {
            page.line("  and ", Text.number(znodes - examples.size()), " more");
        }
        if (parents > 0) {
            page.line("With them: ", Text.count(parents, "missing parent"), " of ", path, ", but no other children.");
        }
        if (existing > 0) {
            page.line(
                    "Already there: ",
                    Text.count(existing, "znode"),
                    overwrite ? ", whose data and ACLs will be replaced." : ", which will be kept. See --overwrite.");
        }
        printEphemerals(page, " will");
    }

    private void printEphemerals(Page page, String verb) {
        if (ephemerals > 0) {
            page.line(Text.count(ephemerals, "ephemeral"), verb, " not return, since only a session can create one.");
        }
    }
}
