package dev.retrofuse.agent.guard.dispatch;

import dev.retrofuse.CircuitState;
import dev.retrofuse.agent.guard.call.Call;
import dev.retrofuse.agent.guard.call.CallScope;
import dev.retrofuse.agent.guard.call.Exemption;
import dev.retrofuse.agent.guard.call.Frame;
import dev.retrofuse.agent.guard.call.InlineFrame;
import dev.retrofuse.agent.guard.call.Pipeline;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.agent.status.RuleStatus;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A rule linked to one method of one class: its pipeline, and what it takes to start a call on that. */
public final class Guard {
    final Pipeline pipeline;
    final RuleStatus rule;
    final boolean inline;

    // The linker sets these before the first call, where the rule has them.
    public @Nullable KeyReader key;
    public @Nullable CallTest unless;
    public @Nullable ProxyLayer proxy;

    /** How many of the leading arguments {@link #key} and {@link #unless} may read. */
    public int argumentsRead = Integer.MAX_VALUE;

    /** False if the method is woven for the sake of some of its receivers only. */
    public boolean coversEveryReceiver = true;

    public Guard(Pipeline pipeline) {
        this.pipeline = pipeline;
        this.rule = pipeline.method.gate.rule;
        this.inline = pipeline.allowsInline();
    }

    /** Guards a call that a {@link ProxyLayer} has taken over. */
    public @Nullable Object call(Object self, @Nullable Object[] arguments, Consumer<Call> prepare) throws Throwable {
        Call call = Exemption.asAgent(
                () -> new Call(pipeline.method, self, arguments, keyOf(self, arguments), Frame.currentScope()));
        prepare.accept(call);
        return call.isNested() ? call.invokeUnguarded() : pipeline.call(call);
    }

    public boolean isClosedFor(Object self, @Nullable Object[] arguments) {
        return Exemption.asAgent(
                () -> pipeline.method.gate.breakerFor(keyOf(self, arguments)).state() == CircuitState.CLOSED);
    }

    /** A call in the pipeline keeps its arguments. */
    boolean needsAllArguments() {
        return !inline || argumentsRead > InlineFrame.LEADING_ARGUMENTS;
    }

    boolean suitsAnyCall() {
        return coversEveryReceiver && key == null && unless == null && proxy == null;
    }

    /** @param enclosing the calls that this one is inside */
    boolean leavesAlone(@Nullable CallScope enclosing, @Nullable Object self, @Nullable Object[] arguments) {
        return (key != null && CallScope.coversAnyKey(enclosing, rule))
                || (unless != null && unless.matches(self, arguments));
    }

    @Nullable
    String keyOf(@Nullable Object self, @Nullable Object[] arguments) {
        try {
            return key == null ? null : key.read(self, arguments);
        } catch (RuntimeException | Error fault) {
            Log.fault("reading a key", fault);
            return null;
        }
    }

    /** Picks out calls by their receiver and arguments. */
    public interface CallTest {
        boolean matches(@Nullable Object self, @Nullable Object[] arguments);
    }

    /** Reads a rule's {@code key}; null sends the call to the parent breaker. */
    public interface KeyReader {
        @Nullable
        String read(@Nullable Object self, @Nullable Object[] arguments);
    }
}
