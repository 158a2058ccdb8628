package dev.retrofuse.agent.config;

import static dev.retrofuse.agent.config.error.Messages.quote;

import dev.retrofuse.agent.config.error.Errors;
import dev.retrofuse.agent.config.error.InvalidValueException;
import dev.retrofuse.agent.config.read.Section;
import dev.retrofuse.agent.config.read.Setting;
import dev.retrofuse.agent.config.read.SettingGroup;
import dev.retrofuse.agent.config.syntax.Node;
import dev.retrofuse.agent.config.syntax.TreeReader;
import dev.retrofuse.agent.config.syntax.Variables;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The files of one config, found by following {@code include}. */
final class Layers {
    private static final int MAX_INCLUDED = 100;

    /** Each overrides those before it, so a file comes after all that it includes. */
    final List<Section> files = new ArrayList<>();

    final Errors errors;

    private final Function<Path, FileContent> contents;
    private final TreeReader trees;

    /** The files whose includes are being read, outermost first, by their real paths. */
    private final Map<Path, Path> open = new LinkedHashMap<>();

    private final Set<Path> seen = new HashSet<>();
    private int tried;

    Layers(Path root, FileContent content, Function<Path, FileContent> contents, Variables variables, Errors errors) {
        this.contents = contents;
        this.errors = errors;
        this.trees = new TreeReader(variables, errors);
        add(root, content);
    }

    /** The path that a value names, relative to the file that it is written in. */
    static Path resolve(Node value) {
        try {
            return Paths.get(value.location.file).resolveSibling(value.text());
        } catch (InvalidPathException e) {
            throw new InvalidValueException(
                    value.location, quote(value.text()) + " is not a file name on this system: " + e.getReason());
        }
    }

    /** The file whose value counts, or the one that includes the rest if none has one. */
    Section lastWith(Setting<?> setting) {
        return files.stream()
                .filter(file -> file.has(setting))
                .reduce((earlier, later) -> later)
                .orElse(files.get(files.size() - 1));
    }

    /** The mapping that each file has for a setting, from the earliest on. */
    List<Section> sections(Setting<Node> setting, SettingGroup group) {
        List<Section> sections = new ArrayList<>();
        for (Section file : files) {
            Section section = file.read(setting, node -> file.child(node, group));
            if (section != null) {
                sections.add(section);
            }
        }
        return sections;
    }

    /** Those mappings as one, key by key. Null if no file has one. */
    @Nullable
    Section merged(Setting<Node> setting, SettingGroup group) {
        Section merged = null;
        for (Section section : sections(setting, group)) {
            if (merged != null) {
                section.inherit(merged, any -> true);
            }
            merged = section;
        }
        return merged;
    }

    private void add(Path path, FileContent content) {
        Section file = new Section(trees.read(path.toString(), content.bytes), Config.SETTINGS, errors);
        Path real = realPath(path);
        seen.add(real);
        open.put(real, path);
        for (Node name : file.parseItems(Config.INCLUDE, Function.identity())) {
            // So that a variable with an empty default can stand for a file that only some services have.
            if (!name.isWord("")) {
                include(name);
            }
        }
        open.remove(real);
        files.add(file);
    }

    /** Throws for a file that cannot be had, since reading on without it would only find false errors. */
    private void include(Node name) {
        Path path = resolve(name);
        Path real = realPath(path);
        if (open.containsKey(real)) {
            String circle = open.values().stream().map(Path::toString).collect(Collectors.joining(" includes "));
            throw refusal(name, "the files go in a circle: " + circle + " includes " + path);
        }
        if (++tried > MAX_INCLUDED) {
            throw refusal(name, "over the limit of " + MAX_INCLUDED + " includes");
        }
        FileContent content = contents.apply(path);
        if (content.problem != null) {
            throw refusal(name, path + ": " + content.problem);
        }
        if (!seen.contains(real)) {
            add(path, content);
        }
    }

    private static InvalidValueException refusal(Node name, String why) {
        return new InvalidValueException(name.location, Config.INCLUDE.name + ": " + why);
    }

    private static Path realPath(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException reportedWhenRead) {
            return path;
        }
    }
}
