package dev.retrofuse.agent.cli;

import dev.retrofuse.agent.config.Config;
import dev.retrofuse.agent.config.error.Location;
import dev.retrofuse.agent.config.error.Messages;
import dev.retrofuse.agent.config.syntax.Node;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.emitter.Emitter;
import org.yaml.snakeyaml.events.DocumentEndEvent;
import org.yaml.snakeyaml.events.DocumentStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.ImplicitTuple;
import org.yaml.snakeyaml.events.MappingEndEvent;
import org.yaml.snakeyaml.events.MappingStartEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.events.SequenceEndEvent;
import org.yaml.snakeyaml.events.SequenceStartEvent;
import org.yaml.snakeyaml.events.StreamEndEvent;
import org.yaml.snakeyaml.events.StreamStartEvent;

/** Writes the settings in force as a config that reads back the same. In a layered one, each value says where it is from. */
public final class SettingsYaml {
    /** What would be a null, a boolean, a number or a mistaken range without its quotes. */
    private static final Pattern NEEDS_ITS_QUOTES = Pattern.compile("|~|(?i:null)|true|false|[-\\d][-+.\\deExX ]*+");

    private static final ImplicitTuple NO_TAG = new ImplicitTuple(true, true);

    private final StringWriter text = new StringWriter();
    private final Emitter yaml;

    /** For each scalar that has been written. Null for a key. */
    private final List<@Nullable Location> origins = new ArrayList<>();

    private SettingsYaml() {
        DumperOptions style = new DumperOptions();
        style.setSplitLines(false);
        this.yaml = new Emitter(text, style);
    }

    public static String of(Config config) throws IOException {
        SettingsYaml settings = new SettingsYaml();
        settings.yaml.emit(new StreamStartEvent(null, null));
        settings.yaml.emit(new DocumentStartEvent(null, null, false, null, null));
        settings.write(config.describe());
        settings.yaml.emit(new DocumentEndEvent(null, null, false));
        settings.yaml.emit(new StreamEndEvent(null, null));
        return config.isLayered ? settings.withOrigins() : settings.text.toString();
    }

    /** Each value has a line to itself. The emitter could write the comments, but fails on some nestings. */
    private String withOrigins() {
        String[] lines = text.toString().split("\n", -1);
        Iterator<@Nullable Location> next = origins.iterator();
        LoaderOptions anySize = new LoaderOptions();
        anySize.setCodePointLimit(Integer.MAX_VALUE);
        for (Event event : new Yaml(anySize).parse(new StringReader(text.toString()))) {
            Location origin = event instanceof ScalarEvent ? next.next() : null;
            if (origin != null) {
                lines[event.getEndMark().getLine()] += " # " + Messages.visible(origin.toString());
            }
        }
        return String.join("\n", lines);
    }

    private void write(Node node) throws IOException {
        if (node.isMapping()) {
            yaml.emit(new MappingStartEvent(null, null, true, null, null, FlowStyle.BLOCK));
            for (Node.Entry entry : node.entries()) {
                scalar(entry.key, entry.key.equals("<<"), null);
                write(entry.value);
            }
            yaml.emit(new MappingEndEvent(null, null));
        } else if (!node.isScalar()) {
            yaml.emit(new SequenceStartEvent(null, null, true, null, null, FlowStyle.BLOCK));
            for (Node item : node.items()) {
                write(item);
            }
            yaml.emit(new SequenceEndEvent(null, null));
        } else {
            scalar(
                    node.isNull() && node.raw().isEmpty() ? "null" : node.raw(),
                    node.isQuoted() && NEEDS_ITS_QUOTES.matcher(node.raw()).matches(),
                    node.location);
        }
    }

    private void scalar(String value, boolean quoted, @Nullable Location origin) throws IOException {
        origins.add(origin);
        ScalarStyle style = !Messages.visible(value).equals(value)
                ? ScalarStyle.DOUBLE_QUOTED
                : quoted ? ScalarStyle.SINGLE_QUOTED : ScalarStyle.PLAIN;
        yaml.emit(new ScalarEvent(null, null, NO_TAG, value.replace("${", "$${"), null, null, style));
    }
}
