package dev.retrofuse.agent.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Feeds the parser files that repeat one thing. Each shape is tried at the 4 MB limit, and then ever smaller until it
 * is no longer refused for its size, since the costliest file is the largest one that is read to its end.
 */
final class LargeFiles {
    private static final int LIMIT = 4 << 20;
    private static final String RULE = "protect:\n- name: r\n  method: a.B#c\n";
    private static final String JSON_RULE = "{\"protect\": {\"name\": \"r\", ";
    private static final String JSON_METHOD = JSON_RULE + "\"method\": \"a.B#c\", ";
    private static final String LONG = "n".repeat(190);

    /** A {@code @} in the repeated part becomes its number. */
    private record Shape(String name, String extension, String head, String repeated, String tail) {
        byte[] ofSize(int size) {
            ByteArrayOutputStream file = new ByteArrayOutputStream(size);
            file.writeBytes(head.getBytes(UTF_8));
            byte[] next = {};
            for (int number = 0; file.size() + next.length + tail.length() <= size; number++) {
                file.writeBytes(next);
                next = (repeated.contains("@") ? repeated.replace("@", "" + number) : repeated).getBytes(UTF_8);
            }
            file.writeBytes(tail.getBytes(UTF_8));
            return file.toByteArray();
        }
    }

    private static final List<Shape> SHAPES = List.of(
            yaml("blank lines", RULE, "\n", ""),
            yaml("comments", RULE + "# \u20ac\n", "#\n", ""),
            yaml("documents", "", "---\n", RULE),
            yaml("directives", "", "%TAG !t@! t\n", "---\n" + RULE),
            yaml("tiny scalars", RULE + "  fallbacks:\n    value:\n", "    - a\n", ""),
            yaml("tiny flow scalars", "[", "a,".repeat(500) + "\n", "]"),
            yaml("anchors", "", "- &a@ a\n", ""),
            yaml("unknown keys", "", "k@: 1\n", ""),
            yaml("duplicate keys", "", "k: 1\n", ""),
            yaml("open brackets", "", "[\n", ""),
            yaml("long lines of brackets", "", "[".repeat(200_000) + "\n", ""),
            yaml("long lines of dashes", "", "- ".repeat(100_000) + "\n", ""),
            yaml("long tokens", "", "- " + "a".repeat(250_000) + "\n", ""),
            yaml("one line", "a: ", "a", ""),
            yaml("one block scalar", RULE + "  fallbacks:\n    value: |\n     \u20ac\n", "     \"\n", ""),
            yaml("one folded scalar", "mode: \u20ac\n", " a\n", ""),
            yaml("one unclosed quote", "mode: \"", "\n", ""),
            yaml("a long tag", "%TAG !a! b\n---\nmode: !" + "t".repeat(9_000) + "!x a\n", "#\n", ""),
            yaml("an alias bomb", "- &a [x]\n", "- &a [*a, *a, *a, *a, *a, *a, *a, *a, *a]\n", ""),
            yaml("a merge bomb", "- &a {x: y}\n", "- &a {<<: [*a, *a], k@: *a}\n", ""),
            yaml("an aliased path", RULE + "  key:\n  - &a this" + ".a".repeat(500) + "\n", "  - *a\n", ""),
            yaml("aliased fallbacks", RULE + "  fallbacks:\n  - &a {method: m}\n", "  - *a\n", ""),
            yaml("variables", RULE + "  key:\n", "  - this.${LONG}a\n", ""),
            yaml("rules", "protect:\n", "- method: a.B@#c\n", ""),
            yaml("presets", "protect:\n", "- {name: r@, preset: http-url-connection}\n", ""),
            yaml("breakers", "protect: []\nbreakers:\n", " b@:\n", ""),
            yaml(
                    "inline breakers",
                    "defaults: {auto: true}\nprotect:\n",
                    "- {method: a.B@#c, breaker: {slow-call: 1s}}\n",
                    ""),
            yaml("patterns", "protect: [preset: all]\ndefaults:\n keys:\n", "  k@:\n", ""),
            yaml(
                    "patterns for each rule",
                    "defaults: {keys: {a: {}}}\nprotect:\n",
                    "- {method: a.B@#c, key: this}\n",
                    ""),
            yaml("includes", "include:\n", "- base@.yaml\n", ""),
            yaml("methods", "protect:\n name: r\n method:\n", " - a#b\n", ""),
            yaml("exceptions", RULE + "  record-exceptions:\n", "  - E\n", ""),
            yaml("conditions", RULE + "  record-results:\n", "   this.a@: 1\n", ""),
            yaml("fallbacks", RULE + "  fallbacks:\n", "  - method: m\n", ""),
            yaml("a long name's fallbacks", named("n".repeat(200_000)), " - method: m\n", ""),
            yaml("a wide name's fallbacks", named("\u20ac".repeat(250)), " - method: m\n", ""),
            yaml("undeclared breakers", undeclared(), " " + LONG + "@: {}\n", ""),
            json("tiny scalars", "[", "1,", "1]"),
            json("empty objects", "{\"protect\": [", "{},", "{}]}"),
            json("open braces", "", "{\"a\":", ""),
            json("one number", "{\"mode\": ", "1", "}"),
            json("one word", "{\"mode\": ", "a", "}"),
            json("one key", "{\"", "k", "\": 1}"),
            json("long breaker names", "{\"breakers\": {", "\"" + LONG.repeat(200) + "@\": 1,", "}}"),
            json("one value", JSON_METHOD + "\"fallbacks\": {\"value\": \"\u20ac", "a", "\"}}}"),
            json("one name", "{\"protect\": {\"method\": \"a#b\", \"name\": \"\u20ac", "n", "\"}}"),
            json("one type", JSON_RULE + "\"method\": \"", "a.", "B#c\"}}"),
            json("nested types", JSON_RULE + "\"method\": \"", "a$", "B#c\"}}"),
            json("wildcards", JSON_RULE + "\"method\": \"", "a*", "#c\"}}"),
            json("parameters", JSON_RULE + "\"method\": \"a#b(", "a,", "a)\"}}"),
            json("dimensions", JSON_RULE + "\"method\": \"a#b(a", "[]", ")\"}}"),
            json("generics", JSON_RULE + "\"method\": \"a#b(a", "<", ")\"}}"),
            json("one path", JSON_METHOD + "\"key\": \"this", ".a", "\"}}"),
            json("choices of key", JSON_METHOD + "\"key\": \"this", " or this", "\"}}"),
            json("one duration", JSON_METHOD + "\"timeout\": \"PT", "1", "S\"}}"),
            json("one range", JSON_METHOD + "\"record-results\": {\"result\": \"100", " ", "x\"}}}"),
            json("one rate", "{\"breakers\": {\"b\": {\"rate-limit\": \"1/", " ", "x\"}}}"),
            json("one file name", "{\"protect\": [], \"fallback-classpath\": \"", "a/", "..\"}"),
            json("one URL", "{\"fleet\": {\"url\": \"redis://", "a\\u0040", "/x\"}}"),
            json("unclosed variables", "{\"mode\": \"", "${", "\"}"));

    private LargeFiles() {}

    /** Takes 0 or 1, and tries every other shape from that one on, so that two JVMs can share the work. */
    public static void main(String[] arguments) {
        int faults = 0;
        for (int i = Integer.parseInt(arguments[0]); i < SHAPES.size(); i += 2) {
            Shape shape = SHAPES.get(i);
            try {
                System.out.println(shape.extension() + ", " + shape.name() + ": " + largestThatIsRead(shape));
            } catch (RuntimeException | Error fault) {
                System.out.println("FAULT in " + shape.extension() + ", " + shape.name() + ": " + fault);
                faults++;
            }
        }
        System.out.println("10,000 rules: " + Verdict.on("yaml", mostRules()));
        System.exit(faults);
    }

    private static String largestThatIsRead(Shape shape) {
        int size = LIMIT;
        Verdict verdict = Verdict.on(shape.extension(), shape.ofSize(size));
        while (verdict.errors().contains("too large") && size > 0) {
            size = size * 3 / 4;
            verdict = Verdict.on(shape.extension(), shape.ofSize(size));
        }
        return "at " + size + " bytes, " + verdict;
    }

    private static byte[] mostRules() {
        return IntStream.range(0, 10_000)
                .mapToObj(number -> "- {name: rule%d, method: com.acme.Client%1$d#fetch}\n".formatted(number))
                .collect(Collectors.joining("", "protect:\n", ""))
                .getBytes(UTF_8);
    }

    private static String named(String name) {
        return "protect:\n name: " + name + "\n method: a#b\n fallbacks:\n";
    }

    private static String undeclared() {
        return IntStream.range(0, 3_000)
                .mapToObj(number -> "- {method: a.B%d#c, breaker: %sx%1$d}\n".formatted(number, LONG))
                .collect(Collectors.joining("", "protect:\n", "breakers:\n"));
    }

    private static Shape yaml(String name, String head, String repeated, String tail) {
        return new Shape(name, "yaml", head, repeated, tail);
    }

    private static Shape json(String name, String head, String repeated, String tail) {
        return new Shape(name, "json", head, repeated, tail);
    }
}
