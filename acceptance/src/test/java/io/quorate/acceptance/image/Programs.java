package io.quorate.acceptance.image;

import io.quorate.acceptance.harness.Child;
import io.quorate.acceptance.harness.Cli;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Unchecked;
import java.nio.file.Files;
import java.nio.file.Path;

/** Runs any program, with its output in files, until the test ends. */
final class Programs {
    private Programs() {}

    static Cli.Running start(Harness harness, ProcessBuilder program, String input) {
        Path streams = harness.folder();
        Path in = Unchecked.get(() -> Files.writeString(streams.resolve("in"), input));
        Path out = streams.resolve("out");
        Path err = streams.resolve("err");
        program.redirectInput(in.toFile()).redirectOutput(out.toFile()).redirectError(err.toFile());
        return new Cli.Running(harness.own(new Child(program)), out, err);
    }

    static Cli.Result run(Harness harness, ProcessBuilder program) {
        return start(harness, program, "").await();
    }
}
