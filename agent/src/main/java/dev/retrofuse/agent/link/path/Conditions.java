package dev.retrofuse.agent.link.path;

import dev.retrofuse.agent.config.expr.Condition;
import dev.retrofuse.agent.link.method.Target;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A list of mappings of conditions, linked to one method. It matches if all the conditions of any one mapping do. */
public final class Conditions {
    private final List<AllOf> mappings = new ArrayList<>();

    /** @param endingType the declared type of {@code result} or {@code exception}, where paths may start there */
    public Conditions(List<List<Condition>> entries, String key, Target target, @Nullable Class<?> endingType) {
        entries.forEach(entry -> mappings.add(new AllOf(entry, key, target, endingType)));
    }

    /** What matched, in words; null if nothing does. */
    public @Nullable String match(@Nullable Object self, @Nullable Object[] arguments, @Nullable Object ending) {
        for (int i = 0; i < mappings.size(); i++) {
            String match = mappings.get(i).match(self, arguments, ending);
            if (match != null) {
                return match;
            }
        }
        return null;
    }

    private static final class AllOf {
        private final List<Condition> conditions;
        private final List<PathReader> readers = new ArrayList<>();

        AllOf(List<Condition> conditions, String key, Target target, @Nullable Class<?> endingType) {
            this.conditions = conditions;
            conditions.forEach(condition -> readers.add(new PathReader(condition.path, key, target, endingType)));
        }

        @Nullable
        String match(@Nullable Object self, @Nullable Object[] arguments, @Nullable Object ending) {
            String words = "";
            for (int i = 0; i < conditions.size(); i++) {
                Object value = readers.get(i).read(self, arguments, ending);
                try {
                    if (!conditions.get(i).matches(value)) {
                        return null;
                    }
                    words = (i == 0 ? "" : words + " and ")
                            + conditions.get(i).path.text.replace("?", "") + " was " + value;
                } catch (RuntimeException brokenToString) {
                    readers.get(i).report(brokenToString);
                    return null;
                }
            }
            return words;
        }
    }
}
