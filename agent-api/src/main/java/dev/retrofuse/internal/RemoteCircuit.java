package dev.retrofuse.internal;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.CircuitState;
import java.time.Duration;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One of the agent's breakers, seen from another copy of the API. Between the two it is a {@code Function} from a word
 * to its answer; {@link #export} is the agent's end. Like {@link AgentConnection}'s, these words are frozen.
 */
public final class RemoteCircuit implements Circuit {
    private final Function<String, @Nullable Object> breaker;

    @SuppressWarnings("unchecked")
    RemoteCircuit(Object exported) {
        this.breaker = (Function<String, @Nullable Object>) exported;
    }

    public static Function<String, @Nullable Object> export(Circuit circuit) {
        return word -> answer(circuit, word);
    }

    private static @Nullable Object answer(Circuit circuit, String word) {
        switch (word) {
            case "name":
                return circuit.name();
            case "read":
                Reading now = circuit.read();
                long[] counts = {now.consecutiveFailures, now.successful, now.failed, now.ignored, now.rejected};
                return new Object[] {now.state.name(), counts};
            case "admit":
                Permit permit = circuit.admit();
                return permit == null ? null : (BiConsumer<String, String>) (how, why) -> settle(permit, how, why);
            case "retryAfter":
                return circuit.retryAfter();
            case "forceOpen":
                circuit.forceOpen();
                return null;
            case "forceClosed":
                circuit.forceClosed();
                return null;
            case "reset":
                circuit.reset();
                return null;
            default:
                throw new UnsupportedOperationException(word + " needs a newer Retrofuse agent");
        }
    }

    private static void settle(Permit permit, String how, String why) {
        switch (how) {
            case "succeeded":
                permit.succeeded();
                break;
            case "failed":
                permit.failed(Failure.of(null, why));
                break;
            case "ignored":
                permit.ignored();
                break;
            default:
                permit.release();
        }
    }

    @Override
    public String name() {
        return (String) requireNonNull(breaker.apply("name"));
    }

    @Override
    public Reading read() {
        Object[] answer = (Object[]) requireNonNull(breaker.apply("read"));
        long[] counts = (long[]) answer[1];
        return new Reading(
                CircuitState.valueOf((String) answer[0]), (int) counts[0], counts[1], counts[2], counts[3], counts[4]);
    }

    @Override
    @SuppressWarnings("unchecked")
    public @Nullable Permit admit() {
        BiConsumer<String, String> settle = (BiConsumer<String, String>) breaker.apply("admit");
        return settle == null ? null : new RemotePermit(settle);
    }

    @Override
    public Duration retryAfter() {
        return (Duration) requireNonNull(breaker.apply("retryAfter"));
    }

    @Override
    public void forceOpen() {
        tell("forceOpen");
    }

    @Override
    public void forceClosed() {
        tell("forceClosed");
    }

    @Override
    public void reset() {
        tell("reset");
    }

    @SuppressWarnings("ReturnValueIgnored") // A command has no answer.
    private void tell(String command) {
        breaker.apply(command);
    }

    private static final class RemotePermit implements Permit {
        private final BiConsumer<String, String> settle;

        RemotePermit(BiConsumer<String, String> settle) {
            this.settle = settle;
        }

        @Override
        public void succeeded() {
            settle.accept("succeeded", "");
        }

        @Override
        public void failed(Failure failure) {
            settle.accept("failed", failure.description);
        }

        @Override
        public void ignored() {
            settle.accept("ignored", "");
        }

        @Override
        public void release() {
            settle.accept("released", "");
        }
    }
}
