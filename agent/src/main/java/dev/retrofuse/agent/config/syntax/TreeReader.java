package dev.retrofuse.agent.config.syntax;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retrofuse.agent.config.error.Errors;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Locale;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads a file's bytes as a tree. It throws an error that stops the parser, and adds any other to the errors. */
public final class TreeReader {
    private TreeReader() {}

    /** @param file its name, which is JSON if it ends in {@code .json} and otherwise YAML */
    public static Node read(String file, byte[] bytes, Variables variables, Errors errors) {
        TreeBuilder tree = new TreeBuilder(file, variables, errors);
        try {
            String text = decode(bytes);
            if (file.toLowerCase(Locale.ROOT).endsWith(".json")) {
                JsonSyntax.read(text, tree);
            } else {
                YamlSyntax.read(text, tree);
            }
        } catch (IOException undecodable) {
            String lenient = new String(bytes, UTF_8);
            throw tree.error(
                    YamlSyntax.lineOf(lenient, lenient.indexOf('\uFFFD')), "not valid UTF-8; save the file as UTF-8");
        }
        Node root = tree.root();
        if (root == null || root.isNull()) {
            throw tree.error(
                    1, "the file is empty; the smallest config is protect: [{method: com.acme.PriceClient#fetch}]");
        }
        return root;
    }

    /** With every line ended by a line feed. Joining a stream of lines would hold each as an object of its own. */
    private static String decode(byte[] bytes) throws IOException {
        StringBuilder text = new StringBuilder(bytes.length + 1);
        try (BufferedReader reader = new BufferedReader(new UnicodeReader(new ByteArrayInputStream(bytes)))) {
            for (String line = reader.readLine(); line != null; line = reader.readLine()) {
                text.append(line).append('\n');
            }
        }
        return text.toString();
    }
}
