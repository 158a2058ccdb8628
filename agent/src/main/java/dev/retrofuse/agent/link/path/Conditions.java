package dev.retrofuse.agent.link.path;

import dev.retrofuse.agent.config.expr.Condition;
import dev.retrofuse.agent.link.method.Target;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A list of mappings of conditions, linked to one method. It matches if all the conditions of any one mapping do. */
public final class Conditions {
    private final AllOf[] mappings;

    /** @param endingType the declared type of {@code result} or {@code exception}, where paths may start there */
    public Conditions(List<List<Condition>> entries, String key, Target target, @Nullable Class<?> endingType) {
        mappings = entries.stream()
                .map(entry -> new AllOf(entry, key, target, endingType))
                .toArray(AllOf[]::new);
    }

    /** What matched, in words; null if nothing does. */
    public @Nullable String match(@Nullable Object self, @Nullable Object[] arguments, @Nullable Object ending) {
        for (AllOf mapping : mappings) {
            String match = mapping.match(self, arguments, ending);
            if (match != null) {
                return match;
            }
        }
        return null;
    }

    private static final class AllOf {
        private final Condition[] conditions;
        private final PathReader[] readers;

        AllOf(List<Condition> conditions, String key, Target target, @Nullable Class<?> endingType) {
            this.conditions = conditions.toArray(new Condition[0]);
            this.readers = conditions.stream()
                    .map(condition -> new PathReader(condition.path, key, target, endingType))
                    .toArray(PathReader[]::new);
        }

        @Nullable
        String match(@Nullable Object self, @Nullable Object[] arguments, @Nullable Object ending) {
            String words = "";
            for (int i = 0; i < conditions.length; i++) {
                Object value = readers[i].read(self, arguments, ending);
                try {
                    if (!conditions[i].matches(value)) {
                        return null;
                    }
                    words = (i == 0 ? "" : words + " and ") + conditions[i].path.text.replace("?", "") + " was "
                            + value;
                } catch (RuntimeException brokenToString) {
                    readers[i].report(brokenToString);
                    return null;
                }
            }
            return words;
        }
    }
}
