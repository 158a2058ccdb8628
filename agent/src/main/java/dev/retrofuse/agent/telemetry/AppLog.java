package dev.retrofuse.agent.telemetry;

import dev.retrofuse.agent.jvm.Log;
import java.lang.instrument.Instrumentation;
import org.slf4j.Logger;

/** {@code log-to=slf4j}: hands the agent's lines to the app's own SLF4J, once the app has started that. */
public final class AppLog implements Log.Destination {
    /** In pieces, since the build renames this package wherever it is written out. */
    private static final String APPS = String.join(".", "org", "slf4j");

    private static final String OURS = Logger.class.getPackage().getName();

    private final Instrumentation instrumentation;
    private final AppLibrary<Log.Destination> slf4j = new AppLibrary<>(
            APPS + ".LoggerFactory",
            AppLibrary.adapter(
                    "applog.AppLogger",
                    Log.Destination.class,
                    name -> name.replace(OURS.replace('.', '/'), APPS.replace('.', '/'))),
            () -> {});

    public AppLog(Instrumentation instrumentation) {
        this.instrumentation = instrumentation;
    }

    public void start() {
        slf4j.watch(instrumentation);
        Log.sendTo(this);
    }

    /** Lines that are still to be written, as those of a detach are, go to the copies that it knows by now. */
    public void stop() {
        instrumentation.removeTransformer(slf4j);
    }

    @Override
    public boolean log(Log.Level level, String message) {
        try {
            Log.Destination apps = slf4j.nearestTo(ClassLoader.getSystemClassLoader());
            return apps != null && apps.log(level, message);
        } catch (Throwable fault) {
            Log.fault("writing to the app's log", fault);
            return false;
        }
    }
}
