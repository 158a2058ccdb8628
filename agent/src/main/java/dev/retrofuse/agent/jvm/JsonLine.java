package dev.retrofuse.agent.jvm;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import java.io.IOException;
import java.io.StringWriter;
import java.util.Arrays;

/** A log entry under {@code log-format=json}. */
final class JsonLine {
    /** Some readers end a line at U+2028 or U+0085, which JSON itself does not escape. */
    private static final JsonFactory JSON =
            JsonFactory.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

    private JsonLine() {}

    /** @param lines the message, and then any stack trace */
    static String of(String time, Log.Level level, String[] lines) throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = JSON.createGenerator(text)) {
            out.writeStartObject();
            out.writeStringField("time", time);
            out.writeStringField("level", level.name());
            out.writeStringField("logger", Log.NAME);
            out.writeStringField("message", lines[0]);
            if (lines.length > 1) {
                out.writeStringField(
                        "stack", String.join("\n", Arrays.asList(lines).subList(1, lines.length)));
            }
            out.writeEndObject();
        }
        return text.toString();
    }
}
