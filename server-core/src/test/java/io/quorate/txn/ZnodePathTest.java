package io.quorate.txn;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ZnodePathTest {
    @ParameterizedTest
    @ValueSource(strings = {"/", "/a", "/a/b c", "/...", "/.a/a.", "/é/語", "/\u00a0"})
    void isValid(String path) {
        assertThat(ZnodePath.of(path).isValid()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a", "//", "/a/", "/a//b", "/.", "/../a", "/\0", "/\t", "/\u0085", "/\ue000", "/😀"})
    void isInvalid(String path) {
        assertThat(ZnodePath.of(path).isValid()).isFalse();
    }

    @Test
    void anOverlongSlashIsInvalid() {
        assertThat(new ZnodePath(new byte[] {'/', (byte) 0xc0, (byte) 0xaf}, 0, 3).isValid())
                .isFalse();
    }

    @Test
    void aSliceEqualsThePathThatItSpells() {
        ZnodePath parent = new ZnodePath(ZnodePath.of("xx/a/b/c").array(), 2, 6).parent();

        assertThat(parent).isEqualTo(ZnodePath.of("/a/b")).hasSameHashCodeAs(ZnodePath.of("/a/b"));
        assertThat(parent.parent().parent()).isEqualTo(ZnodePath.ROOT);
        assertThat(parent.isBelow(ZnodePath.of("/a"))).isTrue();
        assertThat(ZnodePath.of("/ab").isBelow(ZnodePath.of("/a"))).isFalse();
    }
}
