package dev.retrofuse.agent.telemetry;

import dev.retrofuse.agent.jvm.ClassFiles;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.agent.status.AgentRegistry;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** Adds the breakers to Spring Boot's health page. It is always UP, since restarting an app mends no dependency. */
final class SpringHealth implements Exporter {
    private static final String NAME = "retrofuse";

    /** The package of the registries, and that of the other types: up to Spring Boot 3, and from 4 on. */
    private static final String[][] PACKAGES = {
        {"org.springframework.boot.actuate.health.", "org.springframework.boot.actuate.health."},
        {"org.springframework.boot.health.registry.", "org.springframework.boot.health.contributor."}
    };

    private final Set<Object> joined = Collections.newSetFromMap(new WeakHashMap<>());

    @Override
    public boolean update(AgentRegistry registry, List<Object> beans) throws ReflectiveOperationException {
        for (Object bean : beans) {
            if (bean.getClass().getName().endsWith("HealthContributorRegistry") && joined.add(bean)) {
                join(bean, registry);
            }
        }
        // A health page has no metrics.
        return false;
    }

    @Override
    public void close() throws ReflectiveOperationException {
        for (Object contributors : joined) {
            method(contributors, "unregisterContributor").invoke(contributors, NAME);
        }
    }

    private void join(Object contributors, AgentRegistry registry) throws ReflectiveOperationException {
        ClassLoader loader = contributors.getClass().getClassLoader();
        for (String[] packages : PACKAGES) {
            boolean reactive = isA(contributors, packages[0] + "ReactiveHealthContributorRegistry");
            if (reactive || isA(contributors, packages[0] + "HealthContributorRegistry")) {
                Class<?> indicator = Class.forName(packages[1] + "HealthIndicator", false, loader);
                Object contributor =
                        Proxy.newProxyInstance(loader, new Class<?>[] {indicator}, new Indicator(registry));
                if (reactive) {
                    contributor = Class.forName(packages[1] + "ReactiveHealthContributor", false, loader)
                            .getMethod("adapt", indicator.getInterfaces()[0])
                            .invoke(null, contributor);
                }
                register(contributors, contributor);
                return;
            }
        }
    }

    private void register(Object contributors, Object contributor) throws ReflectiveOperationException {
        if (method(contributors, "getContributor").invoke(contributors, NAME) == null) {
            method(contributors, "registerContributor").invoke(contributors, NAME, contributor);
        } else {
            // The app's own is not ours to take back.
            joined.remove(contributors);
            Log.debug("the app has a health contributor called " + NAME + " of its own");
        }
    }

    private static boolean isA(Object bean, String type) {
        return ClassFiles.supertype(bean.getClass(), type) != null;
    }

    /** From an interface, since the class may be private. */
    private static Method method(Object contributors, String name) throws NoSuchMethodException {
        for (Class<?> type : ClassFiles.supertypes(contributors.getClass())) {
            for (Method method : type.isInterface() ? type.getMethods() : new Method[0]) {
                if (method.getName().equals(name)) {
                    return method;
                }
            }
        }
        throw new NoSuchMethodException(name);
    }

    /** A {@code HealthIndicator}. Each of its methods returns a {@code Health}, and some are told whether to include details. */
    private static final class Indicator implements InvocationHandler {
        private final AgentRegistry registry;

        Indicator(AgentRegistry registry) {
            this.registry = registry;
        }

        @Override
        public Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
                throws ReflectiveOperationException {
            if (method.getDeclaringClass() == Object.class) {
                return arguments == null ? method.invoke(this) : proxy == arguments[0];
            }
            Object health = method.getReturnType().getMethod("up").invoke(null);
            if (arguments == null || (Boolean) arguments[0]) {
                health.getClass().getMethod("withDetails", Map.class).invoke(health, details());
            }
            return health.getClass().getMethod("build").invoke(health);
        }

        /** An exception from here would make the app's health page fail. */
        private Map<String, Object> details() {
            try {
                return HealthDetails.of(registry);
            } catch (RuntimeException | Error fault) {
                Log.fault("describing the breakers' health", fault);
                return Collections.emptyMap();
            }
        }
    }
}
