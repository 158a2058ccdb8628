package dev.retrofuse.agent.guard.breaker;

import dev.retrofuse.agent.guard.auto.AutoBreaker;
import dev.retrofuse.agent.guard.pool.ThreadPool;
import dev.retrofuse.agent.guard.pool.ThreadPools;
import dev.retrofuse.agent.status.BreakerView;
import dev.retrofuse.agent.status.RuleStatus;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How one rule's calls enter one breaker. It holds nothing of the app. */
public final class Gate {
    public final Breaker breaker;

    /** Lasts as long as the config has a rule of this name, so its identity is what "the same rule" means. */
    public final RuleStatus rule;

    /** {@code mode: observe}: a call that would be refused is counted as rejected, and runs all the same. */
    public final boolean observing;

    /** Whether the rule has its calls timed even if the breaker has no need of that. */
    final boolean timesCalls;

    /** The pool of the thread that makes a call. The linker replaces it for an async method, which holds no thread. */
    public Supplier<ThreadPool> callersPool = ThreadPools::ofCurrentThread;

    /** How long an auto breaker may delay a call. The linker lowers it to the rule's timeout. */
    public long longestDelayNanos = AutoBreaker.LONGEST_WAIT;

    /** For a {@code clean-up} method, whose calls are neither refused nor counted. */
    public boolean cleansUp;

    /** Whether every call of the rule that is made inside one of these is part of it, whatever its key. */
    public boolean coversInnerCalls;

    public Gate(Breaker breaker, RuleStatus rule, boolean observing, boolean timesCalls) {
        this.breaker = breaker;
        this.rule = rule;
        this.observing = observing;
        this.timesCalls = timesCalls;
    }

    /** The name of the breaker that this key has now. Unlike {@link #breakerFor}, it creates none. */
    public String nameFor(@Nullable String shownKey) {
        BreakerView found = breaker.registry.breaker(breaker.name(), shownKey);
        return (found == null ? breaker : found).name();
    }

    /** The key's own breaker; the parent for a null key, or one that there is no room for. */
    public Breaker breakerFor(@Nullable String key) {
        return breaker.forKey(key, rule);
    }
}
