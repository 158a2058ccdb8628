package dev.retrofuse.agent.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** A config file's bytes at one moment. Two are equal if the bytes are, which is how a change is noticed. */
public final class ConfigFile {
    private static final int MAX_BYTES = 4 << 20;

    private final Path path;
    private final byte[] bytes;

    ConfigFile(Path path, byte[] bytes) {
        this.path = path;
        this.bytes = bytes;
    }

    public static ConfigFile read(Path path) throws ConfigException {
        // Read to a limit, because a pipe or a device has no size to ask for.
        try (InputStream in = Files.newInputStream(path)) {
            ByteArrayOutputStream content = new ByteArrayOutputStream();
            byte[] chunk = new byte[8192];
            for (int length = in.read(chunk); length >= 0; length = in.read(chunk)) {
                content.write(chunk, 0, length);
                if (content.size() > MAX_BYTES) {
                    throw new ConfigException(path + ": over the limit of 4 MB");
                }
            }
            return new ConfigFile(path, content.toByteArray());
        } catch (NoSuchFileException e) {
            throw new ConfigException(path + ": no such file (looked for " + path.toAbsolutePath() + ")");
        } catch (AccessDeniedException e) {
            throw new ConfigException(path + ": this user may not read it");
        } catch (IOException e) {
            throw new ConfigException(path + ": cannot be read: " + e.getMessage());
        }
    }

    public Config parse() throws ConfigException {
        return parse(Variables.ofThisJvm());
    }

    Config parse(Variables variables) throws ConfigException {
        Errors errors = new Errors(path.toString());
        try {
            Section file = new Section(tree(variables, errors), Keys.FILE, errors);
            Config config = new Config(file, path.toAbsolutePath().resolveSibling("."));
            if (errors.count() == 0) {
                return config;
            }
        } catch (Mistake mistake) {
            errors.add(mistake.line, String.valueOf(mistake.getMessage()));
        }
        throw errors.toException();
    }

    Node tree(Variables variables, Errors errors) {
        TreeBuilder tree = new TreeBuilder(variables, errors);
        try {
            String text = text();
            if (path.toString().toLowerCase(Locale.ROOT).endsWith(".json")) {
                JsonSyntax.read(text, tree);
            } else {
                YamlSyntax.read(text, tree);
            }
        } catch (IOException undecodable) {
            String lenient = new String(bytes, UTF_8);
            throw new Mistake(
                    YamlSyntax.lineOf(lenient, lenient.indexOf('\uFFFD')), "not valid UTF-8; save the file as UTF-8");
        }
        Node root = tree.root();
        if (root == null || root.isNull()) {
            throw new Mistake(
                    1, "the file is empty; the smallest config is protect: [{method: com.acme.PriceClient#fetch}]");
        }
        return root;
    }

    /** With every line ended by a line feed. Joining a stream of lines would hold each as an object of its own. */
    private String text() throws IOException {
        StringBuilder text = new StringBuilder(bytes.length + 1);
        try (BufferedReader reader = new BufferedReader(new UnicodeReader(new ByteArrayInputStream(bytes)))) {
            for (String line = reader.readLine(); line != null; line = reader.readLine()) {
                text.append(line).append('\n');
            }
        }
        return text.toString();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ConfigFile && Arrays.equals(bytes, ((ConfigFile) other).bytes);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bytes);
    }
}
