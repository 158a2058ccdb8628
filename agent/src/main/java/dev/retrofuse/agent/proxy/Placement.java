package dev.retrofuse.agent.proxy;

import dev.retrofuse.agent.guard.dispatch.ProxyLayer;
import dev.retrofuse.agent.proxy.Interception.StandIns;
import dev.retrofuse.agent.status.RuleStatus;
import dev.retrofuse.agent.status.WovenMethod;
import java.lang.invoke.MethodType;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Where the rule of one woven method runs. It belongs inside the app's access checks, so that they apply to every
 * answer, and outside its transaction, so that a failure is rolled back before a retry or a fallback.
 */
public final class Placement {
    final WovenMethod method;
    final MethodType type;
    final BeanMethod annotated;
    private final RuleStatus status;

    /** Whether the rule has fallbacks or a cache. */
    public boolean hasStandIns;

    /** Whether the method returns a future or a publisher that the rule follows. */
    public boolean returnsAsync;

    private volatile boolean reportedOff;

    public Placement(WovenMethod method, MethodType type, Class<?> subject, RuleStatus status) {
        this.method = method;
        this.type = type;
        this.annotated = new BeanMethod(subject, method.name, type.parameterCount());
        this.status = status;
    }

    public static boolean isEjbView(Class<?> type) {
        return ContainerProxy.of(type) == ContainerProxy.EJB_VIEW;
    }

    /** Whether the app changes a result for each caller, and in place, so that no other caller may be given it. */
    public boolean filtersResult() {
        return annotated.filtersResult();
    }

    /** Null if the method is guarded like any other. */
    public @Nullable ProxyLayer layer(Class<?> declaring) {
        if (method.onSpringProxy) {
            return SpringLayer.of(declaring, this);
        }
        ContainerProxy container = ContainerProxy.of(declaring);
        if (container == ContainerProxy.CLIENT_PROXY || annotated.isOfDecorator()) {
            return pass();
        }
        if (container == ContainerProxy.INTRODUCTION) {
            return annotated.mayBeRefused() ? withoutStandIns() : null;
        }
        if (container != null) {
            return annotated.runsOnAnotherThread() ? pass() : inContainer(container, declaring);
        }
        return hasStandIns && annotated.checksAccess() && mayRunInterceptors(declaring) ? withoutStandIns() : null;
    }

    /** Whether the method only passes its calls on, through the app's interceptors, to a bean that is woven too. */
    public boolean standsForBean(Class<?> declaring, Class<?> subject) {
        ContainerProxy container = ContainerProxy.of(declaring);
        return method.onSpringProxy
                ? !SpringProxies.isProxy(subject)
                : container != null && container != ContainerProxy.INTRODUCTION;
    }

    /** Guards the call outside all interceptors, some of which may be access checks. */
    ProxyLayer withoutStandIns() {
        StandIns off = standInsOff();
        return (guard, proxy) -> Interception.aroundProxy(guard, off, false);
    }

    StandIns standInsOff() {
        if (hasStandIns && !reportedOff) {
            reportedOff = true;
            status.problem("fallbacks and caches are off for " + method
                    + ", since the agent cannot be sure that the app's access checks would apply to their answers;"
                    + " protect the method that it calls after the checks");
        }
        return StandIns.OFF;
    }

    private static ProxyLayer pass() {
        return (guard, proxy) -> ProxyLayer.PASS;
    }

    private ProxyLayer inContainer(ContainerProxy kind, Class<?> declaring) {
        ProxyLayer cautious = amongInterceptors(kind, declaring);
        if (kind != ContainerProxy.WELD_SUBCLASS || annotated.mayBeRefused() || annotated.isCached()) {
            return cautious;
        }
        // Outside its interceptors, a public fallback gets its own. Inside, Weld would take it for a self-invocation.
        return (guard, bean) -> ContainerProxy.hasWeldDecorators(bean) ? cautious.enter(guard, bean) : null;
    }

    private ProxyLayer amongInterceptors(ContainerProxy kind, Class<?> declaring) {
        boolean belongsOutside = kind == ContainerProxy.EJB_VIEW
                || annotated.isTransactional()
                || annotated.isRetried()
                || (annotated.isCached() && hasStandIns);
        if (returnsAsync || !belongsOutside) {
            return pass();
        }
        if (annotated.isCached()) {
            // Going through the interceptors would put a fallback's answer in the app's cache.
            StandIns standIns =
                    annotated.mayBeRefused() || kind == ContainerProxy.EJB_VIEW ? standInsOff() : StandIns.DIRECT;
            return (guard, proxy) -> Interception.aroundProxy(guard, standIns, true);
        }
        Class<?> parent = declaring.getSuperclass();
        boolean extendsBean = kind != ContainerProxy.EJB_VIEW || !isInterfaceView(parent);
        return (guard, proxy) -> extendsBean || isBeanWoven()
                ? Interception.aroundProxy(guard, StandIns.INTERCEPTED, true)
                : withoutStandIns().enter(guard, proxy);
    }

    private boolean isInterfaceView(Class<?> parent) {
        return Arrays.stream(parent.getMethods())
                .noneMatch(declared -> declared.getName().equals(method.name));
    }

    /** A stand-in takes the bean's place in the bean's advice. Without that advice, the bean would really be called. */
    private boolean isBeanWoven() {
        return status.protectsAny(other -> other != method
                && other.nameAndDescriptor.equals(method.nameAndDescriptor)
                && ContainerProxy.named(other.className) == null);
    }

    /** A class that some other framework has generated, or that AspectJ has woven, has its checks inside the method. */
    private static boolean mayRunInterceptors(Class<?> type) {
        return Proxy.isProxyClass(type)
                || type.getName().contains("$$")
                || type.getName().contains("$ByteBuddy$")
                || Arrays.stream(type.getDeclaredFields())
                        .anyMatch(field -> field.getName().startsWith("ajc$"));
    }
}
