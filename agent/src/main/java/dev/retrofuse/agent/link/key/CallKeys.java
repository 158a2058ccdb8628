package dev.retrofuse.agent.link.key;

import dev.retrofuse.agent.config.CacheSpec;
import dev.retrofuse.agent.config.RuleSpec;
import dev.retrofuse.agent.config.expr.KeyPart;
import dev.retrofuse.agent.config.expr.ValuePath;
import dev.retrofuse.agent.guard.cache.CacheKey;
import dev.retrofuse.agent.guard.cache.EntryKey;
import dev.retrofuse.agent.guard.call.Call;
import dev.retrofuse.agent.guard.dispatch.Guard;
import dev.retrofuse.agent.link.method.Target;
import dev.retrofuse.agent.link.path.PathReader;
import dev.retrofuse.agent.link.reflect.LinkException;
import java.net.URL;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Links the two kinds of {@code key}: a breaker's, which is text, and a cache's, which is compared by equality. */
public final class CallKeys {
    private CallKeys() {}

    public static Guard.KeyReader forBreaker(List<KeyPart> parts, Target target) {
        Guard.KeyReader[] readers =
                parts.stream().map(part -> forPart(part, target)).toArray(Guard.KeyReader[]::new);
        if (readers.length == 1) {
            return readers[0];
        }
        return (self, arguments) -> {
            StringJoiner key = new StringJoiner(",");
            for (Guard.KeyReader reader : readers) {
                String part = reader.read(self, arguments);
                if (part == null) {
                    return null;
                }
                // Escaped, or ("a,b", "c") and ("a", "b,c") would share a breaker and its caches.
                key.add(part.replace("\\", "\\\\").replace(",", "\\,"));
            }
            return key.toString();
        };
    }

    /** See {@link ValuePath#argumentsRead}. */
    public static int argumentsReadBy(List<KeyPart> parts) {
        int most = 0;
        for (KeyPart part : parts) {
            for (ValuePath choice : part.choices) {
                most = Math.max(most, choice.argumentsRead());
            }
        }
        return most;
    }

    public static CacheKey forCache(CacheSpec cache, Target target) {
        PathReader[] readers = cache.isKeyedByAllArguments() ? null : readers(cache.key, target);
        // If the caller can run on during the call, it may change the key's collections, so they are compared again at
        // the end. Otherwise only the method can change them, and it would do so on every call.
        boolean callerMovesOn = target.returned.isAsync() || target.spec.timeoutMode == RuleSpec.TimeoutMode.ABANDON;
        Function<Call, @Nullable EntryKey> reader = call -> {
            List<@Nullable Object> parts = readers == null ? Arrays.asList(call.arguments) : read(readers, call);
            if (parts == null) {
                return null;
            }
            for (int i = 0; i < parts.size(); i++) {
                if (readers == null || readers[i].startsAtArgument()) {
                    reportIfWithoutEquals(parts.get(i), target);
                }
            }
            KeySnapshot snapshot = new KeySnapshot();
            List<@Nullable Object> key = surely(target, () -> snapshot(parts, call.self, snapshot));
            if (key == null) {
                return null;
            }
            BooleanSupplier unchanged = callerMovesOn
                    ? () -> key.equals(snapshot(parts, call.self, new KeySnapshot()))
                    : snapshot::objectsAreUnchanged;
            return new EntryKey(call, key, () -> holds(unchanged));
        };
        return new CacheKey(reader, !target.spec.key.isEmpty());
    }

    private static @Nullable List<@Nullable Object> read(PathReader[] readers, Call call) {
        List<@Nullable Object> parts = new ArrayList<>(readers.length);
        for (PathReader reader : readers) {
            Object part = reader.read(call.self, call.arguments, null);
            if (part == null) {
                return null;
            }
            parts.add(part);
        }
        return parts;
    }

    private static List<@Nullable Object> snapshot(
            List<@Nullable Object> parts, @Nullable Object self, KeySnapshot snapshot) {
        List<@Nullable Object> key = new ArrayList<>(parts.size());
        for (Object part : parts) {
            // A key of "this" asks for a cache for each client, whose connections and counters change all the time.
            boolean receiver = part != null && part == self && KeyCopier.comparesByIdentity(part);
            key.add(part != null && receiver ? KeySnapshot.identityOf(part) : snapshot.of(part));
        }
        return key;
    }

    private static boolean holds(BooleanSupplier unchanged) {
        try {
            return unchanged.getAsBoolean();
        } catch (RuntimeException | StackOverflowError changing) {
            // The objects were readable when the call began, so they must have changed.
            return false;
        }
    }

    /** If the key's objects cannot be copied, reports a problem on the rule and returns null. */
    private static <T> @Nullable T surely(Target target, Supplier<T> work) {
        try {
            return work.get();
        } catch (LinkException | ConcurrentModificationException | StackOverflowError unsure) {
            target.problem(
                    "key",
                    "nothing is kept for a call of " + target.woven + " whose key cannot be copied ("
                            + (unsure instanceof LinkException
                                    ? unsure.getMessage()
                                    : unsure.getClass().getName())
                            + "); key on paths to the values that identify the call");
            return null;
        }
    }

    private static Guard.KeyReader forPart(KeyPart part, Target target) {
        if (part.choices.size() > 1) {
            return new KeyChoices(part.choices, target);
        }
        PathReader reader = new PathReader(part.choices.get(0), "key", target, null);
        return (self, arguments) -> text(reader.read(self, arguments, null), reader);
    }

    private static PathReader[] readers(List<ValuePath> paths, Target target) {
        return paths.stream()
                .map(path -> new PathReader(path, "key", target, null))
                .toArray(PathReader[]::new);
    }

    static @Nullable String text(@Nullable Object value, PathReader reader) {
        try {
            if (value == null || value instanceof String) {
                return (String) value;
            }
            String text = String.valueOf(KeySnapshot.byContent(
                    value,
                    0,
                    item -> item instanceof byte[] ? Base64.getEncoder().encodeToString((byte[]) item) : item));
            if (reader.startsAtArgument() && text.startsWith(value.getClass().getName() + "@")) {
                reader.warn("gives a " + value.getClass().getName()
                        + ", which has no toString, so each object gets a breaker of its own");
            }
            return text;
        } catch (RuntimeException brokenToString) {
            reader.report(brokenToString);
            return null;
        }
    }

    private static void reportIfWithoutEquals(@Nullable Object part, Target target) {
        if (part != null
                && !(part instanceof Enum
                        || part instanceof Class
                        || part instanceof Collection
                        || part instanceof Map
                        || part instanceof URL)
                && !part.getClass().isArray()
                && Boolean.TRUE.equals(surely(target, () -> part.hashCode() == System.identityHashCode(part)))) {
            target.problem(
                    "key",
                    part.getClass().getName()
                            + " has no equals, so only the very same object, unchanged, finds a cached result");
        }
    }
}
