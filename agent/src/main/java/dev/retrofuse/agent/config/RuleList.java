package dev.retrofuse.agent.config;

import static dev.retrofuse.agent.config.error.Messages.quote;

import dev.retrofuse.agent.config.error.InvalidValueException;
import dev.retrofuse.agent.config.error.Spelling;
import dev.retrofuse.agent.config.read.Section;
import dev.retrofuse.agent.config.read.Setting;
import dev.retrofuse.agent.config.syntax.Node;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the entries of {@code protect}. {@code preset: all} becomes an optional rule for each preset that no other entry names. */
final class RuleList {
    private static final int MAX_RULES = 10_000;

    private final Section file;
    private final Mode mode;
    private final BreakerNames breakers;
    private final List<RuleSpec> rules = new ArrayList<>();
    private final Set<String> namedPresets = new HashSet<>();
    private int entries;

    /** The entry with {@code preset: all}, and its place among the rules. */
    private @Nullable Node all;

    private int indexOfAll;

    private RuleList(Section file, Mode mode, BreakerNames breakers) {
        this.file = file;
        this.mode = mode;
        this.breakers = breakers;
    }

    static List<RuleSpec> read(Section file, Setting<Node> protect, Mode mode, BreakerNames breakers) {
        RuleList list = new RuleList(file, mode, breakers);
        file.parseItems(protect, list::add);
        list.expandAll();
        return list.rules;
    }

    private Node add(Node entry) {
        if (++entries > MAX_RULES) {
            throw new InvalidValueException("over the limit of 10,000 rules");
        }
        if (entry.isScalar()) {
            throw new InvalidValueException(
                    "each rule starts with \"- method: \", with a space after the colon; found " + quote(entry.raw()));
        }
        Section section = file.child(entry, RuleKeys.SETTINGS);
        if (section.says(RuleKeys.PRESET, Presets.ALL)) {
            noteAll(entry, section);
        } else {
            rules.add(new RuleSpec(section, mode, breakers));
            Object preset = section.effective.get(RuleKeys.PRESET.name);
            if (preset != null) {
                namedPresets.add(Spelling.fold(preset.toString().trim()));
            }
        }
        return entry;
    }

    private void noteAll(Node entry, Section section) {
        if (all != null) {
            section.refuse(RuleKeys.PRESET, "\"all\" is also on line " + all.location.line);
            return;
        }
        int errorsBefore = file.errors.count();
        for (Node.Entry key : entry.entries()) {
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
        if (file.errors.count() == errorsBefore) {
            all = entry;
            indexOfAll = rules.size();
        }
    }

    private void expandAll() {
        if (all == null) {
            return;
        }
        int errorsBefore = file.errors.count();
        for (String preset : Presets.NAMES) {
            // A mistake in the entry would be the same mistake for each preset.
            if (!namedPresets.contains(Spelling.fold(preset)) && file.errors.count() == errorsBefore) {
                Node rule = all.with(RuleKeys.PRESET.name, preset).with(RuleKeys.OPTIONAL.name, "true");
                rules.add(indexOfAll++, new RuleSpec(file.child(rule, RuleKeys.SETTINGS), mode, breakers));
            }
        }
    }
}
