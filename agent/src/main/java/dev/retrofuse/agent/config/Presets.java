package dev.retrofuse.agent.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;

/** The ready rules of {@code config/presets}, which the build puts into the jar. */
final class Presets {
    static final List<String> NAMES = Collections.unmodifiableList(Arrays.asList(
            "apache-httpclient-4",
            "apache-httpclient-5",
            "feign",
            "grpc",
            "hikari",
            "http-url-connection",
            "jdk-httpclient",
            "jedis",
            "spring-rest",
            "spring-webclient"));

    private Presets() {}

    /** The keys of the preset that the node names. An error in one of them is reported on that node's line. */
    static List<Node.Entry> keysOf(Node preset) {
        String written = preset.text();
        for (String name : NAMES) {
            if (Spelling.fold(name).equals(Spelling.fold(written))) {
                return onLine(preset.line, read(name)).entries();
            }
        }
        String suggestion = Spelling.suggestion(written, NAMES);
        throw new Mistake("there is no preset " + Mistake.quote(written)
                + (suggestion.isEmpty() ? "; the presets are " + String.join(", ", NAMES) : suggestion));
    }

    private static Node read(String name) {
        String file = "presets/" + name + ".yaml";
        TreeBuilder tree = new TreeBuilder(Variables.ofThisJvm(), new Errors(file));
        try (BufferedReader reader = new BufferedReader(
                new InputStreamReader(requireNonNull(Presets.class.getResourceAsStream(file), file), UTF_8))) {
            YamlSyntax.read(reader.lines().collect(Collectors.joining("\n", "", "\n")), tree);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return requireNonNull(tree.root(), file);
    }

    private static Node onLine(int line, Node node) {
        if (node.isScalar()) {
            return Node.scalar(line, node.raw(), node.isQuoted());
        }
        if (!node.isMapping()) {
            return Node.list(
                    line, node.items().stream().map(item -> onLine(line, item)).collect(Collectors.toList()));
        }
        return Node.mapping(
                line,
                node.entries().stream()
                        .map(entry -> new Node.Entry(line, entry.key, onLine(line, entry.value), true))
                        .collect(Collectors.toList()));
    }
}
