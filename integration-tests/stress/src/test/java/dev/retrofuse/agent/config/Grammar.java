package dev.retrofuse.agent.config;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** Makes configs at random. Its noise is the chance that any one choice is not a valid one. */
final class Grammar {
    static final List<String> FRAGMENTS = List.of(
            "#",
            "*",
            ".",
            "..",
            "...",
            "(",
            ")",
            "[",
            "]",
            "[]",
            "{",
            "}",
            "<",
            ">",
            ",",
            ":",
            ": ",
            "- ",
            "? ",
            " ",
            "\t",
            "\n",
            "\r",
            "\"",
            "'",
            "\\",
            "\\u",
            "\\x",
            "\\U7fffffff",
            "\\n",
            "&a ",
            "*a",
            "<<: ",
            "!!str ",
            "!",
            "%",
            "%TAG ",
            "%YAML 1.",
            "---\n",
            "|",
            ">-",
            "|9",
            "${",
            "${SET}",
            "${EMPTY}",
            "${LONG}",
            "${UNSET}",
            "${:}",
            "$${",
            "$",
            "/*",
            "//",
            "/",
            "@",
            "-",
            "0",
            "0.5",
            "1e999",
            "2147483648",
            "99999999999999999999",
            "P",
            "PT",
            "null",
            "~",
            "this",
            "args",
            " or ",
            "final ",
            "\0",
            "\u0085",
            "\u00a0",
            "\u0130",
            "\u017f",
            "\u0663",
            "\u2028",
            "\ufeff",
            "\ud83d\ude00");

    private final Random random;
    private final double noise;

    Grammar(Random random, double noise) {
        this.random = random;
        this.noise = noise;
    }

    /** Maps, lists and strings. */
    Map<Object, Object> file() {
        Map<Object, Object> file = some(
                "$schema", text("retrofuse.schema.json"),
                "defaults", anyBreaker(),
                "mode", text("enforce", "off"),
                "fallback-classpath", text("lib/a.jar", "/"),
                "telemetry", text("micrometer", "OpenTelemetry"),
                "http", some("host", text("127.0.0.1", "::1"), "port", count()),
                "fleet", all("url", text("redis://localhost", "rediss://u:p%25@[::1]:1/2"), "group", text("shop")));
        file.put("breakers", all("shared", breaker(), "learning", all("auto", text("true", "no"))));
        List<Object> rules = new ArrayList<>();
        IntStream.range(0, 1 + random.nextInt(3)).forEach(position -> rules.add(rule(position)));
        // Seldom, since it reads ten more files.
        if (random.nextInt(50) == 0) {
            rules.add(all("preset", text("all"), "breaker", text("auto")));
        }
        file.put("protect", rules);
        return file;
    }

    /** A file on top of others, each of which has a rule0. It seldom names itself, or a file that is not there. */
    Object fileThatIncludes(String... others) {
        Map<Object, Object> file = file();
        boolean wrong = random.nextDouble() < noise;
        file.put("include", List.of(text(others), wrong ? text("fuzz.yaml", "fuzz.json", ".") : text(others)));
        if (random.nextBoolean()) {
            file.put("protect", all("name", text("rule0"), "timeout", duration()));
        }
        return file;
    }

    private Object anyBreaker() {
        return random.nextBoolean() ? breaker() : some("auto", text("true"), "max-concurrent", count());
    }

    private Object breaker() {
        Map<Object, Object> breaker = numbers();
        breaker.putAll(some("keys", some(text("*.example"), numbers(), text("a:1"), all("auto", text("true")))));
        return breaker;
    }

    private Map<Object, Object> numbers() {
        Map<Object, Object> breaker = some(
                "threshold", count(),
                "reset-timeout", duration(),
                "max-reset-timeout", text("3650d"),
                "probeTimeout", duration(),
                "slow_call", duration(),
                "window", text("100 calls", "30s"),
                "max-concurrent", count(),
                "max-wait", duration());
        breaker.putAll(all("failure-rate", percent(), "rate-limit", text("100/s", "20/5m", "1 per hour")));
        return breaker;
    }

    private Object rule(int position) {
        Map<Object, Object> rule = some(
                "breaker", random.nextBoolean() ? text("shared", "learning", "auto") : numbers(),
                "annotated-with", text("a.Remote", "@a.B$C"),
                "optional", text("true", "false"),
                "key", List.of(path(), text("args[0].host or this.host")),
                "record-exceptions", all("type", type(), "when", all(text("exception.getSQLState"), matched())),
                "ignore-exceptions", List.of(type()),
                "record-results", all(text("result", "result.status()"), List.of(matched(), matched())),
                "reject-with", text("java.io.IOException", "a.B#wrap"),
                "timeout", duration(),
                "retry", some("attempts", count(), "delay", duration(), "max-delay", duration(), "budget", percent()),
                "idempotency", all("key", path(), "ttl", duration()),
                "inject", some("rate", percent(), "delay", duration(), "exception", type()),
                "fallbacks", List.of(fallback(), fallback()));
        rule.putAll(all("name", text("rule" + position)));
        rule.putAll(random.nextInt(8) == 0 ? all("preset", text("feign", "grpc", "jedis")) : all("method", method()));
        return rule;
    }

    private Object fallback() {
        return switch (random.nextInt(3)) {
            case 0 -> all("method", text("backup", "this.backup.fetch", "a.B#c", "bean(a.B).c"));
            case 1 -> all("last-good", all("key", text("args", "none", "args[0]"), "max-age", duration()));
            default -> all("value", some("amount", matched(), "items", List.of(matched())));
        };
    }

    private Object method() {
        return text("a.B#c", "a.*Client#get*", "a.B$C#d()", "a.B#c(final Map<K, List<V>> m, int[][] n, String... s)");
    }

    private Object path() {
        return text("this", "args[0]", "args[ 12 ].uri.getHost()", "bean(a.B).c", "THIS.a-b.c");
    }

    private Object duration() {
        return text("500ms", "30s", "1.5m", "2 hours", ".5d", "1m30s", "PT30S", "P1DT1.000000001S");
    }

    private Object matched() {
        return text("429", "500..599", "-1.5 .. 2", "08*", "true", "null", "$${A}", "NOT_FOUND");
    }

    private Object type() {
        return text("java.io.IOException", "a.B$C");
    }

    private Object count() {
        return text("1", "20.0", "1e+03", "9464", "${SET}", "${UNSET:3}");
    }

    private Object percent() {
        return text("50%", "100", "1.5 %");
    }

    private Object text(String... valid) {
        StringBuilder text = new StringBuilder(valid[random.nextInt(valid.length)]);
        while (random.nextDouble() < noise) {
            int from = random.nextInt(text.length() + 1);
            int to = random.nextBoolean() ? from : random.nextInt(from, text.length() + 1);
            text.replace(from, to, random.nextInt(5) == 0 ? "" : FRAGMENTS.get(random.nextInt(FRAGMENTS.size())));
        }
        return random.nextDouble() < noise / 8 ? wrongShape(text.toString()) : text.toString();
    }

    private Object wrongShape(String text) {
        List<Object> shapes = List.of("", List.of(), Map.of(), List.of(List.of(text)), Map.of(text, text));
        return shapes.get(random.nextInt(shapes.size()));
    }

    private Map<Object, Object> some(Object... keysAndValues) {
        Map<Object, Object> map = all(keysAndValues);
        map.keySet().removeIf(key -> random.nextInt(3) > 0);
        return map;
    }

    private Map<Object, Object> all(Object... keysAndValues) {
        Map<Object, Object> map = new LinkedHashMap<>();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            boolean wrong = random.nextDouble() < noise / 8;
            map.put(keysAndValues[i], wrong ? wrongShape("key") : keysAndValues[i + 1]);
        }
        return map;
    }
}
