package dev.retrofuse.agent.proxy;

import dev.retrofuse.agent.jvm.ClassFiles;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the bean behind a Spring proxy, by reflection on the app's own copy of Spring. */
public final class SpringProxies {
    private static final int MAX_NESTED_PROXIES = 16;

    private static final ClassValue<Optional<ProxyClass>> PROXIES = new ClassValue<Optional<ProxyClass>>() {
        @Override
        protected Optional<ProxyClass> computeValue(Class<?> type) {
            Class<?> advised = ClassFiles.supertype(type, "org.springframework.aop.framework.Advised");
            try {
                return advised == null || ClassFiles.supertype(type, "org.springframework.aop.SpringProxy") == null
                        ? Optional.empty()
                        : Optional.of(new ProxyClass(type, advised));
            } catch (ReflectiveOperationException notSpringsAfterAll) {
                return Optional.empty();
            }
        }
    };

    private SpringProxies() {}

    public static boolean isProxy(Class<?> type) {
        return PROXIES.get(type).isPresent();
    }

    /** The bean behind any number of proxies; the object itself if it is no proxy, or has no one bean behind it. */
    public static Object unwrap(Object object) {
        Object bean = object;
        for (int depth = 0; depth < MAX_NESTED_PROXIES; depth++) {
            ProxyClass proxy = PROXIES.get(bean.getClass()).orElse(null);
            Object behind = proxy == null ? null : proxy.beanBehind(bean);
            if (behind == null) {
                break;
            }
            bean = behind;
        }
        return bean;
    }

    /** Whether the target has the app's methods, rather than being a helper of interceptors that implement them. */
    static boolean standsFor(Object proxy, Object target) {
        return PROXIES.get(proxy.getClass()).map(type -> type.standsFor(target)).orElse(true);
    }

    /** How to look behind the instances of one proxy class. */
    private static final class ProxyClass {
        private final Method getTargetSource;
        private final Method getTarget;
        private final Class<?> beanMaker;

        /** The app's own interfaces, if this is a JDK proxy. */
        private final List<Class<?>> interfaces = new ArrayList<>();

        ProxyClass(Class<?> type, Class<?> advised) throws ReflectiveOperationException {
            getTargetSource = advised.getMethod("getTargetSource");
            getTarget = getTargetSource.getReturnType().getMethod("getTarget");
            beanMaker = Class.forName(
                    "org.springframework.aop.target.AbstractPrototypeBasedTargetSource",
                    false,
                    advised.getClassLoader());
            for (Class<?> implemented : Proxy.isProxyClass(type) ? type.getInterfaces() : new Class<?>[0]) {
                if (!ClassFiles.isJdk(implemented) && !implemented.getName().startsWith("org.springframework.")) {
                    interfaces.add(implemented);
                }
            }
        }

        @Nullable
        Object beanBehind(Object proxy) {
            try {
                Object source = getTargetSource.invoke(proxy);
                // Asking a pool or a prototype source for its target would borrow or create a bean.
                Object target = beanMaker.isInstance(source) ? null : getTarget.invoke(source);
                return target != null && standsFor(target) ? target : null;
            } catch (ReflectiveOperationException noTargetNow) {
                return null;
            }
        }

        /** Behind a Spring Data repository is a generic store that has none of the app's methods. */
        private boolean standsFor(Object target) {
            for (Class<?> implemented : interfaces) {
                if (implemented.isInstance(target)) {
                    return true;
                }
            }
            return interfaces.isEmpty();
        }
    }
}
