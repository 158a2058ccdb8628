package dev.retrofuse.agent.link;

import dev.retrofuse.agent.jvm.ClassFiles;
import dev.retrofuse.agent.jvm.Internals;
import java.lang.ref.Reference;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Spring's proxies and beans, reached by reflection on the app's own copy of Spring. */
final class SpringBeans {
    private static final int MAX_NESTED_PROXIES = 16;

    private static final ClassValue<Optional<Method>> GET_TARGET_SOURCE = new ClassValue<Optional<Method>>() {
        @Override
        protected Optional<Method> computeValue(Class<?> type) {
            Class<?> advised = ClassFiles.supertype(type, "org.springframework.aop.framework.Advised");
            try {
                return advised == null || ClassFiles.supertype(type, "org.springframework.aop.SpringProxy") == null
                        ? Optional.empty()
                        : Optional.of(advised.getMethod("getTargetSource"));
            } catch (NoSuchMethodException notSpringsAfterAll) {
                return Optional.empty();
            }
        }
    };

    private SpringBeans() {}

    static boolean isProxy(Class<?> type) {
        return GET_TARGET_SOURCE.get(type).isPresent();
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
            Method getTargetSource = GET_TARGET_SOURCE.get(bean.getClass()).orElse(null);
            Object behind = getTargetSource == null ? null : targetOf(bean, getTargetSource);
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
        String why = "no Spring context is running";
        try {
            Class<?> factoryType = Class.forName(
                    "org.springframework.beans.factory.support.DefaultListableBeanFactory",
                    false,
                    Target.appLoader(askedBy));
            Internals.open(factoryType);
            Field running = factoryType.getDeclaredField("serializableFactories");
            running.setAccessible(true);
            for (Object reference : ((Map<?, ?>) running.get(null)).values()) {
                Object factory = ((Reference<?>) reference).get();
                try {
                    if (factory != null) {
                        return factoryType.getMethod("getBean", Class.class).invoke(factory, type);
                    }
                } catch (InvocationTargetException notInThisOne) {
                    why = String.valueOf(notInThisOne.getTargetException().getMessage());
                }
            }
        } catch (ReflectiveOperationException e) {
            why = "this is not a Spring app: " + e;
        }
        throw new Unfit(why);
    }

    /** Asking a pool or a prototype source for its target would borrow or create a bean. */
    private static @Nullable Object targetOf(Object proxy, Method getTargetSource) {
        try {
            Object source = getTargetSource.invoke(proxy);
            boolean makesBeans = ClassFiles.supertype(
                            source.getClass(), "org.springframework.aop.target.AbstractPrototypeBasedTargetSource")
                    != null;
            return makesBeans
                    ? null
                    : getTargetSource.getReturnType().getMethod("getTarget").invoke(source);
        } catch (ReflectiveOperationException noTargetNow) {
            return null;
        }
    }
}
