package dev.retrofuse.agent.jvm;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reaches the fields of the app's objects through method handles, for which no package has to be opened. */
public final class Fields {
    private Fields() {}

    /**
     * The instance fields, the type's own before those that it inherits.
     *
     * @throws LinkageError if the type of one is absent
     */
    public static List<Field> of(Class<?> type) {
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
    public static List<Field> readable(Class<?> type) {
        try {
            return of(type);
        } catch (LinkageError absentType) {
            return Collections.emptyList();
        }
    }

    /**
     * Writes one field of an object that the agent has just made and nobody else has seen. From JDK 26 on, setting a
     * final field through a {@link Field}, or a handle made from one, draws a warning; so this finds the field by name.
     */
    public static final class Writer {
        private final Field field;

        /** Made on first use, since {@code check} has not the privilege. A race only makes a second one. */
        private @Nullable MethodHandle setter;

        public Writer(Field field) {
            this.field = field;
        }

        public void write(Object owner, @Nullable Object value) {
            try {
                MethodHandle known = setter;
                if (known == null) {
                    known = Internals.lookup()
                            .findSetter(field.getDeclaringClass(), field.getName(), field.getType())
                            .asType(MethodType.methodType(void.class, Object.class, Object.class));
                    setter = known;
                }
                known.invokeExact(owner, value);
            } catch (Throwable e) {
                throw new IllegalStateException("cannot set " + field, e);
            }
        }
    }

    /** Reads one field. */
    public static final class Reader {
        public final Field field;
        private final MethodHandle getter;

        public Reader(Field field) {
            this.field = field;
            try {
                getter = Internals.lookup()
                        .unreflectGetter(field)
                        .asType(MethodType.methodType(Object.class, Object.class));
            } catch (IllegalAccessException e) {
                throw new IllegalStateException("cannot read " + field, e);
            }
        }

        public @Nullable Object read(Object owner) {
            try {
                return (Object) getter.invokeExact(owner);
            } catch (Throwable e) {
                throw new IllegalStateException("cannot read " + field, e);
            }
        }
    }
}
