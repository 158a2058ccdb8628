package dev.retrofuse.agent.link.path;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.config.error.Spelling;
import dev.retrofuse.agent.config.expr.ValuePath;
import dev.retrofuse.agent.link.library.SpringBeans;
import dev.retrofuse.agent.link.method.Returned;
import dev.retrofuse.agent.link.method.Target;
import dev.retrofuse.agent.link.reflect.LinkException;
import dev.retrofuse.internal.Causes;
import java.lang.reflect.Modifier;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Follows a path through one method's calls. It never fails a call: what it cannot follow gives null, and a problem. */
public final class PathReader {
    /** What {@link #readIfItFits} gives where some step does not exist. */
    public static final Object NO_FIT = new Object();

    private final ValuePath path;

    // The path's, kept at hand for each call.
    private final ValuePath.Root root;
    private final int argument;
    private final boolean optional;

    private final PathStep[] steps;
    private final String key;
    private final Target target;
    private final @Nullable Class<?> rootType;
    private volatile boolean reported;

    /**
     * @param length how many of the path's steps to follow
     * @param key the config key to name in a problem
     * @param endingType the declared type of {@code result} or {@code exception}, where the path may start there
     */
    public PathReader(ValuePath path, int length, String key, Target target, @Nullable Class<?> endingType) {
        this.path = path;
        this.root = path.root;
        this.argument = path.argument;
        this.optional = path.optional;
        this.steps = path.steps.stream()
                .limit(length)
                .map(name -> new PathStep(name, target.subject))
                .toArray(PathStep[]::new);
        this.key = key;
        this.target = target;
        this.rootType =
                path.optional && !canStart(path, target) ? null : target.optionally(key, () -> rootType(endingType));
        if (!target.live && !path.optional) {
            declaredType();
        }
    }

    public PathReader(ValuePath path, String key, Target target, @Nullable Class<?> endingType) {
        this(path, path.steps.size(), key, target, endingType);
    }

    /** Whether a name that this declared type lacks is surely a mistake, and not the property of some subtype. */
    public static boolean isConcrete(Class<?> type) {
        return type != Object.class && !Modifier.isAbstract(type.getModifiers());
    }

    /** Whether the method has the path's root, and a receiver its first step. */
    public static boolean canStart(ValuePath path, Target target) {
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

    public @Nullable Object read(@Nullable Object self, @Nullable Object[] arguments, @Nullable Object ending) {
        Object value = follow(self, arguments, ending, optional);
        return value == NO_FIT ? null : value;
    }

    /** Like {@link #read}, but a step that does not exist gives {@link #NO_FIT} and no problem. */
    public @Nullable Object readIfItFits(@Nullable Object self, @Nullable Object[] arguments) {
        return follow(self, arguments, null, true);
    }

    private @Nullable Object follow(
            @Nullable Object self, @Nullable Object[] arguments, @Nullable Object ending, boolean mayNotFit) {
        if (rootType == null) {
            return null;
        }
        try {
            Object value = root(self, arguments, ending);
            for (int i = 0; i < steps.length && value != null; i++) {
                if (mayNotFit && !steps[i].isIn(value)) {
                    return NO_FIT;
                }
                value = steps[i].read(value);
            }
            return value;
        } catch (Throwable broken) {
            report(broken);
            return null;
        }
    }

    /** The type at the end, as far as declarations tell. For {@code check}, it reports the steps that cannot exist. */
    public @Nullable Class<?> declaredType() {
        Class<?> type = rootType;
        for (int i = 0; i < steps.length && type != null; i++) {
            if (Map.class.isAssignableFrom(type)) {
                return null;
            }
            Class<?> next = steps[i].property.typeIn(Returned.boxed(type));
            if (next == null
                    && !target.live
                    && (isConcrete(type) || Spelling.nearest(steps[i].property.name, Property.namesIn(type)) != null)) {
                report(steps[i].property.missingIn(type));
            }
            type = next;
        }
        return type;
    }

    /** Reports only the first failure, since the message of what a getter throws may differ each time. */
    public void report(Throwable broken) {
        if (broken instanceof InterruptedException) {
            Thread.currentThread().interrupt();
        }
        if (!reported) {
            reported = true;
            target.problem(
                    key,
                    path + " gives null: "
                            + (broken instanceof LinkException ? broken.getMessage() : Causes.describe(broken)));
        }
    }

    /**
     * Whether the path reads an argument. That is likely a new object in each call, unlike one that {@code this} or a
     * bean holds.
     */
    public boolean startsAtArgument() {
        return path.root == ValuePath.Root.ARGS;
    }

    public void warn(String what) {
        target.problem(key, path + " " + what);
    }

    private @Nullable Object root(@Nullable Object self, @Nullable Object[] arguments, @Nullable Object ending) {
        if (root == ValuePath.Root.ARGS) {
            return arguments[argument];
        }
        if (root == ValuePath.Root.THIS) {
            return target.realSelf(self);
        }
        return root == ValuePath.Root.BEAN ? SpringBeans.find(requireNonNull(rootType), target.subject) : ending;
    }

    private Class<?> rootType(@Nullable Class<?> endingType) {
        switch (path.root) {
            case THIS:
                if (target.method.isStatic()) {
                    throw new LinkException(path + " gives null: " + target.woven + " is static");
                }
                return target.subject;
            case ARGS:
                if (path.argument >= target.method.type.parameterCount()) {
                    throw new LinkException(
                            path + " gives null: " + target.woven + " has no such argument; they count from 0");
                }
                return target.method.type.parameterType(path.argument);
            case BEAN:
                return target.load(path.beanType);
            default:
                return endingType == null ? Object.class : endingType;
        }
    }
}
