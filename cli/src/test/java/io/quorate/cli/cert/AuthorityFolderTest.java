package io.quorate.cli.cert;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.security.Pem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AuthorityFolderTest {
    @TempDir
    Path path;

    @Test
    void aContextThatAlsoTrustsAnotherAuthorityFollowsAChangeOfOurs() throws Exception {
        Authority old = Authority.create("old");
        Authority successor = Authority.create("successor");
        Authority theirs = Authority.create("theirs");
        Path ours = Files.writeString(path.resolve(AuthorityFolder.TRUSTED), Pem.of(List.of(old.certificate())));
        Path both = Files.writeString(
                path.resolve(AuthorityFolder.TRUSTED_WITH_OTHERS),
                Pem.of(List.of(old.certificate(), theirs.certificate())));
        AuthorityFolder folder = new AuthorityFolder(path);

        folder.setTrusted(successor, true);
        folder.setTrusted(old, false);

        assertThat(Pem.certificates(Files.readAllBytes(ours))).containsExactly(successor.certificate());
        assertThat(Pem.certificates(Files.readAllBytes(both)))
                .containsExactly(theirs.certificate(), successor.certificate());
    }
}
