package dev.retrofuse.agent.jvm;

import java.lang.instrument.Instrumentation;

/** Lists the classes that the JVM has loaded. */
public final class LoadedClasses {
    private LoadedClasses() {}

    /** None once the JVM is exiting, when a daemon thread that asks is given null. */
    public static Class<?>[] of(Instrumentation instrumentation) {
        Class<?>[] loaded = instrumentation.getAllLoadedClasses();
        return loaded == null ? new Class<?>[0] : loaded;
    }
}
