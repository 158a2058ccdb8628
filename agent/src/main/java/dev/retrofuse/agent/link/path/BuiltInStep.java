package dev.retrofuse.agent.link.path;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Proxy;
import java.util.Collection;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A step of a path that the agent works out itself, for JDK types that have no such getter. Each gives text. */
final class BuiltInStep {
    private final Predicate<Class<?>> reads;
    private final Reader reader;

    private BuiltInStep(Predicate<Class<?>> reads, Reader reader) {
        this.reads = reads;
        this.reader = reader;
    }

    static @Nullable BuiltInStep named(String name) {
        switch (name) {
            case HostAndPort.STEP:
                return new BuiltInStep(HostAndPort::reads, HostAndPort::of);
            case JdbcDatabase.STEP:
                return new BuiltInStep(anyType -> true, JdbcDatabase::of);
            case "sortedText":
                return new BuiltInStep(Collection.class::isAssignableFrom, items -> sortedText((Collection<?>) items));
            case "parentPackage":
                return new BuiltInStep(Class.class::equals, type -> parentPackage((Class<?>) type));
            case "unproxiedName":
                return new BuiltInStep(Class.class::equals, type -> unproxiedName((Class<?>) type));
            default:
                return null;
        }
    }

    boolean reads(Class<?> type) {
        return reads.test(type);
    }

    @Nullable
    String read(Object owner) throws Throwable {
        return reader.read(owner);
    }

    /** {@link #read}, from an object to an object. */
    MethodHandle handle() {
        try {
            return MethodHandles.lookup()
                    .findVirtual(Reader.class, "read", methodType(String.class, Object.class))
                    .bindTo(reader)
                    .asType(methodType(Object.class, Object.class));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("every reader has that method", e);
        }
    }

    /** So that a list of servers is one key, in whatever order it is written. */
    private static @Nullable String sortedText(Collection<?> items) {
        return items.isEmpty()
                ? null
                : items.stream().map(String::valueOf).sorted().collect(Collectors.joining(","));
    }

    /** Generated clients name their service there: {@code billing} for {@code com.acme.billing.model.Invoice}. */
    private static @Nullable String parentPackage(Class<?> type) {
        String name = type.getName();
        int end = name.lastIndexOf('.', name.lastIndexOf('.') - 1);
        return end < 0 ? null : name.substring(name.lastIndexOf('.', end - 1) + 1, end);
    }

    /** A proxy's own name differs from one run to the next, and tells an operator nothing. */
    private static String unproxiedName(Class<?> type) {
        if (Proxy.isProxyClass(type) && type.getInterfaces().length > 0) {
            return type.getInterfaces()[0].getName();
        }
        Class<?> parent = type.getSuperclass();
        return parent != null && type.getName().contains("$$") ? unproxiedName(parent) : type.getName();
    }

    private interface Reader {
        @Nullable
        String read(Object owner) throws Throwable;
    }
}
