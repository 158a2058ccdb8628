package dev.retrofuse.agent.config.read;

import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Writes the JSON schema from the settings' declarations. {@code value-types.json} has what no declaration says: what
 * each type of value looks like, and the few constraints on a group as a whole.
 */
public final class SchemaGenerator {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final ObjectNode definitions;

    private SchemaGenerator() throws IOException {
        definitions = (ObjectNode) JSON.readTree(getClass().getResourceAsStream("value-types.json"));
    }

    public static String generate(SettingGroup root) throws IOException {
        return JSON.writer(new DefaultPrettyPrinter(Separators.createDefaultInstance()
                                        .withObjectFieldValueSpacing(Separators.Spacing.AFTER))
                                .withObjectIndenter(new DefaultIndenter("  ", "\n")))
                        .writeValueAsString(new SchemaGenerator().schemaOf(root))
                + "\n";
    }

    private ObjectNode schemaOf(SettingGroup root) {
        ObjectNode schema = JSON.createObjectNode()
                .put("$schema", "http://json-schema.org/draft-07/schema#")
                .put("title", "Retrofuse config");
        for (SettingGroup group : root.collectInto(new LinkedHashSet<>())) {
            if (group == root) {
                describe(group, schema, "#");
            } else {
                describe(group, definitions.withObjectProperty(group.name), "#/definitions/" + group.name);
            }
        }
        return schema.set("definitions", definitions);
    }

    private void describe(SettingGroup group, ObjectNode schema, String path) {
        schema.put("description", group.description);
        for (Setting<?> setting : group.settings.values()) {
            describe(setting, schema.withObjectProperty("properties").putObject(setting.name));
            if (setting.name.contains("-")) {
                schema.withObjectProperty("patternProperties")
                        .putObject(camelOrSnakeCase(setting.name))
                        .put("$ref", path + "/properties/" + setting.name);
            }
            if (setting.example != null) {
                schema.withArrayProperty("required").add(setting.name);
            }
        }
        if (schema.has("required")) {
            schema.put("type", "object");
        } else if (!schema.has("type")) {
            schema.putArray("type").add("object").add("null");
        }
        schema.put("additionalProperties", false);
    }

    private void describe(Setting<?> setting, ObjectNode schema) {
        schema.put("description", setting.description);
        if (setting.defaultText != null && setting.defaultText.matches("\\d+")) {
            schema.put("default", Integer.parseInt(setting.defaultText));
        } else if (setting.defaultText != null) {
            schema.put("default", setting.defaultText);
        }
        ValueType<?> type = setting.type;
        if (type.repeats) {
            schema.putArray("anyOf")
                    .add(reference(type.name))
                    .addObject()
                    .put("type", "array")
                    .set("items", reference(type.name));
        } else {
            schema.putArray("allOf").add(reference(type.name));
        }
        if (!type.words.isEmpty()) {
            defineWords(type.words, definitions.withObjectProperty(type.name).withArrayProperty("anyOf"));
        }
    }

    /** The list is for completion, and the pattern accepts the other spellings. */
    private static void defineWords(List<String> words, ArrayNode choices) {
        if (choices.findValue("enum") == null) {
            String pattern = words.stream().map(SchemaGenerator::anyCase).collect(Collectors.joining("|", "^(", ")$"));
            choices.insertObject(0).set("enum", JSON.valueToTree(words));
            choices.insertObject(1).put("type", "string").put("pattern", pattern);
            choices.insert(2, reference("variable"));
        }
    }

    private static ObjectNode reference(String definition) {
        return JSON.createObjectNode().put("$ref", "#/definitions/" + definition);
    }

    private static String camelOrSnakeCase(String key) {
        return "^"
                + Pattern.compile("-(.)")
                        .matcher(key)
                        .replaceAll(dash -> "(_$1|" + dash.group(1).toUpperCase(Locale.ROOT) + ")")
                + "$";
    }

    private static String anyCase(String word) {
        return Pattern.compile("[a-z]")
                .matcher(word)
                .replaceAll(letter -> "[$0" + letter.group().toUpperCase(Locale.ROOT) + "]")
                .replace("-", "[-_]?");
    }
}
