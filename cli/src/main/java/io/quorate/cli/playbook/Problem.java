package io.quorate.cli.playbook;

/** A mistake in a playbook. Lines count from 1. */
public record Problem(String file, int line, String cause) {
    @Override
    public String toString() {
        return file + ":" + line + ": " + cause;
    }
}
