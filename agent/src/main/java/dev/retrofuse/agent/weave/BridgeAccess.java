package dev.retrofuse.agent.weave;

import dev.retrofuse.agent.bridge.Activation;
import dev.retrofuse.agent.bridge.Bridge;
import dev.retrofuse.agent.bridge.Orphan;
import dev.retrofuse.internal.Causes;
import org.jspecify.annotations.Nullable;

/**
 * Asks a class loader for the classes that woven code names, which a sandbox may refuse. The JVM remembers what a loader
 * has given it, so a good answer holds even if the loader later becomes stricter.
 */
final class BridgeAccess {
    private static final Class<?>[] NAMED_BY_ADVICE = {
        Bridge.class,
        Activation.class,
        Orphan.class,
        Object.class,
        Throwable.class,
        Boolean.class,
        Byte.class,
        Character.class,
        Short.class,
        Integer.class,
        Long.class,
        Float.class,
        Double.class
    };

    private BridgeAccess() {}

    /** Why the loader's classes cannot be woven; null if they can. */
    static @Nullable String obstacle(@Nullable ClassLoader loader) {
        if (loader == null) {
            return null;
        }
        for (Class<?> named : NAMED_BY_ADVICE) {
            try {
                Class.forName(named.getName(), false, loader);
            } catch (VirtualMachineError fullStackOrHeap) {
                throw fullStackOrHeap;
            } catch (Throwable refusal) {
                return "its class loader, a " + loader.getClass().getName() + ", refuses " + named.getName()
                        + ", which woven code needs (" + Causes.describe(refusal) + "); let that loader load"
                        + " java.lang.*, or protect a caller outside it";
            }
        }
        return null;
    }
}
