package dev.retrofuse.agent.config;

import static dev.retrofuse.agent.config.read.Scalars.TEXT;

import dev.retrofuse.agent.config.expr.Condition;
import dev.retrofuse.agent.config.expr.NamePattern;
import dev.retrofuse.agent.config.expr.ValuePath;
import dev.retrofuse.agent.config.read.Section;
import dev.retrofuse.agent.config.read.Setting;
import dev.retrofuse.agent.config.read.SettingGroup;
import dev.retrofuse.agent.config.read.ValueType;
import dev.retrofuse.agent.config.syntax.Node;
import java.util.Collections;
import java.util.List;

/** One entry of {@code record-exceptions} or {@code ignore-exceptions}: a type, perhaps with conditions. */
public final class ExceptionSpec {
    static final SettingGroup SETTINGS =
            new SettingGroup("exception", "in an exception entry", "An exception type, with conditions.");

    private static final Setting<String> TYPE = SETTINGS.required(
            "type", TEXT.map(NamePattern::className), "java.io.IOException", "The exception's class name.");
    private static final Setting<List<Condition>> WHEN = SETTINGS.optional(
            "when",
            ValueType.of("conditions", node -> Condition.allOf(node, ValuePath.Root.EXCEPTION)),
            "Paths and their values, such as {exception.getSQLState: \"08*\"}.");

    public final String type;
    public final List<Condition> when;

    private ExceptionSpec(String type, List<Condition> when) {
        this.type = type;
        this.when = when;
    }

    static ExceptionSpec read(Node node, Section rule) {
        if (!node.isMapping()) {
            return new ExceptionSpec(NamePattern.className(node.text()), Collections.emptyList());
        }
        Section entry = rule.child(node, SETTINGS);
        String type = entry.find(TYPE);
        List<Condition> when = entry.find(WHEN);
        return new ExceptionSpec(type == null ? "" : type, when == null ? Collections.emptyList() : when);
    }
}
