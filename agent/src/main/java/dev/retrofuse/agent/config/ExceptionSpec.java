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
    private static final ValueType<List<Condition>> CONDITIONS =
            ValueType.of("conditions", node -> Condition.allOf(node, ValuePath.Root.EXCEPTION));
    private static final Setting<List<Condition>> WHEN =
            SETTINGS.optional("when", CONDITIONS, "Paths and their values, such as {exception.getSQLState: \"08*\"}.");
    private static final Setting<List<Condition>> UNLESS = SETTINGS.optional(
            "unless", CONDITIONS.orList(), "The entry does not apply if these match any exception in the cause chain.");

    public final String type;
    public final List<Condition> when;

    /** The entry does not apply if all the conditions of any one of these match anywhere in the cause chain. */
    public final List<List<Condition>> unless;

    private ExceptionSpec(String type, List<Condition> when, List<List<Condition>> unless) {
        this.unless = unless;
        this.type = type;
        this.when = when;
    }

    static ExceptionSpec read(Node node, Section rule) {
        if (!node.isMapping()) {
            return new ExceptionSpec(
                    NamePattern.className(node.text()), Collections.emptyList(), Collections.emptyList());
        }
        Section entry = rule.child(node, SETTINGS);
        String type = entry.find(TYPE);
        List<Condition> when = entry.find(WHEN);
        return new ExceptionSpec(
                type == null ? "" : type, when == null ? Collections.emptyList() : when, entry.list(UNLESS));
    }
}
