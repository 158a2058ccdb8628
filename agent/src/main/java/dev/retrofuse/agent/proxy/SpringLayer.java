package dev.retrofuse.agent.proxy;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.bridge.Activation;
import dev.retrofuse.agent.guard.dispatch.Detour;
import dev.retrofuse.agent.guard.dispatch.Guard;
import dev.retrofuse.agent.guard.dispatch.ProxyLayer;
import dev.retrofuse.agent.jvm.ClassFiles;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.agent.proxy.Interception.StandIns;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rule's place in a Spring proxy's chain: just before the first transaction or retry, or else last. It looks
 * on each call, because the instances of one proxy class differ, and a chain can change while the app runs.
 */
final class SpringLayer implements ProxyLayer {
    final SpringAop spring;

    /** The method as Spring knows it: declared by the bean's class or interface. */
    final Method method;

    private final Placement placement;
    private final boolean storesResults;

    private SpringLayer(Class<?> proxyClass, Placement placement) throws ReflectiveOperationException {
        this.spring = new SpringAop(proxyClass);
        this.method = overriddenBy(proxyClass, placement);
        this.placement = placement;
        this.storesResults = !placement.annotated.onlyEvicts();
    }

    static @Nullable ProxyLayer of(Class<?> proxyClass, Placement placement) {
        try {
            return new SpringLayer(proxyClass, placement);
        } catch (ReflectiveOperationException unknownSpring) {
            Log.debug("the interceptors of " + proxyClass.getName() + " cannot be read: " + unknownSpring);
            return placement.annotated.checksAccess() ? placement.withoutStandIns() : null;
        }
    }

    @Override
    public @Nullable Activation enter(Guard guard, Object proxy) throws Throwable {
        Object config = spring.config(proxy);
        boolean fixed = spring.hasFixedTarget(config);
        Object target = fixed ? spring.fixedTarget(config) : null;
        List<?> chain = spring.chain(config, method, target);
        boolean beforeAnotherProxy = target != null && SpringProxies.isProxy(target.getClass());
        if ((!fixed || beforeAnotherProxy)
                && !any(chain, kind -> kind.belongsInside() || kind == SpringInterceptor.CACHE)) {
            return PASS;
        }
        if (!fixed) {
            boolean mayCheck = placement.annotated.checksAccess() || any(chain, SpringInterceptor::mayCheckAccess);
            return mayCheck ? placement.withoutStandIns().enter(guard, proxy) : null;
        }
        boolean hasBean = target != null && SpringProxies.standsFor(proxy, target);
        int place = placeIn(chain, hasBean);
        List<?> inner = chain.subList(place, chain.size());
        boolean checkedFurtherIn =
                beforeAnotherProxy && placement.hasStandIns && mayCheckAccess(requireNonNull(target));
        StandIns standIns = checkedFurtherIn ? placement.standInsOff() : standInsFor(inner, hasBean);
        boolean nothingToSee = hasBean
                ? !any(inner, kind -> kind != SpringInterceptor.TRANSACTION && kind != SpringInterceptor.EXPOSE)
                : !any(inner, SpringInterceptor.CACHE::equals);
        if (standIns == StandIns.DIRECT
                && nothingToSee
                && !any(chain.subList(0, place), kind -> kind != SpringInterceptor.EXPOSE)) {
            return null;
        }
        SpringCall call = new SpringCall(this, guard, config, target, chain, place);
        call.standIns = standIns;
        call.reachesBean = hasBean && !placement.returnsAsync;
        return new Detour(call);
    }

    /** False if all that the app's cache does for this method is to evict, which a fallback's answer should do too. */
    boolean storesResults() {
        return storesResults;
    }

    boolean returnsAsync() {
        return placement.returnsAsync;
    }

    /** How many interceptors come before the rule. */
    private int placeIn(List<?> chain, boolean hasBean) {
        int place = 0;
        boolean found = false;
        for (int i = 0; i < chain.size(); i++) {
            SpringInterceptor kind = SpringInterceptor.of(chain.get(i));
            // An async value reaches the cache later, when a fallback's can no longer be told from the body's.
            boolean wouldCacheFallback =
                    kind == SpringInterceptor.CACHE && placement.returnsAsync && placement.hasStandIns;
            if (kind == SpringInterceptor.ASYNC) {
                found = false;
            } else if (kind.belongsInside() || wouldCacheFallback) {
                found = true;
            }
            if (!found && (hasBean || kind != SpringInterceptor.OTHER)) {
                place = i + 1;
            }
        }
        return place;
    }

    private StandIns standInsFor(List<?> inner, boolean hasBean) {
        if (!hasBean) {
            return any(inner, kind -> kind.mayCheckAccess() && kind != SpringInterceptor.OTHER)
                    ? placement.standInsOff()
                    : StandIns.DIRECT;
        }
        if (placement.returnsAsync) {
            return any(inner, SpringInterceptor::mayCheckAccess) ? placement.standInsOff() : StandIns.DIRECT;
        }
        return any(inner, kind -> kind.mayCheckAccess() || kind == SpringInterceptor.VALIDATION)
                ? StandIns.INTERCEPTED
                : StandIns.DIRECT;
    }

    /** Whether this proxy, or one behind it, has any advice that may be an access check. */
    private boolean mayCheckAccess(Object proxy) throws Throwable {
        Object target = spring.hasFixedTarget(proxy) ? spring.fixedTarget(proxy) : null;
        boolean hasBean = target != null && SpringProxies.standsFor(proxy, target);
        return any(
                        spring.allAdvice(proxy),
                        kind -> kind.mayCheckAccess() && (hasBean || kind != SpringInterceptor.OTHER))
                || (target != null && SpringProxies.isProxy(target.getClass()) && mayCheckAccess(target));
    }

    static boolean any(List<?> chain, Predicate<SpringInterceptor> test) {
        for (Object interceptor : chain) {
            if (test.test(SpringInterceptor.of(interceptor))) {
                return true;
            }
        }
        return false;
    }

    private static Method overriddenBy(Class<?> proxyClass, Placement placement) throws NoSuchMethodException {
        for (Class<?> type : ClassFiles.supertypes(proxyClass)) {
            for (Method declared : type == proxyClass ? new Method[0] : type.getDeclaredMethods()) {
                if (declared.getName().equals(placement.method.name)
                        && declared.getReturnType() == placement.type.returnType()
                        && Arrays.equals(declared.getParameterTypes(), placement.type.parameterArray())) {
                    return declared;
                }
            }
        }
        throw new NoSuchMethodException(placement.method.toString());
    }
}
