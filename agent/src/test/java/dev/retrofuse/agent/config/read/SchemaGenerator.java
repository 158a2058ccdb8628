package dev.retrofuse.agent.config.read;

import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.retrofuse.agent.config.error.Spelling;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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
        describeWholeConfig(schema);
        return schema.set("definitions", definitions);
    }

    /** A file that includes others may leave to them what a config must have. */
    private void describeWholeConfig(ObjectNode schema) {
        schema.put("type", "object").set("if", has("include"));
        ObjectNode alone = schema.putObject("else");
        alone.putArray("allOf").add(has("protect"));
        ObjectNode parts = alone.putObject("patternProperties");
        parts.putObject(anySpelling("fleet"))
                .put("type", "object")
                .set("allOf", definitions.withObjectProperty("fleet").remove("allOf"));
        ObjectNode rule = has("method", "preset", "annotated-with");
        parts.putObject(anySpelling("protect")).set("items", rule.deepCopy());
        parts.withObjectProperty(anySpelling("protect")).setAll(rule);
        definitions.withObjectProperty("rule").setAll(has("method", "preset", "annotated-with", "name"));
    }

    /** Any one of the keys. The plain form is there for the message that an editor shows. */
    private static ObjectNode has(String... keys) {
        ObjectNode schema = JSON.createObjectNode();
        for (String key : keys) {
            schema.withArrayProperty("anyOf").addObject().putArray("required").add(key);
        }
        schema.withArrayProperty("anyOf")
                .addObject()
                .putObject("not")
                .putObject("propertyNames")
                .putObject("not")
                .put("pattern", anySpelling(keys));
        return schema;
    }

    private void describe(SettingGroup group, ObjectNode schema, String path) {
        schema.put("description", group.description);
        for (Setting<?> setting : group.settings.values()) {
            describe(setting, schema.withObjectProperty("properties").putObject(setting.name));
            schema.withObjectProperty("patternProperties")
                    .putObject(anySpelling(setting.name))
                    .put("$ref", path + "/properties/" + setting.name);
            if (setting.example != null) {
                schema.withArrayProperty("allOf").add(has(setting.name));
            }
        }
        if (schema.has("allOf") && !group.name.equals("fleet")) {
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
            ArrayNode choices = schema.putArray("anyOf").add(reference(type.name));
            choices.addObject().put("type", "array").set("items", reference(type.name));
            if (type.refusalOfNull == null) {
                choices.addObject().put("type", "null");
            } else {
                schema.putObject("not").put("type", "null");
            }
        } else {
            schema.putArray("allOf").add(reference(type.name));
        }
        if (!type.words.isEmpty()) {
            defineWords(type, definitions.withObjectProperty(type.name).withArrayProperty("anyOf"));
        }
    }

    /** The list is for completion, and the pattern accepts the other spellings. */
    private static void defineWords(ValueType<?> type, ArrayNode choices) {
        List<String> words = type.words;
        if (choices.findValue("enum") == null) {
            String pattern = type.name.equals("preset")
                    ? anySpelling(words.toArray(String[]::new))
                    : words.stream().map(word -> anyCase(word, "")).collect(Collectors.joining("|", "^(", ")$"));
            choices.insertObject(0).set("enum", JSON.valueToTree(words));
            choices.insertObject(1).put("type", "string").put("pattern", pattern);
            choices.insert(2, reference("variable"));
        }
    }

    private static ObjectNode reference(String definition) {
        return JSON.createObjectNode().put("$ref", "#/definitions/" + definition);
    }

    /** As {@code Spelling.fold} compares words. */
    private static String anySpelling(String... words) {
        return Stream.of(words)
                .map(word -> anyCase(Spelling.fold(word), "[-_]*"))
                .collect(Collectors.joining("|", "^[-_]*(", ")$"));
    }

    private static String anyCase(String word, String afterEach) {
        return word.chars()
                .mapToObj(
                        c -> "[" + (char) c + (Character.isLetter(c) ? "" + Character.toUpperCase((char) c) : "") + "]")
                .collect(Collectors.joining(afterEach, "", afterEach));
    }
}
