package dev.retrofuse.agent.config.syntax;

import dev.retrofuse.agent.config.error.InvalidValueException;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.CollectionEndEvent;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.MappingStartEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.StreamReader;

/** Reads YAML as SnakeYAML's events, which have line numbers and guess no types. Explains common YAML errors. */
final class YamlSyntax {
    /** SnakeYAML's time grows with the square of a token's length. Limiting a line's length bounds that time. */
    private static final int MAX_LINE = 256 << 10;

    private YamlSyntax() {}

    static void read(String text, TreeBuilder tree) {
        refuseLongLines(text, tree);
        LoaderOptions options = new LoaderOptions();
        options.setCodePointLimit(Integer.MAX_VALUE);
        int line = 1;
        try {
            Parser parser = new ParserImpl(new StreamReader(text), options);
            while (!parser.checkEvent(Event.ID.StreamEnd)) {
                Event event = parser.getEvent();
                line = event.getStartMark().getLine() + 1;
                take(event, line, tree);
            }
        } catch (MarkedYAMLException e) {
            throw explain(e, text, tree);
        } catch (ReaderException e) {
            throw tree.error(
                    lineOf(text, text.indexOf(e.getCodePoint())),
                    String.format("the character U+%04X is not allowed; save the file as UTF-8", e.getCodePoint()));
        } catch (YAMLException | IllegalArgumentException | IndexOutOfBoundsException e) {
            throw tree.error(line, "not valid YAML from here on: " + e.getMessage());
        }
    }

    private static int lineOf(String text, int index) {
        return 1
                + (int) text.chars()
                        .limit(Math.max(0, index))
                        .filter(c -> c == '\n')
                        .count();
    }

    private static void take(Event event, int line, TreeBuilder tree) {
        if (event instanceof ScalarEvent) {
            ScalarEvent scalar = (ScalarEvent) event;
            boolean taggedAsText = "tag:yaml.org,2002:str".equals(scalar.getTag());
            if (scalar.getTag() != null && !scalar.getTag().startsWith("tag:yaml.org,2002:")) {
                throw tree.error(line, "YAML takes \"!\" as a tag; put text that starts with it in quotes");
            }
            tree.scalar(line, scalar.getValue(), !scalar.isPlain() || taggedAsText, scalar.getAnchor());
        } else if (event instanceof AliasEvent) {
            tree.alias(line, ((AliasEvent) event).getAnchor());
        } else if (event instanceof CollectionStartEvent) {
            tree.start(line, event instanceof MappingStartEvent, ((CollectionStartEvent) event).getAnchor());
        } else if (event instanceof CollectionEndEvent) {
            tree.end();
        }
    }

    private static void refuseLongLines(String text, TreeBuilder tree) {
        int start = 0;
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) == '\n' || text.charAt(i) == '\r') {
                start = i + 1;
            } else if (i - start >= MAX_LINE) {
                throw tree.error(lineOf(text, i), "this line is over 256 KB; break it up, or use a .json file");
            }
        }
    }

    private static InvalidValueException explain(MarkedYAMLException e, String text, TreeBuilder tree) {
        Mark mark = e.getProblemMark() != null ? e.getProblemMark() : e.getContextMark();
        int line = mark.getLine() + 1;
        int opened = e.getContextMark() == null ? line : e.getContextMark().getLine() + 1;
        String problem = String.valueOf(e.getProblem());
        String context = String.valueOf(e.getContext());
        if (problem.contains("TAB")) {
            return tree.error(line, "a tab; YAML indents with spaces only");
        }
        if (problem.contains("'`'")) {
            return tree.error(line, "a backtick cannot start a value; remove any Markdown fence, or use quotes");
        }
        int hardSpace = text.indexOf('\u00A0');
        if (hardSpace >= 0 && lineOf(text, hardSpace) <= line) {
            return tree.error(
                    lineOf(text, hardSpace),
                    "a no-break space (U+00A0), which YAML does not take for a space, may be why line " + line
                            + " does not parse: " + problem);
        }
        if (context.contains("quoted scalar") && problem.contains("unexpected")) {
            return tree.error(opened, "a quote opens here and is never closed");
        }
        if (context.contains("flow") && (problem.contains("got [") || problem.contains("got {"))) {
            return tree.error(
                    line, "an unquoted bracket inside [] or {}; put the value in quotes, as in [\"args[0].host\"]");
        }
        if (context.contains("flow")) {
            String hint =
                    text.contains(" #") ? ", and that no \"#\" inside it follows a space, which starts a comment" : "";
            return tree.error(
                    opened,
                    "the [ or { that opens here goes wrong on line " + line + " (" + problem
                            + "); check that it is closed" + hint);
        }
        if (context.contains("alias")) {
            return tree.error(line, "YAML takes \"*\" as an alias; put text that starts with it in quotes");
        }
        if (problem.contains("mapping values are not allowed")) {
            return tree.error(line, "a \": \" where no key can be; check the indentation, or put the text in quotes");
        }
        if (context.contains("simple key")) {
            return tree.error(opened, "expected \"key: value\", with a space after the colon");
        }
        return tree.error(line, context.contains("block") ? problem + "; check the indentation" : problem);
    }
}
