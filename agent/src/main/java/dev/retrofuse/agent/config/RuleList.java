package dev.retrofuse.agent.config;

import static dev.retrofuse.agent.config.error.Messages.quote;
import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.config.error.InvalidValueException;
import dev.retrofuse.agent.config.error.Location;
import dev.retrofuse.agent.config.error.Spelling;
import dev.retrofuse.agent.config.read.Section;
import dev.retrofuse.agent.config.read.Setting;
import dev.retrofuse.agent.config.syntax.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads the entries of {@code protect}. A file's rules go before those of the files that it overrides, and replace those
 * of the same name. {@code preset: all} becomes an optional rule for each preset that no other entry names.
 */
final class RuleList {
    private static final int MAX_RULES = 10_000;

    private final Mode mode;
    private final BreakerNames breakers;

    /** By name, from all the files so far. */
    private final Map<String, Entry> inForce = new HashMap<>();

    /** Of all the files, also those that have been replaced. */
    private final List<Entry> inOrder = new ArrayList<>();

    /** The entry with {@code preset: all}. */
    private @Nullable Entry all;

    private int count;

    private RuleList(Mode mode, BreakerNames breakers) {
        this.mode = mode;
        this.breakers = breakers;
    }

    static List<RuleSpec> read(Layers layers, Mode mode, BreakerNames breakers) {
        RuleList list = new RuleList(mode, breakers);
        for (Section file : layers.files) {
            list.inOrder.addAll(0, file.parseItems(Config.PROTECT, node -> list.read(node, file)));
        }
        List<RuleSpec> rules = new ArrayList<>();
        for (Entry entry : list.inOrder) {
            if (entry == list.all) {
                rules.addAll(list.expandAll(entry));
            } else if (entry.rule != null && list.inForce.get(entry.rule.name) == entry) {
                rules.add(entry.rule);
            }
        }
        return rules;
    }

    private Entry read(Node written, Section file) {
        if (++count > MAX_RULES) {
            throw new InvalidValueException("over the limit of 10,000 rules");
        }
        if (written.isScalar()) {
            throw new InvalidValueException("each rule starts with \"- method: \", with a space after the colon; found "
                    + quote(written.raw()));
        }
        Entry amended = amendedBy(written, file);
        Node node = amended == null ? written : written.over(amended.node);
        Section section = file.child(node, RuleKeys.SETTINGS);
        if (section.says(RuleKeys.PRESET, Presets.ALL)) {
            Entry entry = new Entry(node, file, null);
            noteAll(entry, section);
            return entry;
        }
        RuleSpec rule = new RuleSpec(section, mode, breakers);
        Entry entry = new Entry(node, file, rule);
        Entry namesake = inForce.get(rule.name);
        if (namesake != null && namesake.file == file) {
            refuseName(rule, namesake, section.locationOf(RuleKeys.NAME));
        } else if (!rule.name.isEmpty()) {
            inForce.put(rule.name, entry);
        }
        return entry;
    }

    /** A rule that has the name of an included one, and says nothing of what it protects, changes only its own keys. */
    private @Nullable Entry amendedBy(Node written, Section file) {
        Entry named = null;
        for (Node.Entry key : written.entries()) {
            Setting<?> setting = RuleKeys.SETTINGS.find(key.key);
            if (setting == RuleKeys.METHOD || setting == RuleKeys.PRESET || setting == RuleKeys.ANNOTATED_WITH) {
                return null;
            }
            if (setting == RuleKeys.NAME && key.value.isScalar() && named == null) {
                named = inForce.get(key.value.raw().trim());
            }
        }
        return named == null || named.file == file ? null : named;
    }

    private static void refuseName(RuleSpec rule, Entry namesake, Location where) {
        Location other = namesake.node.location;
        rule.section.errors.add(
                where,
                "the rule on line " + other.line + (other.file.equals(where.file) ? "" : " of " + other.file)
                        + " is also named " + quote(rule.name) + "; give each its own \"name\"");
    }

    private void noteAll(Entry entry, Section section) {
        if (all != null && all.file == entry.file) {
            section.refuse(RuleKeys.PRESET, "\"all\" is also on line " + all.node.location.line);
            return;
        }
        int errorsBefore = section.errors.count();
        for (Node.Entry key : entry.node.entries()) {
            Setting<?> setting = RuleKeys.SETTINGS.find(key.key);
            if (setting != null && setting != RuleKeys.PRESET && !RuleKeys.FOR_ANY_CLIENT.contains(setting)) {
                String allowed =
                        RuleKeys.FOR_ANY_CLIENT.stream().map(each -> each.name).collect(Collectors.joining(", "));
                section.refuse(
                        setting,
                        "cannot go with \"preset: all\", which takes only " + allowed
                                + "; add a rule for the one preset that needs it");
            }
        }
        if (section.errors.count() == errorsBefore) {
            all = entry;
        }
    }

    private List<RuleSpec> expandAll(Entry entry) {
        Set<String> named = new HashSet<>();
        for (Entry other : inForce.values()) {
            Object preset = requireNonNull(other.rule).effective.get(RuleKeys.PRESET.name);
            named.add(preset == null ? "" : Spelling.fold(preset.toString().trim()));
        }
        List<RuleSpec> rules = new ArrayList<>();
        int errorsBefore = entry.file.errors.count();
        for (String preset : Presets.NAMES) {
            // A mistake in the entry would be the same mistake for each preset.
            if (!named.contains(Spelling.fold(preset)) && entry.file.errors.count() == errorsBefore) {
                Node node = entry.node.with(RuleKeys.PRESET.name, preset).with(RuleKeys.OPTIONAL.name, "true");
                RuleSpec rule = new RuleSpec(entry.file.child(node, RuleKeys.SETTINGS), mode, breakers);
                Entry namesake = inForce.get(preset);
                if (namesake != null) {
                    refuseName(rule, namesake, node.location);
                } else {
                    rules.add(rule);
                }
            }
        }
        return rules;
    }

    private static final class Entry {
        final Node node;
        final Section file;

        /** Null for {@code preset: all}. */
        final @Nullable RuleSpec rule;

        Entry(Node node, Section file, @Nullable RuleSpec rule) {
            this.node = node;
            this.file = file;
            this.rule = rule;
        }
    }
}
