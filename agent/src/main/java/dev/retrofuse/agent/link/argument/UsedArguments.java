package dev.retrofuse.agent.link.argument;

import dev.retrofuse.agent.guard.call.Call;
import dev.retrofuse.agent.guard.retry.RepeatableArguments;
import dev.retrofuse.agent.link.method.Target;
import dev.retrofuse.agent.link.reflect.Member;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps a retry from sending an argument that an earlier attempt has used up, and warns of a fallback that may. */
public final class UsedArguments implements RepeatableArguments {
    private final Target target;

    /**
     * Where each call's {@link OneShot} objects stood before its first attempt. A call is known by its array of
     * arguments, which all subscriptions to an async result share.
     */
    private final Map<Object, Map<Object, @Nullable Object>> starts = Collections.synchronizedMap(new WeakHashMap<>());

    private UsedArguments(Target target) {
        this.target = target;
        if (!target.live) {
            declared(target).forEach(this::warnOfRetry);
        }
    }

    /** Null if there is nothing to check before a retry or a hedge. */
    public static @Nullable RepeatableArguments of(Target target) {
        return arePossible(target) ? new UsedArguments(target) : null;
    }

    /** Whether any parameter of the method could hold something that a call uses up. */
    public static boolean arePossible(Target target) {
        return !target.method.type.parameterList().stream().allMatch(OneShot::isNeverIn);
    }

    @Override
    public void beforeFirstAttempt(Call call) {
        Map<Object, @Nullable Object> positions = positions(call.arguments);
        if (!positions.isEmpty()) {
            starts.putIfAbsent(call.arguments, positions);
        }
    }

    /** Whether another attempt would get what the first one got. If that is not certain, says so on the rule. */
    @Override
    public boolean areUnused(Call call) {
        Map<Object, @Nullable Object> before = starts.getOrDefault(call.arguments, Collections.emptyMap());
        Map<Object, @Nullable Object> now = positions(call.arguments);
        // The attempt may also have taken a stream out of what held it.
        List<Object> all = new ArrayList<>(before.keySet());
        all.addAll(now.keySet());
        for (Object argument : all) {
            Object start = before.get(argument);
            if (start == null || !start.equals(now.get(argument))) {
                warnOfRetry(argument.getClass());
                return false;
            }
        }
        return true;
    }

    @Override
    public boolean canBeShared(Call call) {
        List<Object> found = OneShot.among(call.arguments);
        for (Object argument : found) {
            target.warning(
                    "hedge",
                    "a call of " + target.woven + " is not hedged when it is given a "
                            + argument.getClass().getTypeName() + ", which can be used only once");
        }
        return found.isEmpty();
    }

    /** The fallback is still called, since many take the arguments and never read them. */
    public static void warnOfFallback(Member fallback, Class<?> argument, Target target) {
        target.warning(
                "fallbacks",
                fallback + " is given a " + argument.getTypeName() + " that a failed call of " + target.woven
                        + " may have used up; use a fallback without arguments, or protect the method that opens it");
    }

    public static List<Class<?>> declared(Target target) {
        return target.method.type.parameterList().stream()
                .filter(OneShot::isDeclaredBy)
                .collect(Collectors.toList());
    }

    private void warnOfRetry(Class<?> argument) {
        target.warning(
                "retry",
                target.woven + " takes a " + argument.getTypeName() + ", which can be used only once, so a call that"
                        + " may have used it is not retried; put retry on the method that opens it");
    }

    private static Map<Object, @Nullable Object> positions(@Nullable Object[] arguments) {
        List<Object> found = OneShot.among(arguments);
        if (found.isEmpty()) {
            return Collections.emptyMap();
        }
        IdentityHashMap<Object, @Nullable Object> positions = new IdentityHashMap<>();
        found.forEach(argument -> positions.put(argument, OneShot.position(argument)));
        return positions;
    }
}
