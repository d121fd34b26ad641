package io.quorate.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaField;
import com.tngtech.archunit.core.domain.JavaFieldAccess.AccessType;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Picocli fills a field by reflection, so no compiler notices an option that nothing reads. */
class OptionsAreReadTest {
    private static List<JavaField> unread(JavaClasses classes, String... annotations) {
        List<JavaField> options = classes.stream()
                .flatMap(type -> type.getFields().stream())
                .filter(field -> List.of(annotations).stream().anyMatch(field::isAnnotatedWith))
                .toList();
        assertThat(options).isNotEmpty();
        return options.stream()
                .filter(field -> field.getAccessesToSelf().stream()
                        .noneMatch(access -> access.getAccessType() == AccessType.GET))
                .toList();
    }

    @Test
    void everyOptionAndOperandIsRead() {
        JavaClasses cli = new ClassFileImporter().importPackages("io.quorate.cli");
        assertThat(unread(
                        cli,
                        "picocli.CommandLine$Option",
                        "picocli.CommandLine$Parameters",
                        "picocli.CommandLine$Mixin"))
                .isEmpty();
    }

    @Test
    void oneThatIsOnlyWrittenIsFound() {
        assertThat(unread(new ClassFileImporter().importClasses(Planted.class), Marked.class.getName()))
                .hasSize(1);
    }

    private @interface Marked {}

    static final class Planted {
        @Marked
        boolean ignored = true;
    }
}
