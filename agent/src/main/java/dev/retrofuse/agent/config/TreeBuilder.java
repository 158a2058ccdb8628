package dev.retrofuse.agent.config;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Assembles nodes from a parser's events. It holds the limits, so no input can make a tree that is costly to walk. */
final class TreeBuilder {
    private static final int MAX_DEPTH = 50;

    private final Variables variables;
    private final Errors errors;
    private final Deque<Open> open = new ArrayDeque<>();
    private final Map<String, Anchored> anchors = new HashMap<>();
    private @Nullable Node root;
    private Bulk bulk = Bulk.NONE;

    TreeBuilder(Variables variables, Errors errors) {
        this.variables = variables;
        this.errors = errors;
    }

    /** Null if the file holds no value. */
    @Nullable
    Node root() {
        return root;
    }

    void scalar(int line, String written, boolean quoted, @Nullable String anchor) {
        String text = written;
        try {
            text = variables.expand(written, Bulk.MAX_CHARACTERS);
        } catch (Mistake mistake) {
            errors.add(line, String.valueOf(mistake.getMessage()));
        }
        Node node = Node.scalar(line, text, quoted);
        Bulk own = Bulk.ofScalar(node);
        grow(line, own, 0);
        add(new Anchored(node, own, 0), anchor);
    }

    void start(int line, boolean mapping, @Nullable String anchor) {
        open.push(new Open(line, mapping, anchor, bulk));
        grow(line, mapping ? Bulk.MAPPING : Bulk.LIST, 0);
    }

    void end() {
        Open done = open.pop();
        Node node =
                done.mapping ? Node.mapping(done.line, entries(done.children)) : Node.list(done.line, done.children);
        add(new Anchored(node, bulk.minus(done.before), done.height + 1), done.anchor);
    }

    void alias(int line, String name) {
        Anchored target = anchors.get(name);
        if (target == null) {
            throw new Mistake(
                    line,
                    "no anchor " + Mistake.quote("&" + name)
                            + " ends before this line; put text that starts with \"*\" in quotes");
        }
        grow(line, target.bulk, target.height);
        add(target, null);
    }

    private void grow(int line, Bulk more, int height) {
        bulk = bulk.plus(more);
        if (open.size() + height > MAX_DEPTH) {
            throw new Mistake(line, "nested more than " + MAX_DEPTH + " levels deep");
        }
        bulk.refuseIfTooLarge(line);
    }

    private void add(Anchored value, @Nullable String anchor) {
        if (anchor != null) {
            anchors.put(anchor, value);
        }
        Open parent = open.peek();
        if (parent != null) {
            parent.children.add(value.node);
            parent.height = Math.max(parent.height, value.height);
        } else if (root == null || root.isNull()) {
            root = value.node;
        } else if (!value.node.isNull()) {
            throw new Mistake(value.node.line, "a second document starts here; a config is one document");
        }
    }

    private List<Node.Entry> entries(List<Node> keysAndValues) {
        Map<String, Node.Entry> entries = new LinkedHashMap<>();
        List<Node> merged = new ArrayList<>();
        for (int i = 0; i < keysAndValues.size(); i += 2) {
            Node key = keysAndValues.get(i);
            Node value = keysAndValues.get(i + 1);
            if (!key.isScalar()) {
                throw new Mistake(key.line, "a key must be plain text; put text with brackets or braces in quotes");
            }
            if (!key.isQuoted() && key.raw().equals("<<")) {
                merged.addAll(value.items());
                continue;
            }
            Node.Entry first = entries.putIfAbsent(key.raw(), new Node.Entry(key.line, key.raw(), value, false));
            if (first != null) {
                errors.add(
                        key.line, "duplicate key " + Mistake.quote(key.raw()) + "; it is also on line " + first.line);
            }
        }
        for (Node source : merged) {
            for (Node.Entry entry : source.entries()) {
                entries.putIfAbsent(entry.key, new Node.Entry(entry.line, entry.key, entry.value, true));
            }
        }
        return new ArrayList<>(entries.values());
    }

    /** A finished node and what it weighs each time an alias repeats it. */
    private static final class Anchored {
        final Node node;
        final Bulk bulk;
        final int height;

        Anchored(Node node, Bulk bulk, int height) {
            this.node = node;
            this.bulk = bulk;
            this.height = height;
        }
    }

    /** A list or mapping whose end has not come yet. */
    private static final class Open {
        final int line;
        final boolean mapping;
        final @Nullable String anchor;
        final Bulk before;
        final List<Node> children = new ArrayList<>();
        int height;

        Open(int line, boolean mapping, @Nullable String anchor, Bulk before) {
            this.line = line;
            this.mapping = mapping;
            this.anchor = anchor;
            this.before = before;
        }
    }
}
