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
import java.util.Objects;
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
        layers.files.forEach(list::add);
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

    private void add(Section file) {
        List<Entry> own = new ArrayList<>();
        file.parseItems(Config.PROTECT, node -> {
            read(node, file, own);
            return node;
        });
        inOrder.addAll(0, own);
    }

    /** @param own the file's rules that have no place yet */
    private void read(Node written, Section file, List<Entry> own) {
        if (++count > MAX_RULES) {
            throw new InvalidValueException("over the limit of 10,000 rules");
        }
        if (written.isScalar()) {
            throw new InvalidValueException("each rule starts with \"- method: \", with a space after the colon; found "
                    + quote(written.raw()));
        }
        String amended = inOrder.isEmpty() ? null : nameAlone(written);
        if (amended != null) {
            amend(amended, written, file);
            return;
        }
        Section section = file.child(written, RuleKeys.SETTINGS);
        if (section.says(RuleKeys.PRESET, Presets.ALL)) {
            Entry entry = new Entry(written, file, null);
            own.add(entry);
            noteAll(entry, section);
            return;
        }
        RuleSpec rule = new RuleSpec(section, mode, breakers);
        Entry entry = new Entry(written, file, rule);
        Entry namesake = inForce.get(rule.name);
        if (namesake != null && (namesake.file == file || sharesNameByChance(rule, requireNonNull(namesake.rule)))) {
            refuseName(rule, namesake, section.locationOf(RuleKeys.NAME));
        } else if (!rule.name.isEmpty()) {
            inForce.put(rule.name, entry);
            own.add(entry);
        }
    }

    /** The name of a rule that says nothing of what it protects; otherwise null. */
    private static @Nullable String nameAlone(Node rule) {
        String name = null;
        for (Node.Entry key : rule.entries()) {
            Setting<?> setting = RuleKeys.SETTINGS.find(key.key);
            if (setting == RuleKeys.METHOD || setting == RuleKeys.PRESET || setting == RuleKeys.ANNOTATED_WITH) {
                return null;
            }
            name = setting == RuleKeys.NAME && name == null ? key.value.text() : name;
        }
        return name;
    }

    /** Changes some keys of an included rule. It keeps its place, so the rules that exempt methods from it still do. */
    private void amend(String name, Node changes, Section file) {
        Entry entry = inForce.get(name);
        if (entry == null && all != null && all.file != file && Presets.NAMES.contains(name)) {
            entry = new Entry(ruleFor(name, all), all.file, null);
            inOrder.add(inOrder.indexOf(all), entry);
            inForce.put(name, entry);
        }
        if (entry == null) {
            String suggestion = file.errors.isFull() ? "" : Spelling.suggestion(name, inForce.keySet());
            throw new InvalidValueException("no included rule is named " + quote(name)
                    + (suggestion.isEmpty() ? "; a new one needs a \"method\"" : suggestion));
        }
        if (entry.file == file) {
            refuseName(requireNonNull(entry.rule), entry, changes.location);
            return;
        }
        entry.node = changes.over(entry.node);
        entry.file = file;
        entry.rule = new RuleSpec(file.child(entry.node, RuleKeys.SETTINGS), mode, breakers);
    }

    /** As {@code billing.Api#fetch} and {@code shop.Api#fetch} do. Replacing the one would leave it silently unprotected. */
    private static boolean sharesNameByChance(RuleSpec rule, RuleSpec other) {
        // Without a method it has an error of its own already.
        return !rule.section.has(RuleKeys.NAME)
                && !rule.methods.isEmpty()
                && !(Objects.equals(rule.annotation, other.annotation)
                        && other.methods.stream()
                                .anyMatch(method -> method.type.matches(rule.methods.get(0).type.text)));
    }

    private static Node ruleFor(String preset, Entry all) {
        return all.node.with(RuleKeys.PRESET.name, preset).with(RuleKeys.OPTIONAL.name, "true");
    }

    private static void refuseName(RuleSpec rule, Entry namesake, Location where) {
        rule.section.errors.add(
                where,
                "the rule on " + namesake.node.location.seenFrom(where) + " is also named " + quote(rule.name)
                        + "; give each its own \"name\"");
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
                Node node = ruleFor(preset, entry);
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
        Node node;

        /** The last to have changed it. */
        Section file;

        /** Null for {@code preset: all}. */
        @Nullable
        RuleSpec rule;

        Entry(Node node, Section file, @Nullable RuleSpec rule) {
            this.node = node;
            this.file = file;
            this.rule = rule;
        }
    }
}
