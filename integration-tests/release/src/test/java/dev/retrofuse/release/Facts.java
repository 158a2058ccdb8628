package dev.retrofuse.release;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.yaml.snakeyaml.Yaml;

/**
 * Turns a document into lines of {@code path = value}. Today's lines must include the release's, so an addition passes
 * and a removal or a change fails.
 */
final class Facts {
    private static final Pattern SERIES = Pattern.compile("(\\w+)(?:\\{(.*)})? (\\S+)");
    private static final Pattern LABEL = Pattern.compile("(\\w+)=\"((?:[^\"\\\\]|\\\\.)*)\"");

    private Facts() {}

    static void assertKept(List<String> released, List<String> today) {
        assertThat(released).isNotEmpty();
        assertThat(released.stream().filter(fact -> !today.contains(fact)))
                .as("true of the release, but not today")
                .isEmpty();
    }

    /** Of YAML or JSON. A list's entry goes by its name if it has one, and text is quoted to tell it from a number. */
    static List<String> ofDocument(String text) {
        return ofNode("", new Yaml().load(text)).toList();
    }

    private static Stream<String> ofNode(String path, Object node) {
        if (node instanceof Map<?, ?> map) {
            return map.entrySet().stream().flatMap(entry -> ofNode(path + "/" + entry.getKey(), entry.getValue()));
        }
        if (node instanceof List<?> list) {
            Stream<String> items = IntStream.range(0, list.size())
                    .boxed()
                    .flatMap(i -> ofNode(path + "/" + nameOf(list.get(i), i), list.get(i)));
            return Stream.concat(Stream.of(path + " is a list"), items);
        }
        return Stream.of(path + " = " + (node instanceof String ? "\"" + node + "\"" : node));
    }

    private static Object nameOf(Object item, int position) {
        return item instanceof Map<?, ?> map && map.containsKey("name") ? map.get("name") : position;
    }

    /** Of a metrics page: each type, and each series by only those labels that the release gives its metric. */
    static List<String> ofMetrics(String page, String releasedPage) {
        Set<String> released = new HashSet<>();
        series(releasedPage).forEach(one -> labels(one).forEach(label -> released.add(one.group(1) + label.group(1))));
        Stream<String> values = series(page)
                .map(one -> one.group(1)
                        + labels(one)
                                .filter(label -> released.contains(one.group(1) + label.group(1)))
                                .map(MatchResult::group)
                                .sorted()
                                .toList()
                        + " = " + one.group(3));
        return Stream.concat(page.lines().filter(line -> line.startsWith("# TYPE")), values)
                .toList();
    }

    private static Stream<Matcher> series(String page) {
        return page.lines().map(SERIES::matcher).filter(Matcher::matches);
    }

    private static Stream<MatchResult> labels(Matcher series) {
        return LABEL.matcher(Objects.toString(series.group(2), "")).results();
    }

    /** Keeps only the kind of value where the path has a match: for times, and for prose that may be reworded. */
    static List<String> withoutValues(List<String> facts, String paths) {
        Pattern varying = Pattern.compile(paths);
        return facts.stream()
                .map(fact -> {
                    String[] sides = fact.split(" = ", 2);
                    return sides.length == 2 && varying.matcher(sides[0]).find()
                            ? sides[0] + " is " + kindOf(sides[1])
                            : fact;
                })
                .toList();
    }

    private static String kindOf(String value) {
        if (value.matches("\"?\\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z\"?")) {
            return "an instant";
        }
        if (value.matches("\\d+(\\.\\d+)?(E-?\\d+)?")) {
            return "a number";
        }
        return value.equals("null") ? "null" : "text";
    }
}
