package dev.retrofuse.agent.guard;

import dev.retrofuse.agent.bridge.Activation;
import dev.retrofuse.agent.status.WovenMethod;
import dev.retrofuse.testing.Rig;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A method that does by hand what the advice does. Each call brings its key and its body as its arguments. */
final class Woven implements Binding.Source {
    static final Guard.KeyReader BY_KEY = (self, arguments) -> (String) arguments[0];
    static final CacheKey CACHE_KEY =
            call -> call.arguments[0] == null ? null : new EntryKey(call, List.of(call.arguments[0]), () -> true);

    int runs;

    private final Binding binding;
    private final Guard guard;
    private final Plan plan;

    Woven(Rig rig, Breaker breaker, Consumer<Plan> choose) {
        WovenMethod method = new WovenMethod(null, "Prices", "fetch", "()V", 0, false);
        binding = new Binding(method, this);
        plan = rig.plan(breaker, method, this::invoke);
        choose.accept(plan);
        guard = new Guard(plan);
    }

    /** What the caller gets, whether returned or thrown. */
    Object call(Object key, Callable<?> body) {
        return callOn(this, key, body);
    }

    Object call(Callable<?> body) {
        return call("key", body);
    }

    Object callOn(Object self, Object key, Callable<?> body) {
        try {
            return invoke(self, new Object[] {key, body});
        } catch (Throwable thrown) {
            return thrown;
        }
    }

    /** Calls an async method whose body returns this future. */
    Answer start(Object key, CompletableFuture<?> source) {
        return new Answer((CompletableFuture<?>) call(key, () -> source));
    }

    Answer start(CompletableFuture<?> source) {
        return start("key", source);
    }

    List<String> problems() {
        return plan.rule.status.problems();
    }

    @Override
    public Class<?> subjectOf(Object self) {
        return Woven.class;
    }

    @Override
    public Guard link(Class<?> subject) {
        return guard;
    }

    private Object invoke(Object self, Object[] arguments) throws Throwable {
        Activation call = binding.enter();
        call = call == Activation.NEEDS_ARGUMENTS ? binding.enter(self, arguments) : call;
        if (call == null) {
            return runBody(arguments);
        }
        Object result = null;
        Throwable thrown = null;
        try {
            result = call.skipsBody ? null : runBody(arguments);
        } catch (Throwable fromBody) {
            thrown = fromBody;
        }
        try {
            boolean done = thrown == null && !call.skipsBody && call.trySucceed();
            Object answer = done ? Activation.UNTOUCHED : call.finish(self, arguments, result, thrown);
            if (answer == Activation.UNTOUCHED && thrown != null) {
                throw thrown;
            }
            return answer == Activation.UNTOUCHED ? result : answer;
        } finally {
            call.running = false;
        }
    }

    private Object runBody(Object[] arguments) throws Exception {
        runs++;
        return ((Callable<?>) arguments[1]).call();
    }

    record Answer(CompletableFuture<?> future) {
        static final String PENDING = "pending";

        /** The value, the exception or {@link #PENDING}. */
        Object now() {
            return future.<Object>handle((value, thrown) -> thrown == null ? value : thrown)
                    .getNow(PENDING);
        }

        void cancel() {
            future.cancel(true);
        }
    }
}
