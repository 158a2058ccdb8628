package dev.retrofuse.agent.link.value;

import dev.retrofuse.agent.config.syntax.Node;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A {@code value}, or a part of one, as the config has it. Unlike a JSON tree, it keeps the text of its numbers. */
final class Written {
    private enum Kind {
        NULL,
        BOOLEAN,
        NUMBER,
        TEXT,
        LIST,
        MAPPING
    }

    final String text;
    final List<Written> items = new ArrayList<>(0);
    final Map<String, Written> entries = new LinkedHashMap<>(0);
    private final Kind kind;

    private Written(Kind kind, String text) {
        this.kind = kind;
        this.text = text;
    }

    static Written of(Node node) {
        if (node.isNull()) {
            return new Written(Kind.NULL, "null");
        }
        if (node.isScalar()) {
            boolean flag = node.isWord("true") || node.isWord("false");
            return node.isJsonLiteral()
                    ? new Written(flag ? Kind.BOOLEAN : Kind.NUMBER, node.raw())
                    : ofText(node.raw());
        }
        Written written = empty(node.isMapping());
        if (node.isMapping()) {
            node.entries().forEach(entry -> written.entries.put(entry.key, of(entry.value)));
        } else {
            node.items().forEach(item -> written.items.add(of(item)));
        }
        return written;
    }

    static Written ofText(String text) {
        return new Written(Kind.TEXT, text);
    }

    static Written empty(boolean mapping) {
        return new Written(mapping ? Kind.MAPPING : Kind.LIST, "");
    }

    boolean isNull() {
        return kind == Kind.NULL;
    }

    boolean isNumber() {
        return kind == Kind.NUMBER;
    }

    boolean isBoolean() {
        return kind == Kind.BOOLEAN;
    }

    boolean isText() {
        return kind == Kind.TEXT;
    }

    boolean isList() {
        return kind == Kind.LIST;
    }

    boolean isMapping() {
        return kind == Kind.MAPPING;
    }

    /** One value may stand for a list of one. */
    List<Written> asList() {
        return isList() ? items : Collections.singletonList(this);
    }

    @Override
    public String toString() {
        return isMapping() ? entries.toString() : isList() ? items.toString() : isText() ? '"' + text + '"' : text;
    }
}
