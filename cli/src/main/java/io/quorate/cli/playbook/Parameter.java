package io.quorate.cli.playbook;

import java.util.List;

/**
 * A value that a playbook takes from {@code --set}.
 *
 * @param defaults empty if there is no default
 */
public record Parameter(
        int line,
        String name,
        ParameterType type,
        String description,
        boolean list,
        boolean required,
        List<String> defaults) {

    boolean mayBeUnset() {
        return !required && defaults.isEmpty();
    }
}
