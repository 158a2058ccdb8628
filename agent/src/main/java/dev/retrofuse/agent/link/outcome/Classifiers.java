package dev.retrofuse.agent.link.outcome;

import dev.retrofuse.agent.config.ExceptionSpec;
import dev.retrofuse.agent.config.RuleSpec;
import dev.retrofuse.agent.config.expr.Condition;
import dev.retrofuse.agent.config.expr.NamePattern;
import dev.retrofuse.agent.guard.call.OutcomeClassifier;
import dev.retrofuse.agent.jvm.ClassFiles;
import dev.retrofuse.agent.link.method.Target;
import dev.retrofuse.agent.link.path.Conditions;
import dev.retrofuse.agent.link.reflect.LinkException;
import dev.retrofuse.internal.Causes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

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
        OutcomeClassifier classifier = new OutcomeClassifier(
                spec.recordExceptions == null ? null : exceptions(spec.recordExceptions, "record-exceptions", target),
                spec.ignoreExceptions.isEmpty() ? null : exceptions(spec.ignoreExceptions, "ignore-exceptions", target),
                readsResults && !spec.recordResults.isEmpty() ? results(spec.recordResults, target) : null);
        classifier.resultTestReadsArguments = Condition.argumentsReadBy(spec.recordResults) > 0;
        return classifier;
    }

    private static OutcomeClassifier.ExceptionTest exceptions(List<ExceptionSpec> entries, String key, Target target) {
        List<OutcomeClassifier.ExceptionTest> tests = new ArrayList<>();
        for (ExceptionSpec entry : entries) {
            Class<?> type = target.optionally(key, () -> exceptionType(entry.type, target));
            String name = NamePattern.dotted(entry.type);
            Conditions when = new Conditions(Collections.singletonList(entry.when), key, target, type);
            Conditions unless = new Conditions(entry.unless, key, target, Throwable.class);
            tests.add((self, arguments, thrown) -> Causes.find(
                                    thrown,
                                    cause -> NAMES.get(cause.getClass()).contains(name)
                                            && when.match(self, arguments, cause) != null)
                            != null
                    && Causes.find(thrown, cause -> unless.match(self, arguments, cause) != null) == null);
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
        if (target.returned.hasManyItems() || target.returned.valueClass() == void.class) {
            target.problem("record-results", target.woven + " has no single result to match");
            return (self, arguments, result) -> null;
        }
        return new Conditions(entries, "record-results", target, target.returned.valueClass())::match;
    }
}
