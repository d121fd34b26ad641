package io.quorate.acceptance.image;

import io.quorate.acceptance.harness.Child;
import io.quorate.acceptance.harness.Cli;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Patience;
import java.util.List;

/** A container whose node has been started. It is killed when the test ends. */
record RunningContainer(Harness harness, Container container, Cli.Running running) {

    /** Returns once the node answers on the port, with or without a quorum. */
    static RunningContainer start(Harness harness, Container container, int port) {
        RunningContainer started =
                new RunningContainer(harness, container, Programs.start(harness, container.process(), ""));
        Patience.await("an answer from the container's node").until(() -> {
            if (!started.process().isAlive()) {
                throw new AssertionError("the container has ended:\n" + started.log());
            }
            return !started.exec("echo srvr | nc localhost " + port).out().isEmpty();
        });
        return started;
    }

    Cli.Result exec(String script) {
        return Programs.run(harness, container.exec(process(), List.of("bash", "-c", script)));
    }

    /** What a script that must succeed prints. */
    String output(String script) {
        return exec(script).assertExit(0).out();
    }

    /** Sends SIGTERM to process 1, and returns the container's exit status. */
    int stop() {
        Child.signal(Container.init(process()).pid(), "TERM");
        return running.await().exit();
    }

    String log() {
        return running.out() + running.err();
    }

    Process process() {
        return running.child().process();
    }
}
