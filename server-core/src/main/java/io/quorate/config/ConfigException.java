package io.quorate.config;

/** A configuration that cannot be used. The message names the file, the key and the cause. */
public final class ConfigException extends RuntimeException {
    public ConfigException(String message) {
        super(message, null, false, false);
    }
}
