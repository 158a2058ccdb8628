package dev.retrofuse.agent.config;

import static dev.retrofuse.agent.config.error.Messages.quote;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.config.error.Errors;
import dev.retrofuse.agent.config.error.InvalidValueException;
import dev.retrofuse.agent.config.error.Spelling;
import dev.retrofuse.agent.config.syntax.Node;
import dev.retrofuse.agent.config.syntax.TreeReader;
import dev.retrofuse.agent.config.syntax.Variables;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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

    /** Stands for all of them: see {@link RuleList}. */
    static final String ALL = "all";

    /** What {@code preset} may be. */
    static final List<String> CHOICES =
            Stream.concat(Stream.of(ALL), NAMES.stream()).collect(Collectors.toList());

    private Presets() {}

    /** The keys of the preset that the node names. An error in one of them is reported on that node's line. */
    static List<Node.Entry> keysOf(Node preset) {
        String written = preset.text();
        for (String name : NAMES) {
            if (Spelling.fold(name).equals(Spelling.fold(written))) {
                return read(name).inheritedAt(preset.location).entries();
            }
        }
        String suggestion = Spelling.suggestion(written, CHOICES);
        throw new InvalidValueException("there is no preset " + quote(written)
                + (suggestion.isEmpty() ? "; the presets are " + String.join(", ", CHOICES) : suggestion));
    }

    private static Node read(String name) {
        String file = "presets/" + name + ".yaml";
        try (BufferedReader reader = new BufferedReader(
                new InputStreamReader(requireNonNull(Presets.class.getResourceAsStream(file), file), UTF_8))) {
            byte[] bytes = reader.lines().collect(Collectors.joining("\n")).getBytes(UTF_8);
            return TreeReader.read(file, bytes, Variables.ofThisJvm(), new Errors(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
