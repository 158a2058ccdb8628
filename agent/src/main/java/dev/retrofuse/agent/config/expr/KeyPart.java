package dev.retrofuse.agent.config.expr;

import java.util.ArrayList;
import java.util.List;

/** One part of a rule's {@code key}: a path, or several joined by {@code or}, of which the first with a value counts. */
public final class KeyPart {
    public final List<ValuePath> choices = new ArrayList<>();
    public final String text;

    public KeyPart(String text) {
        this.text = text;
        for (String choice : text.split("\\sor\\s", -1)) {
            choices.add(ValuePath.parse(choice.trim(), null));
        }
    }

    @Override
    public String toString() {
        return text;
    }
}
