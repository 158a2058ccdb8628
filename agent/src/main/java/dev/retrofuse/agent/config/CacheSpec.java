package dev.retrofuse.agent.config;

import static dev.retrofuse.agent.config.read.Scalars.COUNT;
import static dev.retrofuse.agent.config.read.Scalars.POSITIVE_DURATION;
import static dev.retrofuse.agent.config.read.Scalars.TEXT;

import dev.retrofuse.agent.config.expr.ValuePath;
import dev.retrofuse.agent.config.read.Section;
import dev.retrofuse.agent.config.read.Setting;
import dev.retrofuse.agent.config.read.SettingGroup;
import dev.retrofuse.agent.config.syntax.Node;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The settings of {@code idempotency} or of a {@code last-good} fallback. */
public final class CacheSpec {
    static final Kind IDEMPOTENCY =
            new Kind("idempotency", "Which calls are the same call.", "ttl", "24h", "How long a result is kept.");
    static final Kind LAST_GOOD = new Kind(
            "last-good", "Which results are remembered.", "max-age", "10m", "The oldest result that is served.");

    /** Empty for the keys {@code args} and {@code none}. */
    public final List<ValuePath> key = new ArrayList<>();

    public final Duration lifetime;
    public final int maxEntries;
    private final String identity;
    private boolean byAllArguments;

    CacheSpec(Section section, Kind kind) {
        List<String> parts = section.list(kind.key, this::readPart);
        if (section.has(kind.key) && parts.size() != key.size() && parts.size() > 1) {
            section.refuse(kind.key, "args and none stand alone; a list holds only paths");
        }
        if (section.has(kind.key)
                && section.parseItems(kind.key, Function.identity()).isEmpty()) {
            section.refuse(kind.key, "needs a path, args or none");
        }
        identity = kind.lifetime.name + parts;
        lifetime = section.get(kind.lifetime);
        maxEntries = section.get(kind.maxEntries);
    }

    /** The cache's kind and key. A reload keeps the cached entries if this stays the same. */
    public String identity() {
        return identity;
    }

    public boolean isKeyedByAllArguments() {
        return byAllArguments;
    }

    private String readPart(Node node) {
        String text = node.text();
        if (text.equalsIgnoreCase("args")) {
            byAllArguments = true;
        } else if (!text.equalsIgnoreCase("none")) {
            key.add(ValuePath.parse(text, null));
        }
        return text;
    }

    /** The settings of one kind of cache. The kinds differ only in the name and default of an entry's lifetime. */
    static final class Kind {
        final SettingGroup settings;
        private final Setting<String> key;
        private final Setting<Duration> lifetime;
        private final Setting<Integer> maxEntries;

        private Kind(String name, String description, String lifetimeKey, String lifetimeDefault, String lifetimeHelp) {
            settings = new SettingGroup(name, "under " + name, description);
            key = settings.required(
                    "key",
                    TEXT.orList(),
                    "args (callers with equal keys share one result)",
                    "A path, a list of paths, args or none. Callers with equal keys share one result, so it must"
                            + " identify any user that the result depends on.");
            lifetime = settings.withDefault(lifetimeKey, POSITIVE_DURATION, lifetimeDefault, lifetimeHelp);
            maxEntries = settings.withDefault("max-entries", COUNT, "10000", "The most results kept.");
        }
    }
}
