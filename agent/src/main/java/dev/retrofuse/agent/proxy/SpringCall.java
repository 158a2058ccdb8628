package dev.retrofuse.agent.proxy;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.guard.call.Call;
import dev.retrofuse.agent.guard.call.Exemption;
import dev.retrofuse.agent.guard.call.Invoker;
import dev.retrofuse.agent.guard.dispatch.Guard;
import java.lang.reflect.Proxy;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One call of a Spring proxy, run as Spring runs it, but on a copy of the chain that has the rule in it. The proxy itself
 * is never changed, so there is nothing to undo on a reload or a detach.
 */
final class SpringCall implements Invoker, Interception.Interceptors {
    Interception.StandIns standIns = Interception.StandIns.DIRECT;
    boolean reachesBean;

    private final SpringLayer layer;
    private final SpringAop spring;
    private final Guard guard;
    private final Object config;
    private final @Nullable Object target;
    private final List<?> outer;
    private final List<?> inner;
    private boolean answeredByStandIn;

    SpringCall(SpringLayer layer, Guard guard, Object config, @Nullable Object target, List<?> chain, int place) {
        this.layer = layer;
        this.spring = layer.spring;
        this.guard = guard;
        this.config = config;
        this.target = target;
        this.outer = chain.subList(0, place);
        this.inner = chain.subList(place, chain.size());
    }

    @Override
    public @Nullable Object invoke(@Nullable Object self, @Nullable Object[] arguments) throws Throwable {
        Object proxy = requireNonNull(self);
        List<Object> chain = new ArrayList<>();
        for (Object interceptor : outer) {
            if (SpringInterceptor.of(interceptor) == SpringInterceptor.CACHE && layer.storesResults()) {
                chain.addAll(keepingStandInsOutOf(interceptor));
            } else {
                chain.add(interceptor);
            }
        }
        chain.add(spring.interceptor(invocation -> guarded(proxy, spring.arguments(invocation))));
        boolean exposes = spring.exposesProxy(config);
        Object exposedBefore = exposes ? spring.setCurrentProxy(proxy) : null;
        try {
            Object result = spring.proceed(spring.invocation(proxy, target, layer.method, arguments, chain));
            return result != null
                            && result == target
                            && layer.method.getReturnType().isInstance(proxy)
                    ? proxy
                    : result;
        } catch (Throwable thrown) {
            throw mayThrow(proxy, thrown) ? thrown : new UndeclaredThrowableException(thrown);
        } finally {
            if (exposes) {
                spring.setCurrentProxy(exposedBefore);
            }
        }
    }

    @Override
    public @Nullable Object proceed(Call call, BeanCall bean) throws Throwable {
        Object proxy = requireNonNull(call.self);
        return runInner(
                proxy,
                call.arguments,
                bean.isStandIn()
                        ? without(
                                inner,
                                kind -> kind.belongsInside()
                                        || (kind == SpringInterceptor.CACHE && layer.storesResults()))
                        : inner,
                invocation -> bean.arrive(
                        proxy, spring.arguments(invocation), (self, arguments) -> spring.proceed(invocation)));
    }

    private @Nullable Object guarded(Object proxy, @Nullable Object[] arguments) throws Throwable {
        // A cache that is ordered after the transaction is inside the rule, but its hits need no dependency.
        if (reachesBean
                && layer.storesResults()
                && SpringLayer.any(inner, SpringInterceptor.CACHE::equals)
                && !guard.isClosedFor(proxy, arguments)) {
            AtomicBoolean missed = new AtomicBoolean();
            try {
                Object cached = runInner(proxy, arguments, upToCache(), invocation -> {
                    missed.set(true);
                    throw new Bypass(null);
                });
                if (!missed.get()) {
                    return cached;
                }
            } catch (Throwable thrown) {
                // On a miss it is the bypass, or whatever an aspect before the cache has made of that.
                if (!missed.get()) {
                    throw thrown;
                }
            }
        }
        Interception interception = new Interception(this, standIns, reachesBean);
        Object answer = interception.call(guard, proxy, arguments);
        answeredByStandIn = !layer.returnsAsync() && !interception.cameFromBody(answer);
        return answer;
    }

    /** What a cache hit passes, but for the transaction. */
    private List<?> upToCache() {
        int end = inner.size();
        while (SpringInterceptor.of(inner.get(end - 1)) != SpringInterceptor.CACHE) {
            end--;
        }
        return without(inner.subList(0, end), SpringInterceptor::belongsInside);
    }

    private static List<?> without(List<?> chain, Predicate<SpringInterceptor> unwanted) {
        return chain.stream()
                .filter(interceptor -> !unwanted.test(SpringInterceptor.of(interceptor)))
                .collect(Collectors.toList());
    }

    private @Nullable Object runInner(Object proxy, @Nullable Object[] arguments, List<?> part, SpringAop.Advice last)
            throws Throwable {
        List<Object> chain = new ArrayList<>(without(outer, kind -> kind != SpringInterceptor.EXPOSE));
        chain.addAll(part);
        chain.add(spring.interceptor(last));
        return Exemption.callAsApp(
                (self, given) -> spring.proceed(spring.invocation(proxy, target, layer.method, given, chain)),
                proxy,
                arguments.clone());
    }

    /** A cache stores nothing when the call throws, so a fallback's answer gets past it as an exception. */
    private List<Object> keepingStandInsOutOf(Object cache) {
        Object before = spring.interceptor(invocation -> {
            try {
                return spring.proceed(invocation);
            } catch (Bypass bypass) {
                return bypass.answer;
            }
        });
        Object after = spring.interceptor(invocation -> {
            Object answer = spring.proceed(invocation);
            if (answeredByStandIn) {
                throw new Bypass(answer);
            }
            return answer;
        });
        return Arrays.asList(before, cache, after);
    }

    /** Kotlin declares no exceptions, so Spring's subclass proxies let any through for it. */
    private boolean mayThrow(Object proxy, Throwable thrown) {
        return thrown instanceof RuntimeException
                || thrown instanceof Error
                || Arrays.stream(layer.method.getExceptionTypes()).anyMatch(declared -> declared.isInstance(thrown))
                || (!Proxy.isProxyClass(proxy.getClass())
                        && Arrays.stream(layer.method.getDeclaringClass().getDeclaredAnnotations())
                                .anyMatch(found ->
                                        found.annotationType().getName().equals("kotlin.Metadata")));
    }

    /** Carries an answer past a cache interceptor. */
    private static final class Bypass extends RuntimeException {
        private static final long serialVersionUID = 1L;

        final transient @Nullable Object answer;

        Bypass(@Nullable Object answer) {
            super(null, null, false, false);
            this.answer = answer;
        }
    }
}
