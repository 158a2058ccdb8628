package dev.retrofuse.agent.link;

import dev.retrofuse.agent.jvm.Internals;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reaches the fields of the app's objects through method handles, for which no package has to be opened. */
final class Fields {
    private Fields() {}

    /**
     * The instance fields, the type's own before those that it inherits.
     *
     * @throws LinkageError if the type of one is absent
     */
    static List<Field> of(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        for (Class<?> each = type; each != null; each = each.getSuperclass()) {
            for (Field field : each.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers())) {
                    fields.add(field);
                }
            }
        }
        return fields;
    }

    /** The same, or none if they cannot be listed. */
    static List<Field> readable(Class<?> type) {
        try {
            return of(type);
        } catch (LinkageError absentType) {
            return Collections.emptyList();
        }
    }

    /** Reads one field. */
    static final class Reader {
        final Field field;
        private final MethodHandle getter;

        Reader(Field field) {
            this.field = field;
            try {
                getter = Internals.lookup()
                        .unreflectGetter(field)
                        .asType(MethodType.methodType(Object.class, Object.class));
            } catch (IllegalAccessException e) {
                throw new Unfit("cannot read " + field);
            }
        }

        @Nullable
        Object read(Object owner) {
            try {
                return (Object) getter.invokeExact(owner);
            } catch (Throwable e) {
                throw new IllegalStateException("cannot read " + field, e);
            }
        }
    }
}
