package dev.retrofuse.agent.config.syntax;

import static dev.retrofuse.agent.config.error.Messages.quote;

import dev.retrofuse.agent.config.error.InvalidValueException;
import dev.retrofuse.agent.config.error.Location;
import dev.retrofuse.agent.config.error.Spelling;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A scalar, list or mapping of a YAML or JSON file, with its location. Every scalar is text until a key reads it. */
public final class Node {
    private static final Pattern JSON_LITERAL =
            Pattern.compile("true|false|-?(0|[1-9]\\d*+)(\\.\\d++)?([eE][-+]?\\d{1,3})?");

    public final Location location;
    private final Object content;
    private final boolean quoted;

    private Node(Location location, Object content, boolean quoted) {
        this.location = location;
        this.content = content;
        this.quoted = quoted;
    }

    public static Node scalar(Location location, String text, boolean quoted) {
        return new Node(location, text, quoted);
    }

    public static Node list(Location location, List<Node> items) {
        return new Node(location, items.toArray(new Node[0]), false);
    }

    public static Node mapping(Location location, List<Entry> entries) {
        return new Node(location, entries.toArray(new Entry[0]), false);
    }

    /** The reverse of {@link #plain}. */
    public static Node of(Location location, Object plain) {
        if (plain instanceof Map) {
            List<Entry> entries = new ArrayList<>();
            ((Map<?, ?>) plain).forEach((key, value) -> entries.add(new Entry(key.toString(), of(location, value))));
            return mapping(location, entries);
        }
        if (plain instanceof List) {
            List<Node> items = new ArrayList<>();
            ((List<?>) plain).forEach(item -> items.add(of(location, item)));
            return list(location, items);
        }
        return scalar(location, plain.toString(), false);
    }

    public boolean isScalar() {
        return content instanceof String;
    }

    public boolean isMapping() {
        return content instanceof Entry[];
    }

    public boolean isQuoted() {
        return quoted;
    }

    /** Whether it is empty, {@code ~} or {@code null}, without quotes. */
    public boolean isNull() {
        return isScalar() && !quoted && (raw().isEmpty() || raw().equals("~") || raw().equalsIgnoreCase("null"));
    }

    /** Whether it is this word, in any case. */
    public boolean isWord(String word) {
        return isScalar() && raw().trim().equalsIgnoreCase(word);
    }

    public String raw() {
        if (!isScalar()) {
            throw new InvalidValueException(
                    location, "expected one value, found " + (isMapping() ? "keys and values" : "a list"));
        }
        return (String) content;
    }

    /** The scalar without the space around it; an error if that leaves nothing. */
    public String text() {
        String text = raw().trim();
        if (text.isEmpty()) {
            throw new InvalidValueException(
                    location, "needs a value (after a space, YAML takes \"#\" as the start of a comment)");
        }
        return text;
    }

    /** The items of a list. A single value, even {@code null}, is a list of one; nothing at all is an empty list. */
    public List<Node> items() {
        if (content instanceof Node[]) {
            return Arrays.asList((Node[]) content);
        }
        return isScalar() && !quoted && raw().isEmpty() ? Collections.emptyList() : Collections.singletonList(this);
    }

    public List<Entry> entries() {
        if (isMapping()) {
            return Arrays.asList((Entry[]) content);
        }
        if (isNull()) {
            return Collections.emptyList();
        }
        String found = isScalar() ? quote(raw()) : "a list";
        String hint = isScalar() && raw().contains(":") ? "; put a space after the colon" : "";
        throw new InvalidValueException(location, "expected keys and values, found " + found + hint);
    }

    /** This mapping with the key set to a text, in place of any value that it has in any spelling. */
    public Node with(String key, String text) {
        List<Entry> all = new ArrayList<>(entries());
        all.removeIf(entry -> Spelling.fold(entry.key).equals(Spelling.fold(key)));
        all.add(new Entry(location, key, scalar(location, text, false), false));
        return mapping(location, all);
    }

    /** This mapping, and the other's entries whose keys it does not have in any spelling. */
    public Node over(Node other) {
        List<Entry> all = new ArrayList<>(entries());
        Set<String> own = all.stream().map(entry -> Spelling.fold(entry.key)).collect(Collectors.toSet());
        other.entries().stream()
                .filter(entry -> !own.contains(Spelling.fold(entry.key)))
                .forEach(all::add);
        return mapping(location, all);
    }

    /** The same tree as strings, lists and maps. */
    public Object plain() {
        if (isScalar()) {
            return content;
        }
        if (!isMapping()) {
            return items().stream().map(Node::plain).collect(Collectors.toList());
        }
        Map<String, Object> map = new LinkedHashMap<>();
        entries().forEach(entry -> map.put(entry.key, entry.value.plain()));
        return map;
    }

    /** Whether JSON itself would call it a number or a boolean. {@code 01234} and {@code NO} are text. */
    public boolean isJsonLiteral() {
        return isScalar() && !quoted && JSON_LITERAL.matcher(raw()).matches();
    }

    public String toJson() {
        return JsonSyntax.write(this);
    }

    /** A copy whose entries are {@link Entry#inherited}, and whose errors are all reported at the given place. */
    public Node inheritedAt(Location place) {
        if (isScalar()) {
            return scalar(place, raw(), quoted);
        }
        if (!isMapping()) {
            return list(
                    place, items().stream().map(item -> item.inheritedAt(place)).collect(Collectors.toList()));
        }
        return mapping(
                place,
                entries().stream()
                        .map(entry -> new Entry(place, entry.key, entry.value.inheritedAt(place), true))
                        .collect(Collectors.toList()));
    }

    public static final class Entry {
        public final Location location;
        public final String key;
        public final Node value;

        /** Came from a merge key or a preset, so the same key written beside it wins, however each is spelled. */
        public final boolean inherited;

        public Entry(String key, Node value) {
            this(value.location, key, value, false);
        }

        Entry(Location location, String key, Node value, boolean inherited) {
            this.location = location;
            this.key = key;
            this.value = value;
            this.inherited = inherited;
        }
    }
}
