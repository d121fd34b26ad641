package io.quorate.agent.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.security.cert.CertPathBuilderException;
import javax.net.ssl.SSLException;
import org.junit.jupiter.api.Test;

class NoAnswerExceptionTest {
    @Test
    void onlyAnUnknownAuthorityIsBlamedOnTheCaFile() {
        SSLException untrusted = new SSLException("PKIX path building failed", new CertPathBuilderException());
        assertThat(NoAnswerException.of(untrusted).getMessage())
                .contains("--ca-file")
                .doesNotContain("PKIX");
        assertThat(NoAnswerException.of(new SSLException("bad record")).getMessage())
                .endsWith(": bad record");
    }
}
