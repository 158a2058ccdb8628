package dev.retrofuse.agent.jvm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

class FaultLogTest {
    private final List<String> logged = new ArrayList<>();
    private BooleanSupplier hasRoom = () -> true;
    private final FaultLog faults = new FaultLog((message, thrown) -> hasRoom.getAsBoolean()
            && logged.add(LogEntry.of(Log.Level.ERROR, message, thrown).text("ERROR ")));

    @Test
    void aFaultIsLoggedOnceWithItsTrace() {
        faults.report("ending a call", new IllegalStateException("first"));
        faults.report("ending a call", new IllegalStateException("second"));

        assertThat(logged)
                .singleElement()
                .asString()
                .containsSubsequence("fault while ending a call", "first", "ERROR     at ", "FaultLogTest");
    }

    @Test
    void aFloodOfOneKindStopsAtItsLimitAndHidesNoOtherKind() {
        for (int i = 0; i < 1000; i++) {
            faults.report("weaving Class" + i, new IllegalStateException());
        }
        assertThat(logged).hasSize(FaultLog.MAX_FAULTS_OF_A_KIND);

        faults.report("ending a call", new IllegalStateException());
        faults.report("weaving Class0", new VerifyError());

        assertThat(logged).hasSize(FaultLog.MAX_FAULTS_OF_A_KIND + 2);
    }

    @Test
    void tooManyKindsForgetTheOldOnesRatherThanHideANewOne() {
        for (int i = 0; i <= FaultLog.MAX_KINDS; i++) {
            faults.report("verb" + i + " a call", new IllegalStateException());
        }
        faults.report("verb0 a call", new IllegalStateException());

        assertThat(logged).hasSize(FaultLog.MAX_KINDS + 2);
    }

    @Test
    void aFaultThatMetAFullStackOrAFullQueueIsLoggedNextTime() {
        hasRoom = () -> {
            throw new StackOverflowError();
        };
        assertThatThrownBy(() -> faults.report("ending a call", new IllegalStateException("first")))
                .isInstanceOf(StackOverflowError.class);
        hasRoom = () -> false;
        faults.report("ending a call", new IllegalStateException("second"));
        hasRoom = () -> true;
        faults.report("ending a call", new IllegalStateException("third"));

        assertThat(logged).singleElement().asString().contains("third");
    }
}
