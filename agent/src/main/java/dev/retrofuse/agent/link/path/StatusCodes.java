package dev.retrofuse.agent.link.path;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** Boxes each status code once. The JDK's own cache ends at 127, so reading a 200 would allocate in every healthy call. */
final class StatusCodes {
    private static final @Nullable Integer[] BOXED = new Integer[600];

    private StatusCodes() {}

    /** The same handle, unless it returns an {@code int}. */
    static MethodHandle boxedBy(MethodHandle reader) throws ReflectiveOperationException {
        return reader.type().returnType() != int.class
                ? reader
                : MethodHandles.filterReturnValue(
                        reader,
                        MethodHandles.lookup()
                                .findStatic(StatusCodes.class, "box", methodType(Integer.class, int.class)));
    }

    /** A race only boxes it twice. */
    static Integer box(int number) {
        if (number < 0 || number >= BOXED.length) {
            return number;
        }
        Integer boxed = BOXED[number];
        if (boxed == null) {
            boxed = number;
            BOXED[number] = boxed;
        }
        return boxed;
    }
}
