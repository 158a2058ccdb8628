package dev.retrofuse.agent.config;

import static dev.retrofuse.agent.config.error.Messages.quote;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.config.error.Errors;
import dev.retrofuse.agent.config.error.InvalidValueException;
import dev.retrofuse.agent.config.error.Spelling;
import dev.retrofuse.agent.config.expr.Expression;
import dev.retrofuse.agent.config.read.Section;
import dev.retrofuse.agent.config.syntax.Node;
import dev.retrofuse.agent.config.syntax.TreeReader;
import dev.retrofuse.agent.config.syntax.Variables;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The files of {@code config/presets}, which the build puts into the jar with an index. Each has two YAML documents: a
 * ready rule, and a {@link ClientSpec}. Neither is parsed until it is asked for.
 */
public final class Presets {
    /** In alphabetical order, which is that of the rules of {@code preset: all}. */
    public static final List<String> NAMES = Collections.unmodifiableList(
            Stream.of(resource("index").split(" ", -1)).sorted().collect(Collectors.toList()));

    /** Stands for all of them: see {@link RuleList}. */
    static final String ALL = "all";

    /** What {@code preset} may be. */
    static final List<String> CHOICES =
            Stream.concat(Stream.of(ALL), NAMES.stream()).collect(Collectors.toList());

    private static final String END_OF_RULE = "\n---";
    private static final Map<String, List<Expression>> RECIPES = new ConcurrentHashMap<>();

    private Presets() {}

    /** The keys of the preset that the node names. An error in one of them is reported on that node's line. */
    static List<Node.Entry> keysOf(Node preset) {
        String written = preset.text();
        for (String name : NAMES) {
            if (Spelling.fold(name).equals(Spelling.fold(written))) {
                String file = name + ".yaml";
                return parse(file, documents(file)[0], new Errors(file))
                        .inheritedAt(preset.location)
                        .entries();
            }
        }
        String suggestion = Spelling.suggestion(written, CHOICES);
        throw new InvalidValueException("there is no preset " + quote(written)
                + (suggestion.isEmpty() ? "; the presets are " + String.join(", ", CHOICES) : suggestion));
    }

    /** @param name one of {@link #NAMES} */
    public static ClientSpec clientOf(String name) {
        String file = name + ".yaml";
        String[] documents = documents(file);
        // Blank lines stand in for the rule, so that an error has the file's line number.
        String text = documents[0].replaceAll(".+", "") + END_OF_RULE + documents[1];
        Errors errors = new Errors(file);
        ClientSpec client = new ClientSpec(new Section(parse(file, text, errors), ClientSpec.SETTINGS, errors));
        if (errors.count() > 0) {
            throw new IllegalStateException(errors.report());
        }
        return client;
    }

    /** The ways to build this exception that some preset gives, whether or not the config uses it. Often none. */
    public static List<Expression> recipesFor(String exceptionType) {
        List<Expression> recipes = RECIPES.get(exceptionType);
        if (recipes == null) {
            // Searching the text spares parsing the files that cannot have it, which for most types is all of them.
            recipes = NAMES.stream()
                    .filter(name -> documents(name + ".yaml")[1].contains(exceptionType + ":"))
                    .map(name -> clientOf(name).exceptions.getOrDefault(exceptionType, Collections.emptyList()))
                    .flatMap(List::stream)
                    .collect(Collectors.toList());
            RECIPES.put(exceptionType, recipes);
        }
        return recipes;
    }

    private static String[] documents(String file) {
        String[] documents = resource(file).split(END_OF_RULE, -1);
        if (documents.length != 2) {
            throw new IllegalStateException(file + " needs a rule, a line that starts with ---, and then \"suggest\"");
        }
        return documents;
    }

    private static Node parse(String file, String text, Errors errors) {
        return new TreeReader(Variables.ofThisJvm(), errors).read(file, text.getBytes(UTF_8));
    }

    private static String resource(String file) {
        try (BufferedReader reader = new BufferedReader(new InputStreamReader(
                requireNonNull(Presets.class.getResourceAsStream("presets/" + file), file), UTF_8))) {
            return reader.lines().collect(Collectors.joining("\n"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
