package dev.retrofuse.agent.jvm;

import static java.lang.invoke.MethodType.methodType;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.security.ProtectionDomain;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The agent's one privilege: a method handle look-up that may reach any member. Packages are opened to the agent's own
 * module alone, so the app gains no access by it.
 */
public final class Internals {
    /** The last of the JDK's own ten shutdown slots. The app's hooks all run in slot 1. */
    private static final int LAST_SHUTDOWN_SLOT = 9;

    private static volatile @Nullable Instrumentation instrumentation;
    private static volatile MethodHandles.Lookup lookup = MethodHandles.lookup();
    private static volatile @Nullable Object unsafe;

    private Internals() {}

    public static void unlock(Instrumentation granted) throws ReflectiveOperationException {
        instrumentation = granted;
        open(MethodHandles.Lookup.class);
        Field trusted = MethodHandles.Lookup.class.getDeclaredField("IMPL_LOOKUP");
        trusted.setAccessible(true);
        lookup = (MethodHandles.Lookup) trusted.get(null);
    }

    public static MethodHandles.Lookup lookup() {
        return lookup;
    }

    /** Lets the agent's reflection reach the type's package. There is nothing to open on Java 8. */
    public static void open(Class<?> type) throws ReflectiveOperationException {
        Instrumentation granted = instrumentation;
        int dot = type.getName().lastIndexOf('.');
        if (granted == null || dot < 0 || type.isArray() || isJava8()) {
            return;
        }
        Method getModule = Class.class.getMethod("getModule");
        Map<String, Set<Object>> opens = Collections.singletonMap(
                type.getName().substring(0, dot), Collections.singleton(getModule.invoke(Internals.class)));
        Instrumentation.class
                .getMethod(
                        "redefineModule",
                        getModule.getReturnType(),
                        Set.class,
                        Map.class,
                        Map.class,
                        Set.class,
                        Map.class)
                .invoke(
                        granted,
                        getModule.invoke(type),
                        Collections.emptySet(),
                        Collections.emptyMap(),
                        opens,
                        Collections.emptySet(),
                        Collections.emptyMap());
    }

    /**
     * Defines one of the agent's classes in the boot loader. Adding the jar to the boot class path instead would put
     * our manifest ahead of the app's, make the JVM warn about class sharing, and tie us to the jar's file name.
     */
    public static void defineInBootLoader(String className) throws ReflectiveOperationException, IOException {
        byte[] bytes = requireNonNull(ClassFiles.read(Internals.class.getClassLoader(), className));
        Object unsafe = unsafe();
        unsafe.getClass()
                .getMethod(
                        "defineClass",
                        String.class,
                        byte[].class,
                        int.class,
                        int.class,
                        ClassLoader.class,
                        ProtectionDomain.class)
                .invoke(unsafe, className, bytes, 0, bytes.length, null, null);
    }

    /**
     * For a shutdown hook: has the task run when all the hooks have ended, the app's too. That is how the JDK itself runs
     * {@code File.deleteOnExit} last.
     */
    public static void runAfterShutdownHooks(Runnable task) {
        try {
            lookup.findStatic(
                            Class.forName("java.lang.Shutdown"),
                            "add",
                            methodType(void.class, int.class, boolean.class, Runnable.class))
                    .invokeExact(LAST_SHUTDOWN_SLOT, true, task);
        } catch (Throwable slotTakenOrNoHeap) {
            // The JVM exits all the same.
        }
    }

    /** An instance on which no constructor has run. */
    public static Object allocate(Class<?> type) throws ReflectiveOperationException {
        Object unsafe = unsafe();
        return unsafe.getClass().getMethod("allocateInstance", Class.class).invoke(unsafe, type);
    }

    /** Whether the class's static initialiser has run to its end. Asking does not start it. */
    public static boolean isInitialized(Class<?> type) throws ReflectiveOperationException {
        Object unsafe = unsafe();
        return !(Boolean)
                unsafe.getClass().getMethod("shouldBeInitialized", Class.class).invoke(unsafe, type);
    }

    /** Reads a static field of a class that is initialised, however private it is. */
    public static @Nullable Object staticField(Class<?> type, String name) throws ReflectiveOperationException {
        open(type);
        Field field = type.getDeclaredField(name);
        field.setAccessible(true);
        return field.get(null);
    }

    private static Object unsafe() throws ReflectiveOperationException {
        Object known = unsafe;
        if (known == null) {
            Class<?> type = Class.forName(isJava8() ? "sun.misc.Unsafe" : "jdk.internal.misc.Unsafe");
            Field instance = type.getDeclaredField("theUnsafe");
            open(type);
            instance.setAccessible(true);
            known = instance.get(null);
            unsafe = known;
        }
        return known;
    }

    private static boolean isJava8() {
        return "1.8".equals(System.getProperty("java.specification.version"));
    }
}
