package dev.retrofuse.agent.jvm;

import org.jspecify.annotations.Nullable;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;

/** Turns each SLF4J call into a {@link LogEntry}. */
@SuppressWarnings("serial")
final class AgentLogger extends LegacyAbstractLogger {
    AgentLogger() {
        name = Log.NAME;
    }

    @Override
    public boolean isTraceEnabled() {
        return false;
    }

    @Override
    public boolean isDebugEnabled() {
        return Log.isEnabled(Log.Level.DEBUG);
    }

    @Override
    public boolean isInfoEnabled() {
        return Log.isEnabled(Log.Level.INFO);
    }

    @Override
    public boolean isWarnEnabled() {
        return Log.isEnabled(Log.Level.WARN);
    }

    @Override
    public boolean isErrorEnabled() {
        return Log.isEnabled(Log.Level.ERROR);
    }

    @Override
    protected String getFullyQualifiedCallerName() {
        return Log.class.getName();
    }

    @Override
    protected void handleNormalizedLoggingCall(
            Level level,
            @Nullable Marker marker,
            String pattern,
            Object @Nullable [] arguments,
            @Nullable Throwable thrown) {
        String message = MessageFormatter.basicArrayFormat(pattern, arguments);
        Log.submit(LogEntry.of(Log.Level.valueOf(level.name()), message, thrown));
    }
}
