package dev.retrofuse.agent.link.outcome;

import dev.retrofuse.agent.config.ExceptionSpec;
import dev.retrofuse.agent.config.RuleSpec;
import dev.retrofuse.agent.config.expr.Condition;
import dev.retrofuse.agent.config.expr.NamePattern;
import dev.retrofuse.agent.guard.call.OutcomeClassifier;
import dev.retrofuse.agent.jvm.ClassFiles;
import dev.retrofuse.agent.link.method.Target;
import dev.retrofuse.agent.link.path.PathReader;
import dev.retrofuse.agent.link.reflect.LinkException;
import dev.retrofuse.internal.Causes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Links {@code record-exceptions}, {@code ignore-exceptions} and {@code record-results} into an {@link OutcomeClassifier}. */
public final class Classifiers {
    /** Each class's own name and those of its superclasses. Matching by name works whichever loader threw. */
    private static final ClassValue<Set<String>> NAMES = new ClassValue<Set<String>>() {
        @Override
        protected Set<String> computeValue(Class<?> type) {
            return ClassFiles.supertypes(type).stream()
                    .map(supertype -> NamePattern.dotted(supertype.getName()))
                    .collect(Collectors.toSet());
        }
    };

    private Classifiers() {}

    public static OutcomeClassifier link(Target target, boolean readsResults) {
        RuleSpec spec = target.spec;
        return new OutcomeClassifier(
                spec.recordExceptions == null ? null : exceptions(spec.recordExceptions, "record-exceptions", target),
                spec.ignoreExceptions.isEmpty() ? null : exceptions(spec.ignoreExceptions, "ignore-exceptions", target),
                readsResults && !spec.recordResults.isEmpty() ? results(spec.recordResults, target) : null);
    }

    private static OutcomeClassifier.ExceptionTest exceptions(List<ExceptionSpec> entries, String key, Target target) {
        List<OutcomeClassifier.ExceptionTest> tests = new ArrayList<>();
        for (ExceptionSpec entry : entries) {
            Class<?> type = target.optionally(key, () -> exceptionType(entry.type, target));
            String name = NamePattern.dotted(entry.type);
            AllOf when = new AllOf(entry.when, key, target, type);
            tests.add((self, arguments, thrown) -> Causes.find(
                            thrown,
                            cause -> NAMES.get(cause.getClass()).contains(name)
                                    && when.match(self, arguments, cause) != null)
                    != null);
        }
        return (self, arguments, thrown) -> tests.stream().anyMatch(test -> test.matches(self, arguments, thrown));
    }

    private static Class<?> exceptionType(String name, Target target) {
        Class<?> type = target.load(name);
        if (!type.isInterface() && !Throwable.class.isAssignableFrom(type)) {
            throw new LinkException(name + " is not an exception");
        }
        return type;
    }

    private static OutcomeClassifier.ResultTest results(List<List<Condition>> entries, Target target) {
        if (target.returned.hasManyItems() || target.returned.raw == void.class) {
            target.problem("record-results", target.woven + " has no single result to match");
            return (self, arguments, result) -> null;
        }
        List<AllOf> tests = new ArrayList<>();
        entries.forEach(entry -> tests.add(new AllOf(entry, "record-results", target, target.returned.valueClass())));
        return (self, arguments, result) -> {
            for (AllOf test : tests) {
                String match = test.match(self, arguments, result);
                if (match != null) {
                    return match;
                }
            }
            return null;
        };
    }

    private static final class AllOf {
        private final List<Condition> conditions;
        private final List<PathReader> readers = new ArrayList<>();

        AllOf(List<Condition> conditions, String key, Target target, @Nullable Class<?> endingType) {
            this.conditions = conditions;
            conditions.forEach(condition -> readers.add(new PathReader(condition.path, key, target, endingType)));
        }

        /** What matched, in words; null unless every condition does. */
        @Nullable
        String match(@Nullable Object self, @Nullable Object[] arguments, @Nullable Object ending) {
            String words = "";
            for (int i = 0; i < conditions.size(); i++) {
                Object value = readers.get(i).read(self, arguments, ending);
                try {
                    if (!conditions.get(i).matches(value)) {
                        return null;
                    }
                    words = (i == 0 ? "" : words + " and ") + conditions.get(i).path + " was " + value;
                } catch (RuntimeException brokenToString) {
                    readers.get(i).report(brokenToString);
                    return null;
                }
            }
            return words;
        }
    }
}
