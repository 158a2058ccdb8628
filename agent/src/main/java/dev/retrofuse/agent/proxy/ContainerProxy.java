package dev.retrofuse.agent.proxy;

import java.lang.reflect.Proxy;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The classes that CDI, EJB and similar containers generate, by name. None of them can list its interceptors. */
enum ContainerProxy {
    /** Only finds the instance or the decorator to call: Weld, Quarkus and OpenWebBeans. */
    CLIENT_PROXY("_WeldClientProxy|_Weld\\$(Enterprise)?Proxy\\$|_ClientProxy$|\\$\\$OwbNormalScopeProxy"),
    /** Is the bean itself, and runs its decorators and the interceptors that its annotations name. */
    WELD_SUBCLASS("_WeldSubclass"),
    /** May run code that no annotation shows: Quarkus, OpenWebBeans, Guice and Micronaut. */
    INTERCEPTING("_Subclass$|\\$\\$OwbInterceptProxy|\\$\\$EnhancerByGuice\\$\\$|\\$Definition\\$Intercepted$"),
    /** Implements an interface with interceptors alone, as Micronaut's clients and repositories do. */
    INTRODUCTION("\\$Intercepted$"),
    /** Is transactional by default, and borrows a bean for each call: WildFly, Payara, Liberty and TomEE. */
    EJB_VIEW("\\$\\$\\$view\\d|__EJB31_Generated__.*__Bean__|\\bEJSLocal|\\$\\$LocalBeanProxy");

    private final Pattern name;

    ContainerProxy(String name) {
        this.name = Pattern.compile(name);
    }

    static @Nullable ContainerProxy named(String className) {
        for (ContainerProxy kind : values()) {
            if (kind.name.matcher(className).find()) {
                return kind;
            }
        }
        return null;
    }

    /** True too if it cannot be told. */
    static boolean hasWeldDecorators(Object subclass) {
        try {
            Object handler = subclass.getClass().getMethod("weld_getHandler").invoke(subclass);
            return handler.getClass().getMethod("getOuterDecorator").invoke(handler) != null;
        } catch (ReflectiveOperationException | RuntimeException unknownWeld) {
            return true;
        }
    }

    static @Nullable ContainerProxy of(Class<?> type) {
        for (Class<?> implemented : Proxy.isProxyClass(type) ? type.getInterfaces() : new Class<?>[0]) {
            // How Payara and TomEE mark the JDK proxy of a business interface.
            if (implemented.getName().endsWith(".IndirectlySerializable")
                    || implemented.getName().endsWith(".IntraVmProxy")) {
                return EJB_VIEW;
            }
        }
        return named(type.getName());
    }
}
