package io.quorate.cli.output;

/** How a command ended. */
public enum ExitCode {
    /** Done; or looked and found nothing wrong. */
    OK(0),
    /** Failed; or looked and found a problem. */
    FAILED(1),
    /** Wrong usage or unusable configuration. */
    USAGE(2),
    /** Refused as unsafe; nothing was changed. */
    REFUSED(3);

    private final int status;

    ExitCode(int status) {
        this.status = status;
    }

    public int status() {
        return status;
    }
}
