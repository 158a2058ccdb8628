package dev.retrofuse.agent.telemetry.applog;

import dev.retrofuse.agent.jvm.Internals;
import dev.retrofuse.agent.jvm.Log;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs to one copy of SLF4J, of version 1.7 or 2. */
public final class AppLogger implements Log.Destination {
    /** The value of {@code LoggerFactory.INITIALIZATION_STATE} once it has found a provider and started it. */
    private static final Integer STARTED = 3;

    private boolean started;

    @Override
    public boolean log(Log.Level level, String message) {
        Thread thread = Thread.currentThread();
        ClassLoader own = thread.getContextClassLoader();
        // Some providers choose their configuration by it.
        thread.setContextClassLoader(LoggerFactory.class.getClassLoader());
        try {
            return hasStarted() && write(LoggerFactory.getLogger(Log.NAME), level, message);
        } finally {
            thread.setContextClassLoader(own);
        }
    }

    /** Its public methods would start it. */
    private boolean hasStarted() {
        try {
            started = started || STARTED.equals(Internals.staticField(LoggerFactory.class, "INITIALIZATION_STATE"));
            return started;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("this SLF4J does not say whether it has started", e);
        }
    }

    private static boolean write(Logger logger, Log.Level level, String message) {
        // Spring Boot has its log drop everything until it is configured, and a no-op provider does so for good.
        if (!logger.isErrorEnabled()
                && !LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME).isErrorEnabled()) {
            return false;
        }
        if (level == Log.Level.DEBUG) {
            logger.debug(message);
        } else if (level == Log.Level.INFO) {
            logger.info(message);
        } else if (level == Log.Level.WARN) {
            logger.warn(message);
        } else {
            logger.error(message);
        }
        return true;
    }
}
