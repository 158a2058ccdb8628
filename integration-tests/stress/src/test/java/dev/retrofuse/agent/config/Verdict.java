package dev.retrofuse.agent.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.retrofuse.agent.cli.SettingsYaml;
import dev.retrofuse.agent.config.syntax.Variables;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** What the parser made of one input. Anything but a model or a short, located error ends the JVM with a failure. */
record Verdict(String errors, long cpuMillis) {
    /** Far above any linear pass over 4 MB and far below a quadratic one. As CPU time, load does not move it. */
    private static final long RUNAWAY_MILLIS = 20_000;

    private static final int LONGEST_ERROR = 2_000;
    private static final Pattern LOCATED = Pattern.compile(
            "\\S*?(fuzz|base\\d*)\\.(yaml|json)(:[1-9]\\d*: \\S.*|: and \\d+ more errors)", Pattern.DOTALL);
    private static final Map<String, String> VARIABLES = Map.of("SET", "5", "EMPTY", "", "LONG", "x.".repeat(5_000));
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    static Verdict on(String extension, byte[] content) {
        return on(extension, content, config -> {});
    }

    /** Also fails unless what {@code check} would print for a model reads back the same. */
    static Verdict withReadingBack(String extension, byte[] content) {
        return on(extension, content, Verdict::readBack);
    }

    private static Verdict on(String extension, byte[] content, Consumer<Config> check) {
        long start = THREADS.getCurrentThreadCpuTime();
        String errors = errorsIn(new ConfigFile(Path.of("fuzz." + extension), content), check);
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

    private static String errorsIn(ConfigFile file, Consumer<Config> check) {
        try {
            Config config = file.parse(new Variables(VARIABLES::get));
            check.accept(config);
            Selector.allOf(config.rules).forEach(selector -> selector.pattern.type.matches("com.acme.Outer$Inner"));
            return "";
        } catch (ConfigException refused) {
            return refused.getMessage();
        }
    }

    private static void readBack(Config config) {
        String printed = "";
        try {
            printed = SettingsYaml.of(config);
            Config again = new ConfigFile(Path.of("printed.yaml"), printed.getBytes(UTF_8)).parse();
            if (!meaningOf(again).equals(meaningOf(config))) {
                throw new AssertionError("this:\n" + printed + "reads back as:\n" + SettingsYaml.of(again));
            }
        } catch (ConfigException | IOException e) {
            throw new AssertionError("this does not read back:\n" + printed, e);
        }
    }

    /** A null can be written in several ways, which only a value's JSON does not show. */
    private static List<Object> meaningOf(Config config) {
        return List.of(
                withoutValues(config.describe().plain()),
                config.rules.stream()
                        .flatMap(rule -> rule.fallbacks.stream())
                        .map(entry -> entry.value == null ? "null" : entry.value.toJson())
                        .toList());
    }

    private static Object withoutValues(Object plain) {
        if (plain instanceof Map<?, ?> map) {
            Map<Object, Object> copy = new HashMap<>();
            map.forEach((key, value) -> copy.put(key, key.equals("value") ? "" : withoutValues(value)));
            return copy;
        }
        return plain instanceof List<?> list
                ? list.stream().map(Verdict::withoutValues).toList()
                : plain.equals("") ? "null" : plain;
    }

    private static String start(String text) {
        return text.substring(0, Math.min(text.length(), 160));
    }
}
