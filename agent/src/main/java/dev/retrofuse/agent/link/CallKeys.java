package dev.retrofuse.agent.link;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.config.CacheSpec;
import dev.retrofuse.agent.config.KeyPart;
import dev.retrofuse.agent.config.ValuePath;
import dev.retrofuse.agent.guard.CacheKey;
import dev.retrofuse.agent.guard.Exemption;
import dev.retrofuse.agent.guard.Guard;
import java.lang.reflect.Array;
import java.net.URL;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Links the two kinds of {@code key}: a breaker's, which is text, and a cache's, which is compared by equality. */
final class CallKeys {
    private CallKeys() {}

    static Guard.KeyReader forBreaker(List<KeyPart> parts, Target target) {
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

    static CacheKey forCache(CacheSpec cache, Target target) {
        if (cache.isKeyedByAllArguments()) {
            return call -> {
                List<@Nullable Object> parts = new ArrayList<>(call.arguments.length);
                for (Object argument : call.arguments) {
                    parts.add(comparable(argument, target));
                }
                return parts;
            };
        }
        PathReader[] readers = readers(cache.key, target);
        return call -> {
            List<@Nullable Object> parts = new ArrayList<>(readers.length);
            for (PathReader reader : readers) {
                Object part = Exemption.asAgent(() -> reader.read(call.self, call.arguments, null));
                if (part == null) {
                    return null;
                }
                parts.add(reader.startsAtArgument() ? comparable(part, target) : frozen(part));
            }
            return parts;
        };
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
            String text = String.valueOf(frozen(value));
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

    private static @Nullable Object comparable(@Nullable Object argument, Target target) {
        Object part = frozen(argument);
        if (part != null
                && !(part instanceof Enum || part instanceof Class)
                && part.hashCode() == System.identityHashCode(part)) {
            target.problem(
                    "key",
                    part.getClass().getName() + " has no equals, so only the very same object finds a cached result");
        }
        return part;
    }

    /** Copies arrays and collections, so that they compare by content and the app can go on to change its own. */
    private static @Nullable Object frozen(@Nullable Object value) {
        if (value instanceof Collection) {
            List<?> items = (List<?>) requireNonNull(frozen(((Collection<?>) value).toArray()));
            return value instanceof Set ? new LinkedHashSet<>(items) : items;
        }
        if (value instanceof Map) {
            Map<@Nullable Object, @Nullable Object> copy = new LinkedHashMap<>();
            ((Map<?, ?>) value).forEach((key, item) -> copy.put(frozen(key), frozen(item)));
            return copy;
        }
        if (value instanceof URL) {
            // Its own equals looks the host up, and takes two sites on one address for the same.
            return ((URL) value).toExternalForm();
        }
        if (value instanceof byte[]) {
            return Base64.getEncoder().encodeToString((byte[]) value);
        }
        if (value == null || !value.getClass().isArray()) {
            return value;
        }
        List<@Nullable Object> items = new ArrayList<>();
        for (int i = 0; i < Array.getLength(value); i++) {
            items.add(frozen(Array.get(value, i)));
        }
        return items;
    }
}
