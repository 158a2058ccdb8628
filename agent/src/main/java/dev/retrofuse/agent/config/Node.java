package dev.retrofuse.agent.config;

import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A scalar, list or mapping of a YAML or JSON file, with its line. Every scalar is text until a key reads it. */
final class Node {
    final int line;
    private final Object content;
    private final boolean quoted;

    private Node(int line, Object content, boolean quoted) {
        this.line = line;
        this.content = content;
        this.quoted = quoted;
    }

    static Node scalar(int line, String text, boolean quoted) {
        return new Node(line, text, quoted);
    }

    static Node list(int line, List<Node> items) {
        return new Node(line, items.toArray(new Node[0]), false);
    }

    static Node mapping(int line, List<Entry> entries) {
        return new Node(line, entries.toArray(new Entry[0]), false);
    }

    boolean isScalar() {
        return content instanceof String;
    }

    boolean isMapping() {
        return content instanceof Entry[];
    }

    boolean isQuoted() {
        return quoted;
    }

    /** Nothing at all, or YAML's words for it. */
    boolean isNull() {
        return isScalar() && !quoted && (raw().isEmpty() || raw().equals("~") || raw().equalsIgnoreCase("null"));
    }

    String raw() {
        if (!isScalar()) {
            throw new Mistake(line, "expected one value, found " + (isMapping() ? "keys and values" : "a list"));
        }
        return (String) content;
    }

    /** The scalar without the space around it; an error if that leaves nothing. */
    String text() {
        String text = raw().trim();
        if (text.isEmpty()) {
            throw new Mistake(line, "needs a value (after a space, YAML takes \"#\" as the start of a comment)");
        }
        return text;
    }

    /** One value stands for a list of one, and nothing for an empty list. */
    List<Node> items() {
        if (content instanceof Node[]) {
            return Arrays.asList((Node[]) content);
        }
        return isScalar() && !quoted && raw().isEmpty() ? Collections.emptyList() : Collections.singletonList(this);
    }

    List<Entry> entries() {
        if (isMapping()) {
            return Arrays.asList((Entry[]) content);
        }
        if (isNull()) {
            return Collections.emptyList();
        }
        String found = isScalar() ? Mistake.quote(raw()) : "a list";
        String hint = isScalar() && raw().contains(":") ? "; put a space after the colon" : "";
        throw new Mistake(line, "expected keys and values, found " + found + hint);
    }

    /** The same tree as strings, lists and maps. */
    Object plain() {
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

    static final class Entry {
        final int line;
        final String key;
        final Node value;

        /** Came from a merge key or a preset, so the same key written beside it wins, however each is spelled. */
        final boolean inherited;

        Entry(int line, String key, Node value, boolean inherited) {
            this.line = line;
            this.key = key;
            this.value = value;
            this.inherited = inherited;
        }
    }
}
