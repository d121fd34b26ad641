package io.quorate.security;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.config.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            DEFAULT                                | false | ann@HOME        | ann@HOME
            DEFAULT                                | true  | ann@HOME        | ann
            DEFAULT                                | true  | zk/a.test@HOME  | zk
            DEFAULT                                | true  | ann@ABROAD      | ann@ABROAD
            DEFAULT                                | true  | ops/night       | ops/night
            RULE:[1:$1@$0](.*@ABROAD)s/@.*// DEFAULT | true  | ann@ABROAD      | ann
            RULE:[1:$1@$0](.*@ABROAD)s/@.*//       | true  | ann/a@ABROAD    | ann/a@ABROAD
            RULE:[2:$2-$1]s/a/b/g                  | true  | aa/ha@HOME      | hb-bb
            RULE:[2:$2-$1]s/a/b/                   | false | aa/ha@HOME      | hb-aa/ha@HOME
            RULE:[1:$1@$0]                         | true  | ann@HOME        | ann@HOME
            """)
    void principalsBecomeIdentities(
            String rules, boolean strip, String principal, String identity, @TempDir Path folder) throws IOException {
        Path file = Files.write(
                folder.resolve("zoo.cfg"),
                List.of(
                        "security.auth_to_local=" + rules,
                        "kerberos.removeHostFromPrincipal=" + strip,
                        "kerberos.removeRealmFromPrincipal=" + strip));
        assertThat(new NameRules(Settings.read(file, Map.of()), "HOME").identityOf(principal))
                .isEqualTo(identity);
    }

    @ParameterizedTest
    @CsvSource({
        "zk1.example.test, ZK1.Example.Test., true",
        "zk1.example.test, zk2.example.test, false",
        "*.example.test, zk1.example.test, true",
        "*.example.test, a.zk1.example.test, false",
        "*.example.test, example.test, false",
        "*.test, example.test, false",
        "10.0.0.1, 10.0.0.1, true",
        "*.0.0.1, 10.0.0.1, false",
        "0:0:0:0:0:0:0:1, ::1, true"
    })
    void certificatesCoverHosts(String named, String host, boolean covered) {
        assertThat(new CertificateNames(List.of(named), true).cover(host)).isEqualTo(covered);
    }
}
