package dev.retrofuse.agent.link.value;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A {@code value}, or a part of one, as the config has it. Unlike a JSON tree, it keeps the text of its numbers. */
final class Written {
    final String text;
    final List<Written> items = new ArrayList<>(0);
    final Map<String, Written> entries = new LinkedHashMap<>(0);
    private final JsonToken kind;

    private Written(JsonToken kind, String text) {
        this.kind = kind;
        this.text = text;
    }

    static Written parse(String json) {
        JsonFactory factory = JsonFactory.builder()
                .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
                .build();
        try (JsonParser parser = factory.createParser(new StringReader(json))) {
            return read(parser.nextToken(), parser);
        } catch (IOException e) {
            throw new InvalidValueException(String.valueOf(e.getMessage()));
        }
    }

    static Written ofText(String text) {
        return new Written(JsonToken.VALUE_STRING, text);
    }

    static Written empty(boolean mapping) {
        return new Written(mapping ? JsonToken.START_OBJECT : JsonToken.START_ARRAY, "");
    }

    private static Written read(JsonToken token, JsonParser parser) throws IOException {
        Written written = new Written(token, token.isStructStart() ? "" : parser.getText());
        while (token.isStructStart() && !parser.nextToken().isStructEnd()) {
            if (written.isMapping()) {
                written.entries.put(parser.currentName(), read(parser.nextToken(), parser));
            } else {
                written.items.add(read(parser.currentToken(), parser));
            }
        }
        return written;
    }

    boolean isNull() {
        return kind == JsonToken.VALUE_NULL;
    }

    boolean isNumber() {
        return kind.isNumeric();
    }

    boolean isBoolean() {
        return kind.isBoolean();
    }

    boolean isText() {
        return kind == JsonToken.VALUE_STRING;
    }

    boolean isList() {
        return kind == JsonToken.START_ARRAY;
    }

    boolean isMapping() {
        return kind == JsonToken.START_OBJECT;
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
