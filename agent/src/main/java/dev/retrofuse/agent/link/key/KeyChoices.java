package dev.retrofuse.agent.link.key;

import dev.retrofuse.agent.config.expr.ValuePath;
import dev.retrofuse.agent.guard.dispatch.Guard;
import dev.retrofuse.agent.link.method.Target;
import dev.retrofuse.agent.link.path.PathReader;
import dev.retrofuse.agent.link.path.Property;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A key's paths joined by {@code or}. A rule's methods differ in shape, and so do a library's releases, so a path that
 * does not fit is a problem only if none does.
 */
final class KeyChoices implements Guard.KeyReader {
    private static final Object NO_FIT = new Object();

    private final List<Choice> choices = new ArrayList<>();

    KeyChoices(List<ValuePath> paths, Target target) {
        List<ValuePath> starting = new ArrayList<>(paths);
        starting.removeIf(path -> !canStart(path, target));
        (starting.isEmpty() ? paths : starting).forEach(path -> choices.add(new Choice(path, target)));
    }

    @Override
    public @Nullable String read(@Nullable Object self, @Nullable Object[] arguments) {
        boolean anyFits = false;
        for (Choice choice : choices) {
            Object value = choice.follow(self, arguments);
            if (value != null && value != NO_FIT) {
                return CallKeys.text(value, choice.whole);
            }
            anyFits |= value == null;
        }
        if (!anyFits) {
            // Reading each path in the ordinary way reports the step at which it fails.
            choices.forEach(choice -> choice.whole.read(self, arguments, null));
        }
        return null;
    }

    private static boolean canStart(ValuePath path, Target target) {
        if (path.root == ValuePath.Root.ARGS) {
            return path.argument < target.method.type.parameterCount();
        }
        if (path.root != ValuePath.Root.THIS) {
            return true;
        }
        return !target.method.isStatic()
                && (path.steps.isEmpty()
                        || Map.class.isAssignableFrom(target.subject)
                        || Property.named(path.steps.get(0)).typeIn(target.subject) != null);
    }

    private static final class Choice {
        final PathReader whole;
        private final PathReader root;
        private final Property[] steps;

        Choice(ValuePath path, Target target) {
            whole = new PathReader(path, "key", target, null);
            root = new PathReader(path, 0, "key", target, null);
            steps = path.steps.stream().map(Property::named).toArray(Property[]::new);
        }

        @Nullable
        Object follow(@Nullable Object self, @Nullable Object[] arguments) {
            try {
                Object value = root.read(self, arguments, null);
                for (int i = 0; i < steps.length && value != null; i++) {
                    if (!steps[i].isIn(value)) {
                        return NO_FIT;
                    }
                    value = steps[i].read(value);
                }
                return value;
            } catch (Throwable broken) {
                whole.report(broken);
                return null;
            }
        }
    }
}
