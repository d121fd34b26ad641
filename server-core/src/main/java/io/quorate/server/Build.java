package io.quorate.server;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.Properties;

/**
 * Which Quorate this is.
 *
 * @param built the date and time, in UTC
 */
public record Build(String version, String built) {
    public static final Build CURRENT = read();

    private static Build read() {
        Properties stamp = new Properties();
        try (InputStream in = Objects.requireNonNull(Build.class.getResourceAsStream("build.properties"))) {
            stamp.load(in);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Build(stamp.getProperty("version", ""), stamp.getProperty("built", ""));
    }
}
