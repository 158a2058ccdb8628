package dev.retrofuse.agent.telemetry;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A flight recorder event whose fields are text. Java 8's API lacks {@code jdk.jfr}, although its updates have it. */
final class FlightEventType {
    private final Object factory;
    private final Method newEvent;
    private final Method set;
    private final Method commit;

    FlightEventType(String name, String... fields) {
        try {
            List<Object> annotations = Arrays.asList(
                    annotation("Name", "dev.retrofuse." + name),
                    annotation("Label", name),
                    annotation("Category", new String[] {"Retrofuse"}),
                    // In an outage every call is an event, and a stack trace would be most of its cost.
                    annotation("StackTrace", false));
            List<Object> descriptors = new ArrayList<>();
            for (String field : fields) {
                descriptors.add(jfr("ValueDescriptor")
                        .getConstructor(Class.class, String.class)
                        .newInstance(String.class, field));
            }
            factory = jfr("EventFactory")
                    .getMethod("create", List.class, List.class)
                    .invoke(null, annotations, descriptors);
            newEvent = jfr("EventFactory").getMethod("newEvent");
            set = jfr("Event").getMethod("set", int.class, Object.class);
            commit = jfr("Event").getMethod("commit");
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot register the event " + name, e);
        }
    }

    /** Does nothing unless a recording runs that has not turned it off. */
    void commit(String... values) {
        try {
            Object event = newEvent.invoke(factory);
            for (int field = 0; field < values.length; field++) {
                set.invoke(event, field, values[field]);
            }
            commit.invoke(event);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot record an event", e);
        }
    }

    private static Object annotation(String type, Object value) throws ReflectiveOperationException {
        return jfr("AnnotationElement")
                .getConstructor(Class.class, Object.class)
                .newInstance(jfr(type), value);
    }

    private static Class<?> jfr(String simpleName) throws ClassNotFoundException {
        return Class.forName("jdk.jfr." + simpleName);
    }
}
