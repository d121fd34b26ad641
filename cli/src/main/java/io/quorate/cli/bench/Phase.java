package io.quorate.cli.bench;

/** What a benchmark is busy with. Workloads in rounds go back and forth between preparing and measuring. */
public enum Phase {
    PREPARING,
    WARMING_UP,
    MEASURING,
    CLEANING_UP
}
