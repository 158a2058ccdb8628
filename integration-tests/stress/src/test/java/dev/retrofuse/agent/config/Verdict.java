package dev.retrofuse.agent.config;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.retrofuse.agent.config.syntax.Variables;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;

/** What the parser made of one input. Anything but a model or a short, located error ends the JVM with a failure. */
record Verdict(String errors, long cpuMillis) {
    /** Far above any linear pass over 4 MB and far below a quadratic one. As CPU time, load does not move it. */
    private static final long RUNAWAY_MILLIS = 20_000;

    private static final int LONGEST_ERROR = 2_000;
    private static final Pattern LOCATED =
            Pattern.compile("fuzz\\.(yaml|json)(:[1-9]\\d*: \\S.*|: and \\d+ more errors)", Pattern.DOTALL);
    private static final Map<String, String> VARIABLES = Map.of("SET", "5", "EMPTY", "", "LONG", "x.".repeat(5_000));
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    static Verdict on(String extension, byte[] content) {
        long start = THREADS.getCurrentThreadCpuTime();
        String errors = errorsIn(new ConfigFile(Path.of("fuzz." + extension), content));
        long millis = NANOSECONDS.toMillis(THREADS.getCurrentThreadCpuTime() - start);
        if (millis > RUNAWAY_MILLIS) {
            throw new AssertionError("took " + millis + " ms of CPU");
        }
        errors.lines().forEach(error -> {
            if (error.length() > LONGEST_ERROR || !LOCATED.matcher(error).matches()) {
                throw new AssertionError("not a short, located error: " + start(error));
            }
        });
        return new Verdict(errors, millis);
    }

    boolean isModel() {
        return errors.isEmpty();
    }

    @Override
    public String toString() {
        return (isModel() ? "a model" : start(errors.lines().findFirst().orElseThrow())) + " (" + cpuMillis + " ms)";
    }

    private static String errorsIn(ConfigFile file) {
        try {
            Config config = file.parse(new Variables(VARIABLES::get));
            config.effectiveSettings();
            Selector.allOf(config.rules).forEach(selector -> selector.pattern.type.matches("com.acme.Outer$Inner"));
            return "";
        } catch (ConfigException refused) {
            return refused.getMessage();
        }
    }

    private static String start(String text) {
        return text.substring(0, Math.min(text.length(), 160));
    }
}
