package dev.retrofuse.agent.guard;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Throws at the kernel's steps one by one, on the real advice. {@link FaultScenario} has the invariants. */
class FaultInjectionTest {
    private static Function<String, Set<String>> sweep;

    @BeforeAll
    @SuppressWarnings("unchecked") // The other loader's copy of the class is not the one that this code can name.
    static void loadAnInstrumentedKernel() throws ReflectiveOperationException {
        sweep = (Function<String, Set<String>>) new InstrumentingLoader()
                .loadClass(FaultSweep.class.getName())
                .getConstructor()
                .newInstance();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "blocking",
                "blocking keys limits slow-call results fallbacks",
                "blocking retry queue last-good fallbacks",
                "blocking interrupt inject limits fallbacks",
                "blocking abandon idempotency limits fallbacks",
                "blocking abort limits fallbacks",
                "blocking observe limits",
                "blocking idempotency retry interrupt keys",
                "blocking auto fallbacks",
                "async limits",
                "async retry queue last-good results fallbacks",
                "async interrupt inject keys slow-call fallbacks",
                "async abandon idempotency limits fallbacks",
                "async hedge limits fallbacks",
                "async observe limits",
                "async mono retry interrupt limits fallbacks",
                "async idempotency retry hedge interrupt queue fallbacks",
            })
    void noFaultBreaksAnInvariant(String rule) {
        assertThat(String.join("\n", sweep.apply(rule))).isEmpty();
    }
}
