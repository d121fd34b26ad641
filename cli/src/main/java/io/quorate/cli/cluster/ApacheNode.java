package io.quorate.cli.cluster;

import io.quorate.agent.api.ConfigView;
import io.quorate.agent.api.FourLetterWords;
import io.quorate.agent.api.ReconfigureOrder;
import io.quorate.agent.api.TransferOrder;
import io.quorate.cli.context.ClientSession;
import io.quorate.cli.context.Setting;
import io.quorate.cli.context.Target;
import io.quorate.cli.output.CliException;
import io.quorate.config.Keys;
import io.quorate.membership.Endpoint;
import io.quorate.wire.ErrorCode;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.admin.ZooKeeperAdmin;
import org.jspecify.annotations.Nullable;

/** A node without an agent, through four-letter words, the AdminServer and the client protocol. */
final class ApacheNode implements Node {
    private static final String PROPERTY_PREFIX = "zookeeper.";

    private final Cluster cluster;
    private final NodeReport report;

    ApacheNode(Cluster cluster, NodeReport report) {
        this.cluster = cluster;
        this.report = report;
    }

    @Override
    public Map<String, String> settings() throws IOException, InterruptedException {
        Map<String, String> settings = new TreeMap<>();
        Endpoint address = report.address();
        if (address == null || !report.serving()) {
            return settings;
        }
        settings.putAll(FourLetterWords.fields(cluster.words().ask(address, "conf", AgentClient.TIMEOUT), '='));
        AdminServer admin = AdminServer.of(cluster.target(), report.id(), address.host());
        if (admin != null) {
            admin.askFlat("system_properties", AgentClient.TIMEOUT).forEach((key, value) -> {
                boolean secret = Keys.isSecret(key);
                if (key.startsWith(PROPERTY_PREFIX) && !secret) {
                    settings.putIfAbsent(key.substring(PROPERTY_PREFIX.length()), value);
                } else if (Keys.isBareProperty(key)) {
                    settings.putIfAbsent(key, value);
                }
            });
        }
        return settings;
    }

    @Override
    public @Nullable ConfigView config() {
        return null;
    }

    @Override
    public void checkRestartable() {
        String advice = "Give --exec with the command that restarts it, such as:\n"
                + "--exec 'ssh \"$QUORATE_NODE_HOST\" sudo systemctl restart zookeeper'";
        if (!report.reachable()) {
            throw CliException.refused("node " + report.id() + " is unreachable (" + report.problem()
                            + "), so it cannot be ordered to restart")
                    .advise(advice);
        }
        throw CliException.usage("node " + report.id() + " has no agent to restart it")
                .advise(advice);
    }

    @Override
    public void restart(ClusterView view, boolean acceptDowntime) {
        checkRestartable();
    }

    @Override
    public TransferOrder.@Nullable Result transferLeadership(@Nullable Long successor) {
        return null;
    }

    @Override
    public ReconfigureOrder.Result reconfigure(ReconfigureOrder order) throws IOException, InterruptedException {
        Target leader = cluster.target().with(Map.of(Setting.SERVER, String.valueOf(report.address())));
        try (ClientSession session = ClientSession.openToReconfigure(leader)) {
            long fromVersion = order.fromVersion() == null ? -1 : order.fromVersion();
            ((ZooKeeperAdmin) session.client())
                    .reconfigure(order.joining(), order.leaving(), order.newMembers(), fromVersion, null);
            return new ReconfigureOrder.Result(ErrorCode.OK.name(), "");
        } catch (KeeperException.ConnectionLossException | KeeperException.RequestTimeoutException e) {
            return new ReconfigureOrder.Result(null, "the connection was lost");
        } catch (KeeperException e) {
            ErrorCode error = ErrorCode.of(e.code().intValue());
            return new ReconfigureOrder.Result(error == null ? null : error.name(), "");
        }
    }
}
