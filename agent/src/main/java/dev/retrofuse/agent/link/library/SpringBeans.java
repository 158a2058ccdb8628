package dev.retrofuse.agent.link.library;

import dev.retrofuse.agent.jvm.SpringFactories;
import dev.retrofuse.agent.link.reflect.AppLoader;
import dev.retrofuse.agent.link.reflect.LinkException;
import dev.retrofuse.agent.link.reflect.Member;
import dev.retrofuse.agent.proxy.SpringProxies;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;

/** Spring's beans, reached by reflection on the app's own copy of Spring. */
public final class SpringBeans {
    private SpringBeans() {}

    /** Whether a proxy passes calls of this method on to its bean. */
    public static boolean isProxied(Member method) {
        return Modifier.isPublic(method.modifiers)
                && (!Modifier.isFinal(method.modifiers) || SpringProxies.isProxy(method.owner));
    }

    /** A public method goes through the proxy, and so gets its transaction. Any other needs the real bean's fields. */
    public static Object receiverFor(Member method, Object object) {
        return isProxied(method) && method.owner.isInstance(object) ? object : SpringProxies.unwrap(object);
    }

    /**
     * The bean of this type in the app's running contexts.
     *
     * @throws LinkException if there is none
     */
    public static Object find(Class<?> type, Class<?> askedBy) {
        List<String> reasons = new ArrayList<>();
        try {
            Class<?> factoryType = Class.forName(SpringFactories.TYPE, false, AppLoader.of(askedBy));
            for (Object factory : nearestFirst(SpringFactories.of(factoryType), factoryType, askedBy)) {
                try {
                    return factoryType.getMethod("getBean", Class.class).invoke(factory, type);
                } catch (InvocationTargetException notInThisOne) {
                    reasons.add(String.valueOf(notInThisOne.getTargetException().getMessage()));
                }
            }
        } catch (ReflectiveOperationException e) {
            reasons.add("this is not a Spring app: " + e);
        }
        throw new LinkException(reasons.isEmpty() ? "no Spring context is running" : reasons.get(0));
    }

    /** The contexts that define the protected bean come first. Each looks in its own parents. */
    private static Collection<Object> nearestFirst(List<Object> running, Class<?> factoryType, Class<?> askedBy)
            throws ReflectiveOperationException {
        Method namesForType = factoryType.getMethod("getBeanNamesForType", Class.class, boolean.class, boolean.class);
        Deque<Object> factories = new ArrayDeque<>();
        for (Object factory : running) {
            if (running.size() > 1 && ((String[]) namesForType.invoke(factory, askedBy, true, false)).length > 0) {
                factories.addFirst(factory);
            } else {
                factories.addLast(factory);
            }
        }
        return factories;
    }
}
