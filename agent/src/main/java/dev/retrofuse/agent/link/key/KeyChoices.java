package dev.retrofuse.agent.link.key;

import dev.retrofuse.agent.config.expr.ValuePath;
import dev.retrofuse.agent.guard.dispatch.Guard;
import dev.retrofuse.agent.link.method.Target;
import dev.retrofuse.agent.link.path.PathReader;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A key's paths joined by {@code or}. A rule's methods differ in shape, and so do a library's releases, so a path that
 * does not fit is a problem only if none does.
 */
final class KeyChoices implements Guard.KeyReader {
    private final List<PathReader> choices = new ArrayList<>();

    KeyChoices(List<ValuePath> paths, Target target) {
        List<ValuePath> starting = new ArrayList<>(paths);
        starting.removeIf(path -> !PathReader.canStart(path, target));
        (starting.isEmpty() ? paths : starting).forEach(path -> choices.add(new PathReader(path, "key", target, null)));
    }

    @Override
    public @Nullable String read(@Nullable Object self, @Nullable Object[] arguments) {
        boolean anyFits = false;
        for (PathReader choice : choices) {
            Object value = choice.readIfItFits(self, arguments);
            if (value != null && value != PathReader.NO_FIT) {
                return CallKeys.text(value, choice);
            }
            anyFits |= value == null;
        }
        if (!anyFits) {
            // Reading each path in the ordinary way reports the step at which it fails.
            choices.forEach(choice -> choice.read(self, arguments, null));
        }
        return null;
    }
}
