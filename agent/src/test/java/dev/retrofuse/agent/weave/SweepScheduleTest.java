package dev.retrofuse.agent.weave;

import static dev.retrofuse.agent.weave.SweepSchedule.MOST_TICKS;
import static dev.retrofuse.agent.weave.SweepSchedule.QUIET_TICKS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SweepScheduleTest {
    private final List<Integer> sweptAt = new ArrayList<>();
    private final SweepSchedule schedule = new SweepSchedule(this::sweep);
    private int now;
    private long loaded;
    private int failuresLeft;

    @Test
    void anIdleJvmIsNeverSwept() {
        quiet(2 * MOST_TICKS);

        assertThat(sweptAt).isEmpty();
    }

    @Test
    void oneSweepFollowsABurstOfLoading() {
        loading(10);
        quiet(2 * MOST_TICKS);

        assertThat(sweptAt).containsExactly(10 + QUIET_TICKS);
    }

    @Test
    void endlessLoadingCannotPutASweepOffForEver() {
        loading(2 * MOST_TICKS);

        assertThat(sweptAt).containsExactly(MOST_TICKS, 2 * MOST_TICKS);
    }

    @Test
    void aRequestWaitsOneWholeTickEvenWhileClassesLoad() {
        schedule.request();
        schedule.request();
        loading(10);

        assertThat(sweptAt).containsExactly(2);
    }

    @Test
    void aRequestThatComesJustBeforeASweepGetsAnother() {
        schedule.request();
        quiet(1);
        schedule.request();
        quiet(10);

        assertThat(sweptAt).containsExactly(2, 4);
    }

    @Test
    void aSweepThatWasCutShortIsRepeated() {
        failuresLeft = 1;
        schedule.request();
        quiet(2 * MOST_TICKS);

        assertThat(sweptAt).containsExactly(2, 2 + QUIET_TICKS);
    }

    private boolean sweep() {
        sweptAt.add(now);
        return failuresLeft-- <= 0;
    }

    private void loading(int ticks) {
        for (int i = 0; i < ticks; i++) {
            loaded++;
            quiet(1);
        }
    }

    private void quiet(int ticks) {
        for (int i = 0; i < ticks; i++) {
            now++;
            schedule.tick(loaded);
        }
    }
}
