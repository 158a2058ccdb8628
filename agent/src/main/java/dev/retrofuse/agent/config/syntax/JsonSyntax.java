package dev.retrofuse.agent.config.syntax;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.io.StringReader;
import java.util.stream.Collectors;

/** Reads a JSON config, and writes a {@code value} fallback as JSON. */
final class JsonSyntax {
    private JsonSyntax() {}

    static void read(String text, TreeBuilder tree) throws IOException {
        JsonFactory factory = JsonFactory.builder()
                .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
                .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
                .build();
        JsonParser parser = factory.createParser(new StringReader(text));
        try {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                int line = parser.currentTokenLocation().getLineNr();
                if (token.isStructStart()) {
                    tree.start(line, token == JsonToken.START_OBJECT, null);
                } else if (token.isStructEnd()) {
                    tree.end();
                } else {
                    boolean quoted = token == JsonToken.VALUE_STRING || token == JsonToken.FIELD_NAME;
                    tree.scalar(line, parser.getText(), quoted, null);
                }
            }
        } catch (JsonProcessingException e) {
            String problem = e.getOriginalMessage().replaceFirst("(?s) \\((start marker|for \\w+ starting) at .*", "");
            throw tree.error(parser.currentLocation().getLineNr(), "not valid JSON: " + problem);
        }
    }

    static String write(Node node) {
        if (node.isNull()) {
            return "null";
        }
        if (node.isScalar()) {
            return node.isJsonLiteral() ? node.raw() : string(node.raw());
        }
        if (node.isMapping()) {
            return node.entries().stream()
                    .map(entry -> string(entry.key) + ":" + write(entry.value))
                    .collect(Collectors.joining(",", "{", "}"));
        }
        return node.items().stream().map(JsonSyntax::write).collect(Collectors.joining(",", "[", "]"));
    }

    private static String string(String text) {
        return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
    }
}
