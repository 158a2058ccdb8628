package dev.retrofuse.agent.config.syntax;

import dev.retrofuse.agent.config.error.Errors;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.util.Locale;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * Reads the files of one config as trees, and holds them to the size limits together. It throws an error that stops
 * the parser, and adds any other to the errors.
 */
public final class TreeReader {
    /** Stands for bytes that are no character, which do no harm in a comment. Unlike U+FFFD, no real text has it. */
    static final String DAMAGED = "\uFDD0";

    private final Variables variables;
    private final Errors errors;
    private SizeEstimate size = SizeEstimate.NONE;

    public TreeReader(Variables variables, Errors errors) {
        this.variables = variables;
        this.errors = errors;
    }

    /** @param file its name, which is JSON if it ends in {@code .json} and otherwise YAML */
    public Node read(String file, byte[] bytes) {
        TreeBuilder tree = new TreeBuilder(file, variables, errors, size);
        try {
            String text = decode(bytes).replaceFirst("^\uFEFF", "").replaceAll("\r\n?|(?<![\r\n])\\z", "\n");
            if (file.toLowerCase(Locale.ROOT).endsWith(".json")) {
                JsonSyntax.read(text, tree);
            } else {
                YamlSyntax.read(text, tree);
            }
        } catch (IOException notFromMemory) {
            throw new UncheckedIOException(notFromMemory);
        }
        size = tree.size();
        Node root = tree.root();
        if (root == null || root.isNull()) {
            throw tree.error(
                    1, "the file is empty; the smallest config is protect: [{method: com.acme.PriceClient#fetch}]");
        }
        return root;
    }

    /** SnakeYAML's reader knows the byte-order marks, but would stop at the first damaged byte. */
    private static String decode(byte[] bytes) throws IOException {
        try (UnicodeReader marks = new UnicodeReader(new ByteArrayInputStream(bytes))) {
            int unused = marks.read(new char[0]);
            return Charset.forName(marks.getEncoding())
                    .newDecoder()
                    .onMalformedInput(CodingErrorAction.REPLACE)
                    .replaceWith(DAMAGED)
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
        }
    }
}
