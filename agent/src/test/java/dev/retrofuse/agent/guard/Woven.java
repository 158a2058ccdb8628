package dev.retrofuse.agent.guard;

import dev.retrofuse.agent.bridge.Bridge;
import dev.retrofuse.agent.guard.breaker.Breaker;
import dev.retrofuse.agent.guard.breaker.Gate;
import dev.retrofuse.agent.guard.cache.CacheKey;
import dev.retrofuse.agent.guard.cache.EntryKey;
import dev.retrofuse.agent.guard.call.Pipeline;
import dev.retrofuse.agent.guard.call.ProtectedMethod;
import dev.retrofuse.agent.guard.call.Stage;
import dev.retrofuse.agent.guard.dispatch.Binding;
import dev.retrofuse.agent.guard.dispatch.Guard;
import dev.retrofuse.agent.status.RuleStatus;
import dev.retrofuse.agent.status.WovenMethod;
import dev.retrofuse.agent.weave.Advised;
import dev.retrofuse.testing.Rig;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** A copy of {@link Prices} with the real advice in it, under one rule. */
public final class Woven implements Binding.Source {
    static final Guard.KeyReader BY_KEY = (self, arguments) -> (String) arguments[0];

    private static final String DESCRIPTOR = "(Ljava/lang/Object;Ljava/util/concurrent/Callable;)Ljava/lang/Object;";

    /** Well clear of the ids that a weaver in this JVM might give out. */
    private static final AtomicInteger SITES = new AtomicInteger(1000);

    int runs;

    private final int site = SITES.incrementAndGet();
    private final Class<?> type;
    private final Method instance;
    private Pipeline pipeline;
    private Guard guard;
    private RuleStatus rule;

    Woven(Rig rig, Breaker breaker, Consumer<Plan> choose) {
        try {
            type = Advised.copyOf(Prices.class, "fetch" + DESCRIPTOR, site);
        } catch (IOException e) {
            throw new AssertionError(e);
        }
        instance = newInstance();
        rebind(rig, breaker, choose);
    }

    /** For a test that calls {@link #rebind} many times. */
    static Woven unbound() {
        Rig rig = new Rig();
        return new Woven(rig, new Breaker("b", Rig.tuning(settings -> {}), rig.scheduler, rig.registry), plan -> {});
    }

    static CacheKey cacheKey() {
        return new CacheKey(
                call -> call.arguments[0] == null ? null : new EntryKey(call, List.of(call.arguments[0]), () -> true),
                false);
    }

    /** Puts the method under another rule, which is quicker than weaving it again. */
    void rebind(Rig rig, Breaker breaker, Consumer<Plan> choose) {
        Plan plan = new Plan();
        choose.accept(plan);
        boolean timed = plan.policies.stream().anyMatch(policy -> policy.stage() == Stage.DEADLINE);
        WovenMethod woven = new WovenMethod(null, Prices.class.getName(), "fetch", DESCRIPTOR, 0, false);
        Gate gate = new Gate(breaker, plan.rule, plan.observing, timed);
        gate.callersPool = () -> plan.pool;
        ProtectedMethod method = rig.method(
                woven, gate, (self, arguments) -> ((Method) self).fetch(arguments[0], (Callable<?>) arguments[1]));
        method.classifier = plan.classifier;
        method.adapter = plan.adapter;
        plan.add(plan.fallbacks);
        pipeline = new Pipeline(method, plan.policies);
        guard = new Guard(pipeline);
        guard.key = plan.key;
        guard.argumentsRead = 1;
        plan.classifier.resultTestReadsArguments = false;
        rule = plan.rule;
        runs = 0;
        Bridge.route(site, new Binding(woven, this));
    }

    Method newInstance() {
        try {
            return (Method) type.getConstructor(Runnable.class).newInstance((Runnable) () -> runs++);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    /** What the caller gets, whether returned or thrown. */
    Object call(Object key, Callable<?> body) {
        return callOn(instance, key, body);
    }

    Object call(Callable<?> body) {
        return call("key", body);
    }

    Object callOn(Method self, Object key, Callable<?> body) {
        try {
            return self.fetch(key, body);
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

    boolean isInline() {
        return pipeline.allowsInline();
    }

    List<String> problems() {
        return rule.problems();
    }

    @Override
    public Class<?> subjectOf(Object self) {
        return type;
    }

    @Override
    public Guard link(Class<?> subject) {
        return guard;
    }

    /** What each copy of the class has in common. */
    public interface Method {
        Object fetch(Object key, Callable<?> body) throws Exception;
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
