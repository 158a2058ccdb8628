package java.retrofuse;

import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The way from each app's copy of the API to the agent. The API asks the boot loader for this class directly, so it
 * does not matter what the app's own loader can see. Nothing here holds an app's class or object strongly.
 */
public final class Bridge {
    private static final Set<Consumer<String[]>> LISTENERS =
            Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    private static volatile @Nullable Function<@Nullable String, @Nullable Object> breakers;

    private Bridge() {}

    /** Called by released API jars, by name. Null while no agent runs. */
    public static @Nullable Function<@Nullable String, @Nullable Object> breakers() {
        return breakers;
    }

    /** Called by released API jars, by name. It outlives a detach, so listeners hear the next agent too. */
    public static Set<Consumer<String[]>> listeners() {
        return LISTENERS;
    }

    public static void publish(@Nullable Function<@Nullable String, @Nullable Object> agentBreakers) {
        breakers = agentBreakers;
    }
}
