package dev.retrofuse.agent.link;

import dev.retrofuse.agent.jvm.ClassFiles;
import dev.retrofuse.agent.jvm.Internals;
import java.lang.ref.Reference;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Spring's proxies and beans, reached by reflection on the app's own copy of Spring. */
final class SpringBeans {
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

    private SpringBeans() {}

    static boolean isProxy(Class<?> type) {
        return PROXIES.get(type).isPresent();
    }

    /** Whether a proxy passes calls of this method on to its bean. */
    static boolean isProxied(Member method) {
        return Modifier.isPublic(method.modifiers) && (!Modifier.isFinal(method.modifiers) || isProxy(method.owner));
    }

    /** A public method goes through the proxy, and so gets its transaction. Any other needs the real bean's fields. */
    static Object receiverFor(Member method, Object object) {
        return isProxied(method) && method.owner.isInstance(object) ? object : unwrap(object);
    }

    /** The bean behind any number of proxies; the object itself if it is no proxy, or has no one bean behind it. */
    static Object unwrap(Object object) {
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

    /**
     * The bean of this type in the app's running contexts. Spring lists those itself, for serialization, so finding
     * them needs no weaving and works after an attach too.
     *
     * @throws Unfit if there is none
     */
    static Object find(Class<?> type, Class<?> askedBy) {
        List<String> reasons = new ArrayList<>();
        try {
            Class<?> factoryType = Class.forName(
                    "org.springframework.beans.factory.support.DefaultListableBeanFactory",
                    false,
                    Target.appLoader(askedBy));
            Internals.open(factoryType);
            Field running = factoryType.getDeclaredField("serializableFactories");
            running.setAccessible(true);
            for (Object factory : nearestFirst((Map<?, ?>) running.get(null), factoryType, askedBy)) {
                try {
                    return factoryType.getMethod("getBean", Class.class).invoke(factory, type);
                } catch (InvocationTargetException notInThisOne) {
                    reasons.add(String.valueOf(notInThisOne.getTargetException().getMessage()));
                }
            }
        } catch (ReflectiveOperationException e) {
            reasons.add("this is not a Spring app: " + e);
        }
        throw new Unfit(reasons.isEmpty() ? "no Spring context is running" : reasons.get(0));
    }

    /** The contexts that define the protected bean come first. Each looks in its own parents. */
    private static Collection<Object> nearestFirst(Map<?, ?> running, Class<?> factoryType, Class<?> askedBy)
            throws ReflectiveOperationException {
        Method namesForType = factoryType.getMethod("getBeanNamesForType", Class.class, boolean.class, boolean.class);
        Deque<Object> factories = new ArrayDeque<>();
        for (Object reference : running.values()) {
            Object factory = ((Reference<?>) reference).get();
            if (factory == null) {
                continue;
            }
            if (running.size() > 1 && ((String[]) namesForType.invoke(factory, askedBy, true, false)).length > 0) {
                factories.addFirst(factory);
            } else {
                factories.addLast(factory);
            }
        }
        return factories;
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
                if (!Target.isJdk(implemented) && !implemented.getName().startsWith("org.springframework.")) {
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
