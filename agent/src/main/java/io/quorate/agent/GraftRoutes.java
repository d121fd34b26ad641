package io.quorate.agent;

import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.quorate.agent.api.Api;
import io.quorate.agent.api.GraftApi;
import io.quorate.agent.api.GraftApi.Outcome;
import io.quorate.agent.http.HttpFailure;
import io.quorate.agent.http.Reply;
import io.quorate.agent.http.Request;
import io.quorate.agent.http.Routes;
import io.quorate.agent.http.Routes.Access;
import io.quorate.client.Grafting;
import io.quorate.config.PartSettings;
import io.quorate.replica.ReplicaStatus;
import io.quorate.server.Server;
import io.quorate.tree.DataTree;
import io.quorate.tree.Znode;
import io.quorate.txn.Graft;
import io.quorate.txn.TxnOp;
import io.quorate.txn.ZnodePath;
import io.quorate.wire.MalformedException;
import io.quorate.wire.WireReader;
import io.quorate.wire.WireWriter;
import io.quorate.wire.Zxid;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Serves {@link GraftApi}. */
final class GraftRoutes {
    private static final int PATIENCE_SECONDS = 20;
    private static final int MAX_UPLOADS = 2;
    private static final int KINDS_IN_A_TURN = 2000;

    /** What the audit log keeps of a request. It has no znode's data or ACL. */
    record Audited(
            String first, String last, int znodes, @Nullable Outcome outcome) {}

    private final Server server;

    /** The lists of which only some parts have come, oldest first. */
    private final Map<Long, WireWriter> uploads = new LinkedHashMap<>();

    GraftRoutes(Server server) {
        this.server = server;
    }

    void addTo(Routes routes) {
        routes.get(GraftApi.GRAFT, Access.ADMIN, request -> Reply.json(terms()));
        routes.post(GraftApi.GRAFT, this::graft);
        routes.get(GraftApi.KINDS, Access.READ, request -> kinds());
    }

    private GraftApi.Terms terms() {
        return new GraftApi.Terms(
                new PartSettings(server.config()).clients().maxFrameBytes(),
                server.config().settings().flag("extendedTypesEnabled", false),
                List.copyOf(server.security().aclSchemes()));
    }

    /** Callers take turns here, since the leader takes one request at a time. */
    private synchronized Reply graft(Request request)
            throws InterruptedException, ExecutionException, TimeoutException {
        byte[] encoded = whole(request);
        if (encoded == null) {
            return Reply.json(new Outcome(null, 0, 0, 0, 0, null));
        }
        List<Graft> grafts = decode(encoded);
        String first = grafts.get(0).path().toString();
        String last = grafts.get(grafts.size() - 1).path().toString();
        request.auditAs(new Audited(first, last, grafts.size(), null));
        Outcome outcome = outcome(commit(grafts, encoded));
        request.auditAs(new Audited(first, last, grafts.size(), outcome));
        request.markUndoneIf(outcome.error() != 0);
        return Reply.json(outcome);
    }

    /** Null while parts are missing. */
    private byte @Nullable [] whole(Request request) {
        byte[] part = request.bytes();
        long total = request.number("total", part.length);
        long offset = request.number("offset", 0);
        if (offset == 0 && total == part.length) {
            return part;
        }
        if (offset + part.length > total || total > (long) terms().maxZnodeBytes() + GraftApi.MAX_PART_BYTES) {
            throw new HttpFailure(HTTP_BAD_REQUEST, "the list of znodes is longer than it says, or than one may be");
        }
        long id = request.number("upload", 0);
        WireWriter earlier = uploads.remove(id);
        WireWriter upload = offset == 0 ? new WireWriter((int) total) : earlier;
        if (upload == null || upload.size() != offset) {
            throw new HttpFailure(Api.REFUSED, "an earlier part is missing; send all parts again");
        }
        if (upload.writeRaw(part).size() == total) {
            return upload.toByteArray();
        }
        if (uploads.size() == MAX_UPLOADS) {
            uploads.remove(uploads.keySet().iterator().next());
        }
        uploads.put(id, upload);
        return null;
    }

    private static List<Graft> decode(byte[] encoded) {
        try {
            List<Graft> grafts = Graft.readAll(new WireReader(encoded));
            if (grafts.isEmpty()) {
                throw new MalformedException("nothing");
            }
            return grafts;
        } catch (MalformedException e) {
            throw new HttpFailure(HTTP_BAD_REQUEST, "the body is not a list of znodes: it has " + e.getMessage());
        }
    }

    private Grafting.Committed commit(List<Graft> grafts, byte[] encoded)
            throws InterruptedException, ExecutionException, TimeoutException {
        Grafting grafting = server.askClients(clients -> clients.grafting()).get(PATIENCE_SECONDS, SECONDS);
        return server.<Optional<Grafting.Committed>>order((replica, done) -> {
                    ReplicaStatus status = replica.status();
                    if (status.serving() && status.state() == ReplicaStatus.State.LEADING) {
                        grafting.submit(grafts, encoded, done);
                    } else {
                        done.accept(Optional.empty());
                    }
                })
                .get(PATIENCE_SECONDS, SECONDS)
                .orElseThrow(() -> new HttpFailure(
                        HTTP_UNAVAILABLE, "this node does not lead, or cannot commit; ask the leader again"));
    }

    private static Outcome outcome(Grafting.Committed committed) {
        TxnOp whole = committed.txn().decode().op();
        int created = 0;
        int replaced = 0;
        int error = 0;
        String errorPath = null;
        for (TxnOp step : whole instanceof TxnOp.Multi multi ? multi.steps() : List.of(whole)) {
            if (step instanceof TxnOp.Create) {
                created++;
            } else if (step instanceof TxnOp.Delete) {
                // A child that only stated a counter.
                created--;
            } else if (step instanceof TxnOp.SetData) {
                replaced++;
            } else if (step instanceof TxnOp.Check culprit) {
                errorPath = culprit.path().toString();
            } else if (step instanceof TxnOp.Failure failure) {
                error = failure.code();
            }
        }
        return new Outcome(
                Zxid.hex(committed.txn().zxid()), created, replaced, committed.differing(), error, errorPath);
    }

    private Reply kinds() throws InterruptedException, ExecutionException, TimeoutException {
        List<ZnodePath> paths = server.ask(
                        replica -> new ArrayList<>(replica.tree().sweepable()))
                .get(PATIENCE_SECONDS, SECONDS);
        return Reply.stream("application/octet-stream", out -> {
            try {
                for (int from = 0; from < paths.size(); from += KINDS_IN_A_TURN) {
                    List<ZnodePath> some = paths.subList(from, Math.min(paths.size(), from + KINDS_IN_A_TURN));
                    out.write(server.ask(replica -> kinds(replica.tree(), some)).get(PATIENCE_SECONDS, SECONDS));
                }
            } catch (InterruptedException e) {
                throw new InterruptedIOException("the node is stopping");
            } catch (ExecutionException | TimeoutException e) {
                throw new IOException("the node's replica thread does not answer", e);
            }
        });
    }

    private static byte[] kinds(DataTree tree, List<ZnodePath> paths) {
        WireWriter out = new WireWriter();
        for (ZnodePath path : paths) {
            Znode node = tree.find(path);
            if (node != null && tree.sweepable().contains(path)) {
                path.writeTo(out);
                out.writeLong(node.ttlMillis());
            }
        }
        return out.toByteArray();
    }
}
