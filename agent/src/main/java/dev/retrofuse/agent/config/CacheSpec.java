package dev.retrofuse.agent.config;

import dev.retrofuse.agent.config.expr.ValuePath;
import dev.retrofuse.agent.config.read.Scalars;
import dev.retrofuse.agent.config.read.Section;
import dev.retrofuse.agent.config.syntax.Node;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The settings of {@code idempotency} or of a {@code last-good} fallback. */
public final class CacheSpec {
    /** Empty for the keys {@code args} and {@code none}. */
    public final List<ValuePath> key = new ArrayList<>();

    public final Duration lifetime;
    public final int maxEntries;
    private final String identity;
    private boolean byAllArguments;

    CacheSpec(Section section, String lifetimeKey, String defaultLifetime) {
        section.demand("key", "args (callers with equal keys share one result)");
        List<String> parts = section.list("key", this::readPart);
        if (section.has("key") && parts.size() != key.size() && parts.size() > 1) {
            section.refuse("key", "args and none stand alone; a list holds only paths");
        }
        if (section.has("key") && section.parseItems("key", Function.identity()).isEmpty()) {
            section.refuse("key", "needs a path, args or none");
        }
        identity = lifetimeKey + parts;
        lifetime = section.orDefault(lifetimeKey, Scalars::positiveDuration, defaultLifetime);
        maxEntries = section.orDefault("max-entries", Scalars::count, "10000");
    }

    /** Its kind and its key: while those stay the same, a reload keeps its entries. */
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
}
