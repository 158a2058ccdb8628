package dev.retrofuse.agent.fleet;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One JVM's report that one breaker's dependency is down. */
final class Vote {
    /** Version, voter, the voter's serial number, and the breaker's name as it is. */
    private static final Pattern RECORD =
            Pattern.compile("1\\|([\\w-]{1,64})\\|(\\d{1,18})\\|(.{1,4096})", Pattern.DOTALL);

    final String voter;
    final long serial;
    final String breaker;

    Vote(String voter, long serial, String breaker) {
        this.voter = voter;
        this.serial = serial;
        this.breaker = breaker;
    }

    /** Null for a record that is malformed, or of a version that this release does not know. */
    static @Nullable Vote parse(String record) {
        Matcher parts = RECORD.matcher(record);
        return parts.matches() ? new Vote(parts.group(1), Long.parseLong(parts.group(2)), parts.group(3)) : null;
    }

    String record() {
        return "1|" + voter + "|" + serial + "|" + breaker;
    }
}
