package dev.retrofuse.agent.proxy;

import dev.retrofuse.agent.bridge.Activation;
import dev.retrofuse.agent.guard.Guard;
import dev.retrofuse.agent.guard.Interception.StandIns;
import dev.retrofuse.agent.guard.ProxyLayer;
import dev.retrofuse.agent.jvm.ClassFiles;
import dev.retrofuse.agent.jvm.Log;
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

    private SpringLayer(Class<?> proxyClass, Placement placement) throws ReflectiveOperationException {
        this.spring = new SpringAop(proxyClass);
        this.method = overriddenBy(proxyClass, placement);
        this.placement = placement;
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
        boolean checkedFurtherIn = beforeAnotherProxy
                && placement.annotated.checksAccess()
                && !any(chain, SpringInterceptor.ACCESS_CHECK::equals);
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
