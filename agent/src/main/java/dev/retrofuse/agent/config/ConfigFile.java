package dev.retrofuse.agent.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.retrofuse.agent.config.error.Errors;
import dev.retrofuse.agent.config.error.InvalidValueException;
import dev.retrofuse.agent.config.error.Location;
import dev.retrofuse.agent.config.syntax.Variables;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A config file's bytes at one moment and, once it has been parsed, those of the files that it includes. Two are equal
 * if all the bytes are, which is how a change is noticed.
 */
public final class ConfigFile {
    private static final String BUILT_IN_NAME = "auto";
    private static final String BUILT_IN_TEXT = "protect: [{preset: all, breaker: auto}]";
    private static final Pattern OTHER_FORMAT = Pattern.compile("(?is).*\\.(properties|toml|ini|conf|xml)");

    private final Path path;
    private final FileContent content;
    private final boolean builtIn;

    /** Also those that could not be read, since their coming is a change. */
    private final Map<Path, FileContent> included = new LinkedHashMap<>();

    ConfigFile(Path path, byte[] bytes) {
        this(path, new FileContent(bytes), false);
    }

    private ConfigFile(Path path, FileContent content, boolean builtIn) {
        this.path = path;
        this.content = content;
        this.builtIn = builtIn;
    }

    /** What an operator means by this name: a file, or else the built-in config. */
    public static ConfigFile named(Path name) {
        return namesBuiltIn(name)
                ? new ConfigFile(name, new FileContent(BUILT_IN_TEXT.getBytes(UTF_8)), true)
                : read(name);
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

    /** If it cannot be read, {@link #parse} says why. */
    public static ConfigFile read(Path path) {
        return new ConfigFile(path, FileContent.read(path, 0), false);
    }

    /** The same files as they are now. */
    public ConfigFile readAgain() {
        ConfigFile now = read(path);
        included.keySet().forEach(now::include);
        return now;
    }

    public boolean isBuiltIn() {
        return builtIn;
    }

    public Config parse() throws ConfigException {
        return parse(Variables.ofThisJvm());
    }

    Config parse(Variables variables) throws ConfigException {
        if (content.problem != null) {
            throw new ConfigException(path + ": " + content.problem);
        }
        Errors errors = new Errors(path.toString());
        Location start = new Location(path.toString(), 1);
        try {
            Config config = new Config(new Layers(path, content, this::include, variables, errors));
            if (errors.count() == 0) {
                return config;
            }
        } catch (InvalidValueException e) {
            errors.add(e.locationOr(start), String.valueOf(e.getMessage()));
        }
        if (OTHER_FORMAT.matcher(path.toString()).matches()) {
            errors.add(start, "a config is YAML, or JSON if its name ends in .json; no other format is read");
        }
        throw new ConfigException(errors.report());
    }

    private FileContent include(Path file) {
        int used = content.bytes.length
                + included.values().stream().mapToInt(read -> read.bytes.length).sum();
        // Opening a pipe could block for good, and it could not be read again for a reload.
        return included.computeIfAbsent(
                file,
                unread -> Files.exists(file) && !Files.isRegularFile(file)
                        ? new FileContent("not a regular file")
                        : FileContent.read(file, used));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ConfigFile
                && content.equals(((ConfigFile) other).content)
                && included.equals(((ConfigFile) other).included);
    }

    @Override
    public int hashCode() {
        return content.hashCode();
    }
}
