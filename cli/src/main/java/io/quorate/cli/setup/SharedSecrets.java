package io.quorate.cli.setup;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.quorate.agent.api.ConfigValues;
import io.quorate.cli.context.Setting;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Text;
import io.quorate.cli.setup.Inheritance.Donor;
import io.quorate.config.PropertiesFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The secrets that members share and never reveal. They come from the operator's files, and only where their
 * fingerprints are the members', so that a new node cannot bring back one that was withdrawn.
 */
final class SharedSecrets {
    private final LiveMembers live;
    private final Path folder;
    private final String tokens;

    /** {@code folder} is the one that {@code init} wrote. */
    SharedSecrets(LiveMembers live, Path folder) throws IOException {
        this.live = live;
        this.folder = folder;
        this.tokens = findTokens();
    }

    /** The members' token file. */
    String tokens() {
        return tokens;
    }

    private String findTokens() throws IOException {
        Path used = Objects.requireNonNull(live.cluster().target().file(Setting.TOKEN_FILE));
        List<Long> others = List.of();
        for (Path file : Stream.of(used, folder.resolve(Blueprint.TOKEN))
                .filter(Files::isReadable)
                .toList()) {
            String text = Files.readString(file, ISO_8859_1);
            String key = ConfigValues.fingerprint("", text.trim());
            // A release that gives no fingerprint has one token, and has just taken the one that was used.
            others = live.donors().stream()
                    .filter(donor -> donor.values().fingerprintKey() == null
                            ? !file.equals(used)
                            : !key.equals(donor.values().fingerprintKey()))
                    .map(Donor::id)
                    .toList();
            if (others.isEmpty()) {
                return text;
            }
        }
        throw CliException.refused("the token file of " + Text.nodes(others) + " is not the same as " + used
                        + ", so a new node would take other tokens. Nothing was changed.")
                .advise("Give every member the same agent.tokenFile, and name a copy of it with --token-file.");
    }

    /** The text of a file in the folder, if it holds the secret that the members have under this key. */
    @Nullable
    String file(String key, String name) throws IOException {
        Path file = folder.resolve(name);
        String text = Files.isReadable(file) ? Files.readString(file, ISO_8859_1) : null;
        // Release 0.1.0 gives no fingerprint. Its init wrote this file, and a wrong one would let nobody in.
        boolean untold = live.fingerprints(key).isEmpty()
                && live.donors().stream()
                        .allMatch(donor -> donor.values().values().containsKey(key));
        return text != null && (untold || isTheirs(key, text.trim())) ? text : null;
    }

    /** The value that the members have for this key, if one of these zoo.cfg files has it too. */
    @Nullable
    String value(String key, List<Path> zooCfgs) {
        List<String> candidates = new ArrayList<>();
        for (Path zooCfg : zooCfgs) {
            PropertiesFile.read(zooCfg).lines().stream()
                    .filter(line -> key.equals(line.key()))
                    .forEach(line -> candidates.add(line.value()));
        }
        return candidates.stream()
                .distinct()
                .filter(value -> isTheirs(key, value))
                .findFirst()
                .orElse(null);
    }

    private boolean isTheirs(String key, String secret) {
        List<String> theirs = live.fingerprints(key);
        String ours = ConfigValues.fingerprint(secret, tokens.trim());
        return !theirs.isEmpty() && theirs.stream().allMatch(ours::equals);
    }
}
