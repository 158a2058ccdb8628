package dev.retrofuse.agent.link;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.config.Mode;
import dev.retrofuse.agent.config.Selector;
import dev.retrofuse.agent.guard.dispatch.Binding;
import dev.retrofuse.agent.guard.dispatch.Guard;
import dev.retrofuse.agent.jvm.ClassFiles;
import dev.retrofuse.agent.link.reflect.LinkException;
import dev.retrofuse.agent.proxy.SpringProxies;
import dev.retrofuse.agent.status.WovenMethod;
import dev.retrofuse.internal.Causes;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rules that match one woven method. For each class of receiver, the first rule whose type fits applies. */
final class Claims implements Binding.Source {
    private final WovenMethod method;
    private final List<Selector> selectors;
    private final List<@Nullable LiveRule> rules = new ArrayList<>();

    /** Weak, because the bridge's table reaches this object and must not keep an app's class loader alive. */
    private volatile WeakReference<@Nullable Class<?>> staticOwner = new WeakReference<>(null);

    Claims(WovenMethod method, List<Selector> selectors, Map<String, LiveRule> byName) {
        this.method = method;
        this.selectors = selectors;
        for (Selector selector : selectors) {
            rules.add(byName.get(selector.rule));
        }
    }

    @Override
    public Class<?> subjectOf(@Nullable Object self) {
        if (self != null) {
            return method.onSpringProxy ? SpringProxies.unwrap(self).getClass() : self.getClass();
        }
        Class<?> owner = staticOwner.get();
        if (owner == null) {
            try {
                owner = method.declaringClass();
            } catch (ClassNotFoundException e) {
                throw new IllegalStateException("a running class is unknown to its own loader", e);
            }
            staticOwner = new WeakReference<>(owner);
        }
        return owner;
    }

    @Override
    public @Nullable Guard link(Class<?> subject) {
        for (int i = 0; i < selectors.size(); i++) {
            LiveRule rule = rules.get(i);
            try {
                boolean coversAll = selectors.get(i).covers(ClassFiles.supertypes(method.declaringClass()));
                if (rule != null && (coversAll || selectors.get(i).covers(ClassFiles.supertypes(subject)))) {
                    return rule.spec.mode == Mode.OFF ? null : guard(rule, subject, coversAll && i == 0);
                }
            } catch (ReflectiveOperationException | LinkageError | RuntimeException e) {
                if (rule != null) {
                    rule.status.releases(method);
                    rule.status.linkFailure(
                            e instanceof LinkException
                                    ? String.valueOf(e.getMessage())
                                    : method + " cannot be linked, and runs unprotected: " + Causes.describe(e));
                }
                return null;
            }
        }
        return null;
    }

    private Guard guard(LiveRule rule, Class<?> subject, boolean coversEveryReceiver)
            throws ReflectiveOperationException {
        Guard guard = requireNonNull(new Planner(rule, method, subject, true).plan());
        guard.coversEveryReceiver = coversEveryReceiver;
        if (selectors.stream().noneMatch(selector -> selector.cleansUp)) {
            rule.status.protects(method);
        }
        return guard;
    }
}
