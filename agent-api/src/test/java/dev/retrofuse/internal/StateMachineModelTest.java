package dev.retrofuse.internal;

import static dev.retrofuse.CircuitState.CLOSED;
import static dev.retrofuse.CircuitState.HALF_OPEN;
import static dev.retrofuse.CircuitState.OPEN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.CircuitState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

/** Random calls, overlaps, clock steps and commands, against the rules written out as plainly as possible. */
class StateMachineModelTest {
    private static final int RESET_TIMEOUT = 10;
    private static final int PROBE_TIMEOUT = 7;

    enum Move {
        START,
        SUCCEED,
        FAIL,
        IGNORE,
        WAIT,
        FORCE_OPEN,
        FORCE_CLOSED,
        RESET
    }

    /** The number picks which running call ends, or how many seconds pass. */
    record Action(Move move, int number) {}

    /** The era is how many times the state had changed when the call was admitted. */
    record Running(Permit permit, int id, int era) {}

    @Provide
    Arbitrary<List<Action>> actions() {
        List<Move> moves = new ArrayList<>(List.of(Move.FORCE_OPEN, Move.FORCE_CLOSED, Move.RESET, Move.RESET));
        Map.of(Move.START, 45, Move.SUCCEED, 12, Move.FAIL, 20, Move.IGNORE, 4, Move.WAIT, 25)
                .forEach((move, weight) -> moves.addAll(Collections.nCopies(weight, move)));
        Collections.sort(moves);
        return Arbitraries.randomValue(random -> new Action(moves.get(random.nextInt(moves.size())), random.nextInt(8)))
                .list()
                .ofMinSize(100)
                .ofMaxSize(300);
    }

    @Property(seed = "7", tries = 500)
    void behavesAsTheModelDoes(
            @ForAll("actions") List<Action> actions,
            @ForAll @IntRange(min = 1, max = 4) int threshold,
            @ForAll @IntRange(min = 1, max = 3) int successThreshold) {
        Settings.Draft settings = new Settings.Draft();
        settings.threshold = threshold;
        settings.successThreshold = successThreshold;
        settings.resetTimeout = Duration.ofSeconds(RESET_TIMEOUT);
        settings.probeTimeout = Duration.ofSeconds(PROBE_TIMEOUT);
        ManualClock clock = new ManualClock();
        StateMachine breaker = new StateMachine("b", new Settings(settings), clock, transition -> {});
        Model model = new Model(threshold, successThreshold);
        List<Running> running = new ArrayList<>();

        for (Action action : actions) {
            switch (action.move()) {
                case START -> {
                    Permit permit = breaker.admit();
                    assertThat(permit != null).isEqualTo(model.admit());
                    if (permit != null) {
                        running.add(new Running(permit, model.calls, model.era));
                    }
                }
                case SUCCEED, FAIL, IGNORE -> {
                    if (!running.isEmpty()) {
                        Running call = running.remove(action.number() % running.size());
                        end(call.permit(), action.move());
                        model.end(call, action.move());
                    }
                }
                case WAIT -> {
                    clock.advance(Duration.ofSeconds(action.number()));
                    model.pass(action.number());
                }
                case FORCE_OPEN -> {
                    breaker.forceOpen();
                    model.enter(OPEN, true);
                }
                case FORCE_CLOSED -> {
                    breaker.forceClosed();
                    model.enter(CLOSED, true);
                }
                case RESET -> {
                    breaker.reset();
                    model.enter(CLOSED, false);
                }
            }
            assertThat(breaker.read()).hasToString(model.toString());
        }
    }

    private static void end(Permit permit, Move how) {
        switch (how) {
            case SUCCEED -> permit.succeeded();
            case FAIL -> permit.failed(Failure.of(null, "down"));
            default -> permit.ignored();
        }
    }

    private static final class Model {
        final int threshold;
        final int successThreshold;
        final Map<Move, Integer> ended = new EnumMap<>(Map.of(Move.SUCCEED, 0, Move.FAIL, 0, Move.IGNORE, 0));
        CircuitState state = CLOSED;
        boolean forced;
        int now;
        int since;
        int era;
        int calls;
        int rejected;
        int inARow;
        int probe;
        int probeStart;

        Model(int threshold, int successThreshold) {
            this.threshold = threshold;
            this.successThreshold = successThreshold;
        }

        void enter(CircuitState next, boolean byForce) {
            state = next;
            forced = byForce;
            since = now;
            inARow = 0;
            probe = 0;
            era++;
        }

        void pass(int seconds) {
            now += seconds;
            if (state == OPEN && !forced && now - since >= RESET_TIMEOUT) {
                enter(HALF_OPEN, false);
            }
        }

        boolean admit() {
            calls++;
            if (state == HALF_OPEN && (probe == 0 || now - probeStart >= PROBE_TIMEOUT)) {
                probe = calls;
                probeStart = now;
                return true;
            }
            rejected += state == CLOSED ? 0 : 1;
            return state == CLOSED;
        }

        void end(Running call, Move how) {
            ended.merge(how, 1, Integer::sum);
            probe = probe == call.id() ? 0 : probe;
            if (call.era() != era || forced || how == Move.IGNORE) {
                return;
            }
            if (state == CLOSED) {
                inARow = how == Move.FAIL ? inARow + 1 : 0;
                if (inARow >= threshold) {
                    enter(OPEN, false);
                }
            } else if (how == Move.FAIL) {
                enter(OPEN, false);
            } else if (++inARow >= successThreshold) {
                enter(CLOSED, false);
            } else {
                era++;
            }
        }

        @Override
        public String toString() {
            return "%s (%d succeeded, %d failed, %d ignored, %d rejected)"
                    .formatted(state, ended.get(Move.SUCCEED), ended.get(Move.FAIL), ended.get(Move.IGNORE), rejected);
        }
    }
}
