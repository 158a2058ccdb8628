package dev.retrofuse.agent.link.path;

import dev.retrofuse.agent.jvm.ClassFiles;
import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/** A {@link Property} in one path of one method. It nearly always meets the same class, so it keeps the first one's handle. */
final class PathStep {
    final Property property;

    /** The class whose guard holds this step, and so whatever this step holds. */
    private final Class<?> subject;

    /** Set once, after {@link #handle}. */
    private volatile @Nullable Class<?> usualType;

    private @Nullable MethodHandle handle;
    private boolean tried;

    PathStep(String name, Class<?> subject) {
        this.property = Property.named(name);
        this.subject = subject;
    }

    boolean isIn(Object owner) {
        return owner.getClass() == usualType || property.isIn(owner);
    }

    @Nullable
    Object read(Object owner) throws Throwable {
        MethodHandle known = owner.getClass() == usualType ? handle : null;
        if (known != null) {
            return (Object) known.invokeExact(owner);
        }
        if (!tried) {
            remember(owner.getClass());
        }
        return property.read(owner);
    }

    private void remember(Class<?> type) {
        MethodHandle found = livesAsLongAsSubject(type) ? property.handleFor(type) : null;
        synchronized (this) {
            if (!tried && found != null) {
                handle = found;
                usualType = type;
            }
            tried = true;
        }
    }

    private boolean livesAsLongAsSubject(Class<?> type) {
        for (ClassLoader loader = subject.getClassLoader(); loader != null; loader = loader.getParent()) {
            if (loader == type.getClassLoader()) {
                return true;
            }
        }
        return ClassFiles.isJdk(type);
    }
}
