package dev.retrofuse.agent.link.path;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class BuiltInStepTest {
    @Test
    void sortedTextIsTheSameInAnyOrder() throws Throwable {
        Property step = Property.named("sortedText");

        assertThat(step.read(List.of("b:2", "a:1"))).isEqualTo("a:1,b:2");
        assertThat(step.read(List.of("a:1", "b:2"))).isEqualTo("a:1,b:2");
        assertThat(step.read(List.of())).isNull();
        assertThat(step.isIn("text")).isFalse();
    }

    @Test
    void parentPackageIsOneWord() throws Throwable {
        Property step = Property.named("parentPackage");

        assertThat(step.read(AtomicLong.class)).isEqualTo("concurrent");
        assertThat(step.read(List.class)).isEqualTo("java");
        assertThat(step.read(int.class)).isNull();
    }
}
