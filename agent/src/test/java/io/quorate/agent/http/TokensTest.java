package io.quorate.agent.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorate.agent.api.Role;
import io.quorate.agent.api.TokenFile;
import io.quorate.agent.api.TokenFile.Token;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TokensTest {
    private static final Token WATCH = new Token("watch", Role.READ, "r".repeat(32));
    private static final Token OPS = new Token("ops", Role.ADMIN, "0123456789abcdef 0123456789");
    private static final String LIST =
            "[tokens]\n# who\nwatch read " + WATCH.secret() + "\nops admin " + OPS.secret() + "\n";

    @Test
    void oneLineIsAnAdminsToken() throws IOException {
        for (String secret : List.of("short", "#starts like a comment", "we read it")) {
            assertThat(TokenFile.parse("\ufeff " + secret + "\r\n\r\n").tokens())
                    .containsExactly(new Token("default", Role.ADMIN, secret));
        }
    }

    @Test
    void aReadersLineWithoutTheHeadingMakesNoAdmin() {
        assertThatThrownBy(() -> TokenFile.parse("watch Read  " + WATCH.secret() + "\n"))
                .hasMessageContaining("[tokens]")
                .hasMessageNotContaining(WATCH.secret());
    }

    @Test
    void quotesAreNotTakenForPartOfASecret() {
        for (char quote : new char[] {'\'', '"'}) {
            assertThatThrownBy(() -> TokenFile.parse("[tokens]\nops admin " + quote + OPS.secret() + quote))
                    .hasMessage("line 2: write the secret without quotes");
        }
    }

    @Test
    void aCommentAtTheTopIsNamedAsTheMistake() {
        for (String below : List.of(LIST, WATCH.secret())) {
            assertThatThrownBy(() -> TokenFile.parse("\n# ours\n" + below))
                    .hasMessage("line 2: a comment may only come below the line [tokens]");
        }
    }

    @Test
    void aListIsTheSameHoweverItWasSaved() throws IOException {
        String saved = "\ufeff\n"
                + LIST.replace("\n", " \r\n\r\n")
                        .replace(" admin ", "\tADMIN  ")
                        .replace("tokens", "Tokens");
        assertThat(TokenFile.parse(saved).tokens()).containsExactly(WATCH, OPS);
        assertThat(TokenFile.parse(saved).strongest()).isEqualTo(OPS);
    }

    @Test
    void aMistakeIsGivenItsLineAndNeverQuoted() {
        String secret = "s".repeat(20);
        for (String line : List.of(
                secret,
                "x root " + secret,
                "ops read " + secret,
                "x read " + secret + " # why",
                "x read " + OPS.secret(),
                "x read short")) {
            assertThatThrownBy(() -> TokenFile.parse(LIST + line))
                    .hasMessageStartingWith("line 5: ")
                    .hasMessageNotContaining(secret);
        }
    }

    @Test
    void noCutOrDamagedListMakesAShortSecretOfItsOtherWords() {
        Random random = new Random(1);
        for (int round = 0; round < 5000; round++) {
            StringBuilder text = new StringBuilder(LIST.substring(0, random.nextInt(LIST.length() + 1)));
            if (text.length() > "[tokens]\n".length() && random.nextBoolean()) {
                text.setCharAt(random.nextInt("[tokens]\n".length(), text.length()), (char) random.nextInt(256));
            }
            try {
                assertThat(TokenFile.parse(text.toString()).tokens())
                        .allMatch(token -> token.secret().length() >= TokenFile.MIN_SECRET_CHARS);
            } catch (IOException refused) {
                assertThat(refused).hasMessageNotContaining("0123");
            }
        }
    }

    @Test
    void aBrokenFileChangesNothingAndADeletedOneEndsEveryToken(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("token"), LIST);
        Tokens tokens = new Tokens(file).load();
        for (String broken : List.of("", LIST.substring(0, LIST.length() - 4))) {
            Files.writeString(file, broken);
            assertThat(tokens.check("Bearer " + OPS.secret(), true)).isEqualTo(OPS);
            assertThat(tokens.inForce().problem()).isNotNull();
        }
        Files.writeString(file, WATCH.secret());
        assertThat(tokens.check("Bearer " + WATCH.secret(), true).role()).isEqualTo(Role.ADMIN);
        assertThatThrownBy(() -> tokens.check("Bearer " + OPS.secret(), true)).hasMessageContaining("not a token");
        Files.delete(file);
        assertThat(tokens.inForce().tokens()).isEmpty();
    }
}
