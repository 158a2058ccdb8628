package dev.retrofuse.agent.proxy;

import dev.retrofuse.agent.jvm.ClassFiles;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A call's arguments as its rule saw them, to tell whether an interceptor has replaced or filtered one since. */
final class OriginalArguments {
    private final @Nullable Object[] values;
    private final int[] sizes;

    OriginalArguments(@Nullable Object[] arguments) {
        this.values = arguments.clone();
        this.sizes = sizesOf(arguments);
    }

    boolean areStill(@Nullable Object[] arguments) {
        return Arrays.equals(values, arguments) && Arrays.equals(sizes, sizesOf(arguments));
    }

    /** Only the JDK's collections: to ask another, such as Hibernate's, may be to load it. */
    private static int[] sizesOf(@Nullable Object[] arguments) {
        int[] sizes = new int[arguments.length];
        for (int i = 0; i < sizes.length; i++) {
            Object value = arguments[i];
            if (value instanceof Collection && ClassFiles.isJdk(value.getClass())) {
                sizes[i] = ((Collection<?>) value).size();
            } else if (value instanceof Map && ClassFiles.isJdk(value.getClass())) {
                sizes[i] = ((Map<?, ?>) value).size();
            }
        }
        return sizes;
    }
}
