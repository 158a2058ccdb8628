package dev.retrofuse.agent.link;

import dev.retrofuse.agent.config.CacheSpec;
import dev.retrofuse.agent.config.KeyPart;
import dev.retrofuse.agent.config.ValuePath;
import dev.retrofuse.agent.guard.CacheKey;
import dev.retrofuse.agent.guard.Frame;
import dev.retrofuse.agent.guard.Guard;
import dev.retrofuse.internal.Credentials;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Base64;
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
            return call -> (List<?>) frozen(call.arguments);
        }
        PathReader[] readers = readers(cache.key, target);
        return call -> {
            List<@Nullable Object> parts = new ArrayList<>(readers.length);
            for (PathReader reader : readers) {
                Object part = Frame.asAgent(() -> reader.read(call.self, call.arguments, null));
                if (part == null) {
                    return null;
                }
                parts.add(frozen(part));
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
            String text =
                    value == null ? null : value instanceof String ? (String) value : String.valueOf(frozen(value));
            return text == null ? null : Credentials.hide(text);
        } catch (RuntimeException brokenToString) {
            reader.report(brokenToString);
            return null;
        }
    }

    /** Copies arrays and collections, so that they compare by content and the app can go on to change its own. */
    private static @Nullable Object frozen(@Nullable Object value) {
        if (value instanceof List) {
            return frozen(((List<?>) value).toArray());
        }
        if (value instanceof Set) {
            return new LinkedHashSet<>((Set<?>) value);
        }
        if (value instanceof Map) {
            return new LinkedHashMap<>((Map<?, ?>) value);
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
