package io.quorate.zab;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Offers an established leader's epoch to the learners that join it. One that may have lost its state may also have
 * forgotten a promise to a later leader, and would give a deposed one its quorum back. It waits until a quorum of the
 * others has answered a ping, and so shown that there is no later leader.
 */
final class Newcomers {
    private final Self self;
    private final Feeds feeds;
    private final Map<Feed, Long> awaitedPings = new LinkedHashMap<>();

    Newcomers(Self self, Feeds feeds) {
        this.self = self;
        this.feeds = feeds;
    }

    void add(Feed feed) {
        // An Apache node always says that it counts, but one that is empty has accepted no epoch.
        if (feed.info().counts() && feed.info().acceptedEpoch() > 0) {
            feed.offerEpoch(self.credentials.currentEpoch());
            return;
        }
        awaitedPings.put(feed, feeds.nextPing());
        feeds.ping();
        admitConfirmed();
    }

    void remove(Feed feed) {
        awaitedPings.remove(feed);
    }

    void admitConfirmed() {
        while (!awaitedPings.isEmpty()) {
            Map.Entry<Feed, Long> oldest = awaitedPings.entrySet().iterator().next();
            if (!feeds.confirmLeadership(oldest.getValue())) {
                return;
            }
            Feed feed = oldest.getKey();
            remove(feed);
            feed.offerEpoch(self.credentials.currentEpoch());
        }
    }
}
