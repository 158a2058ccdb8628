package dev.retrofuse.agent.config;

import dev.retrofuse.agent.config.error.Errors;
import dev.retrofuse.agent.config.expr.Condition;
import dev.retrofuse.agent.config.expr.NamePattern;
import dev.retrofuse.agent.config.expr.ValuePath;
import dev.retrofuse.agent.config.read.Keys;
import dev.retrofuse.agent.config.read.Section;
import dev.retrofuse.agent.config.syntax.Node;
import java.util.Collections;
import java.util.List;

/** One entry of {@code record-exceptions} or {@code ignore-exceptions}: a type, perhaps with conditions. */
public final class ExceptionSpec {
    public final String type;
    public final List<Condition> when;

    private ExceptionSpec(String type, List<Condition> when) {
        this.type = type;
        this.when = when;
    }

    static ExceptionSpec read(Node node, Errors errors) {
        if (!node.isMapping()) {
            return new ExceptionSpec(NamePattern.className(node.text()), Collections.emptyList());
        }
        Section entry = new Section(node, Keys.EXCEPTION, errors);
        String type = entry.required("type", name -> NamePattern.className(name.text()), "java.io.IOException");
        List<Condition> when = entry.optional("when", paths -> Condition.allOf(paths, ValuePath.Root.EXCEPTION));
        return new ExceptionSpec(type == null ? "" : type, when == null ? Collections.emptyList() : when);
    }
}
