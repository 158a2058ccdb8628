package dev.retrofuse.agent.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.retrofuse.agent.config.error.Errors;
import dev.retrofuse.agent.config.error.InvalidValueException;
import dev.retrofuse.agent.config.error.Location;
import dev.retrofuse.agent.config.read.Section;
import dev.retrofuse.agent.config.syntax.TreeReader;
import dev.retrofuse.agent.config.syntax.Variables;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A config file's bytes at one moment. Two are equal if the bytes are, which is how a change is noticed. */
public final class ConfigFile {
    private static final int MAX_BYTES = 4 << 20;

    private static final String BUILT_IN_NAME = "auto";
    private static final String BUILT_IN_TEXT = "protect: [{preset: all, breaker: auto}]";

    private final Path path;
    private final byte[] bytes;
    private final boolean builtIn;

    ConfigFile(Path path, byte[] bytes) {
        this(path, bytes, false);
    }

    private ConfigFile(Path path, byte[] bytes, boolean builtIn) {
        this.path = path;
        this.bytes = bytes;
        this.builtIn = builtIn;
    }

    /** What an operator means by this name: a file, or else the built-in config. */
    public static ConfigFile named(Path name) throws ConfigException {
        return namesBuiltIn(name) ? new ConfigFile(name, BUILT_IN_TEXT.getBytes(UTF_8), true) : read(name);
    }

    /** The name in a form that means the same in another working directory. */
    public static Path absolute(Path name) {
        return namesBuiltIn(name) ? name : name.toAbsolutePath();
    }

    /** A broken link counts as a file, since whoever made it meant a config of their own. */
    private static boolean namesBuiltIn(Path name) {
        return name.toString().equals(BUILT_IN_NAME)
                && (!Files.exists(name, NOFOLLOW_LINKS) || Files.isDirectory(name));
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

    public boolean isBuiltIn() {
        return builtIn;
    }

    public Config parse() throws ConfigException {
        return parse(Variables.ofThisJvm());
    }

    Config parse(Variables variables) throws ConfigException {
        Errors errors = new Errors(path.toString());
        try {
            Section file =
                    new Section(TreeReader.read(path.toString(), bytes, variables, errors), Config.SETTINGS, errors);
            Config config = new Config(file, path.toAbsolutePath().resolveSibling("."));
            if (errors.count() == 0) {
                return config;
            }
        } catch (InvalidValueException e) {
            errors.add(e.locationOr(new Location(path.toString(), 1)), String.valueOf(e.getMessage()));
        }
        throw new ConfigException(errors.report());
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
