package dev.retrofuse.languages;

import dev.retrofuse.testing.Seen;
import java.util.List;

/** What a rule's MBean says of it. */
final class Rules {
    private Rules() {}

    static List<String> methods(String rule) {
        return List.of((String[]) Seen.attribute("type=Rule,name=" + rule, "Methods"));
    }

    static Object status(String rule) {
        return Seen.attribute("type=Rule,name=" + rule, "Status");
    }
}
