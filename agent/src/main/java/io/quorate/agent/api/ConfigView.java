package io.quorate.agent.api;

import java.util.List;
import java.util.Map;

/**
 * What a node was started with, and the room on its disks.
 *
 * @param settings every key of zoo.cfg and every ZooKeeper system property, with secret values masked
 * @param warnings what the node said about them at start-up
 * @param dataBytes the size of its snapshots and logs
 * @param freeBytes the usable space in dataDir or dataLogDir, whichever is less
 */
public record ConfigView(
        String file,
        String dataDir,
        String dataLogDir,
        Map<String, String> settings,
        List<String> warnings,
        long dataBytes,
        long freeBytes) {}
