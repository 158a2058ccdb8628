package dev.retrofuse.agent.jvm;

import static java.util.Objects.requireNonNull;

import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The app's bean factories. Spring lists those itself, for serialization, so finding them needs no weaving and works after an attach too. */
public final class SpringFactories {
    public static final String TYPE = "org.springframework.beans.factory.support.DefaultListableBeanFactory";

    private SpringFactories() {}

    /** @param type one copy of the class that {@link #TYPE} names */
    public static List<Object> of(Class<?> type) throws ReflectiveOperationException {
        List<Object> factories = new ArrayList<>();
        for (Object reference :
                ((Map<?, ?>) requireNonNull(Internals.staticField(type, "serializableFactories"))).values()) {
            Object factory = ((Reference<?>) reference).get();
            if (factory != null) {
                factories.add(factory);
            }
        }
        return factories;
    }
}
