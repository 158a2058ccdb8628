package dev.retrofuse.agent.config.syntax;

import static dev.retrofuse.agent.config.error.Messages.quote;

import dev.retrofuse.agent.config.error.Errors;
import dev.retrofuse.agent.config.error.InvalidValueException;
import dev.retrofuse.agent.config.error.Location;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Assembles nodes from a parser's events. It enforces the limits, so no input can make a tree that is costly to walk. */
final class TreeBuilder {
    private static final int MAX_DEPTH = 50;

    private final String file;
    private final Variables variables;
    private final Errors errors;
    private final Deque<OpenCollection> open = new ArrayDeque<>();
    private final Map<String, SizedNode> anchors = new HashMap<>();
    private @Nullable Node root;
    private SizeEstimate size;

    /** @param size that of the config's files that have been read before this one */
    TreeBuilder(String file, Variables variables, Errors errors, SizeEstimate size) {
        this.size = size;
        this.file = file;
        this.variables = variables;
        this.errors = errors;
    }

    /** Null if the file holds no value. */
    @Nullable
    Node root() {
        return root;
    }

    SizeEstimate size() {
        return size;
    }

    InvalidValueException error(int line, String message) {
        return new InvalidValueException(at(line), message);
    }

    private Location at(int line) {
        return new Location(file, line);
    }

    void scalar(int line, String written, boolean quoted, @Nullable String anchor) {
        if (written.contains(TreeReader.DAMAGED)) {
            throw error(line, "not valid UTF-8; save the file as UTF-8");
        }
        String text = written;
        try {
            text = variables.expand(written, SizeEstimate.MAX_CHARACTERS);
        } catch (InvalidValueException e) {
            errors.add(at(line), String.valueOf(e.getMessage()));
        }
        Node node = Node.scalar(at(line), text, quoted);
        SizeEstimate own = SizeEstimate.ofScalar(node);
        grow(line, own, 0);
        add(new SizedNode(node, own, 0), anchor);
    }

    void start(int line, boolean mapping, @Nullable String anchor) {
        open.push(new OpenCollection(line, mapping, anchor, size));
        grow(line, mapping ? SizeEstimate.MAPPING : SizeEstimate.LIST, 0);
    }

    void end() {
        OpenCollection done = open.pop();
        Node node = done.mapping
                ? Node.mapping(at(done.line), entries(done.children))
                : Node.list(at(done.line), done.children);
        add(new SizedNode(node, size.minus(done.before), done.height + 1), done.anchor);
    }

    void alias(int line, String name) {
        SizedNode target = anchors.get(name);
        if (target == null) {
            throw error(
                    line,
                    "no anchor " + quote("&" + name)
                            + " ends before this line; put text that starts with \"*\" in quotes");
        }
        grow(line, target.size, target.height);
        add(target, null);
    }

    private void grow(int line, SizeEstimate more, int height) {
        size = size.plus(more);
        if (open.size() + height > MAX_DEPTH) {
            throw error(line, "nested more than " + MAX_DEPTH + " levels deep");
        }
        size.refuseIfTooLarge(at(line));
    }

    private void add(SizedNode value, @Nullable String anchor) {
        if (anchor != null) {
            anchors.put(anchor, value);
        }
        OpenCollection parent = open.peek();
        if (parent != null) {
            parent.children.add(value.node);
            parent.height = Math.max(parent.height, value.height);
        } else if (root == null || root.isNull()) {
            root = value.node;
        } else if (!value.node.isNull()) {
            throw new InvalidValueException(
                    value.node.location, "a second document starts here; a config is one document");
        }
    }

    private List<Node.Entry> entries(List<Node> keysAndValues) {
        Map<String, Node.Entry> entries = new LinkedHashMap<>();
        List<Node> merged = new ArrayList<>();
        for (int i = 0; i < keysAndValues.size(); i += 2) {
            Node key = keysAndValues.get(i);
            Node value = keysAndValues.get(i + 1);
            if (!key.isScalar()) {
                throw new InvalidValueException(
                        key.location, "a key must be plain text; put text with brackets or braces in quotes");
            }
            if (!key.isQuoted() && key.raw().equals("<<")) {
                merged.addAll(value.items());
                continue;
            }
            Node.Entry first = entries.putIfAbsent(key.raw(), new Node.Entry(key.location, key.raw(), value, false));
            if (first != null) {
                errors.add(
                        key.location,
                        "duplicate key " + quote(key.raw()) + "; it is also on line " + first.location.line);
            }
        }
        for (Node source : merged) {
            for (Node.Entry entry : source.entries()) {
                entries.putIfAbsent(entry.key, new Node.Entry(entry.location, entry.key, entry.value, true));
            }
        }
        return new ArrayList<>(entries.values());
    }

    /** A finished node and the size that it adds each time an alias repeats it. */
    private static final class SizedNode {
        final Node node;
        final SizeEstimate size;
        final int height;

        SizedNode(Node node, SizeEstimate size, int height) {
            this.node = node;
            this.size = size;
            this.height = height;
        }
    }

    /** A list or mapping whose end has not come yet. */
    private static final class OpenCollection {
        final int line;
        final boolean mapping;
        final @Nullable String anchor;
        final SizeEstimate before;
        final List<Node> children = new ArrayList<>();
        int height;

        OpenCollection(int line, boolean mapping, @Nullable String anchor, SizeEstimate before) {
            this.line = line;
            this.mapping = mapping;
            this.anchor = anchor;
            this.before = before;
        }
    }
}
