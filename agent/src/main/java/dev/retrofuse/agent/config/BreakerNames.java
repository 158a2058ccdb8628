package dev.retrofuse.agent.config;

import static dev.retrofuse.agent.config.error.Messages.quote;

import dev.retrofuse.agent.config.BreakerSpec.Kind;
import dev.retrofuse.agent.config.error.Errors;
import dev.retrofuse.agent.config.error.Location;
import dev.retrofuse.agent.config.error.Messages;
import dev.retrofuse.agent.config.error.Spelling;
import dev.retrofuse.agent.config.read.Section;
import dev.retrofuse.agent.config.read.Setting;
import dev.retrofuse.agent.config.syntax.Node;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Ties each rule and fallback to its breaker, makes their own ones, and finds the names that clash. */
final class BreakerNames {
    private static final String AUTO = "auto";

    final List<String> warnings = new ArrayList<>();

    private final Errors errors;
    private final BreakerDefaults defaults;
    private final Map<String, Section> declared = new LinkedHashMap<>();
    private final Map<String, BreakerSpec> own = new LinkedHashMap<>();
    private final Map<String, RuleSpec> firstUser = new HashMap<>();
    private boolean autoIsDeclared;

    BreakerNames(List<Section> defaults, Errors errors) {
        this.defaults = new BreakerDefaults(defaults);
        this.errors = errors;
    }

    /** Takes one file's {@code breakers}. Each replaces any of the same name from an earlier file. */
    Node declare(Node breakers, Section file) {
        Set<String> inThisFile = new HashSet<>();
        for (Node.Entry entry : breakers.entries()) {
            String name = entry.key.trim();
            Section section = file.parse(entry.key, entry.value, node -> file.child(node, BreakerKeys.SETTINGS));
            if (name.isEmpty() || !inThisFile.add(name)) {
                errors.add(entry.location, "breakers: each breaker needs a name of its own");
            } else if (section != null) {
                declared.put(name, section);
                autoIsDeclared |= name.equalsIgnoreCase(AUTO);
            }
        }
        return breakers;
    }

    /** The breaker that a rule or a fallback uses: its own, unless it names another. All must have been declared by now. */
    String nameFor(Section user, Setting<Node> setting, String ownName) {
        String written = namesAnother(user, setting) ? user.read(setting, Node::text) : null;
        String name = written != null ? written : ownName;
        user.effective.put(setting.name, name);
        return name;
    }

    /** The declared breakers, and then the own ones of these rules and their fallbacks. */
    List<BreakerSpec> breakersFor(List<RuleSpec> rules) {
        Set<String> used = new HashSet<>();
        Set<String> keyed = new HashSet<>();
        for (RuleSpec rule : rules) {
            used.addAll(rule.breakerNames());
            keyed.addAll(rule.key.isEmpty() ? Collections.emptyList() : rule.breakerNames());
        }
        List<BreakerSpec> all = new ArrayList<>();
        declared.forEach((name, section) -> {
            all.add(defaults.breaker(name, "", Kind.DECLARED, section, keyed.contains(name)));
            if (!used.contains(name)) {
                warnIfNamedLikeAKey(name, section);
            } else if (!keyed.contains(name) && section.has(BreakerKeys.KEYS)) {
                warn(section, "\"keys\" has no effect, since no rule that uses " + quote(name) + " has a \"key\"");
            }
        });
        rules.forEach(this::assign);
        all.addAll(own.values());
        return all;
    }

    private void assign(RuleSpec rule) {
        use(rule, rule.section, RuleKeys.BREAKER, rule.breaker, "");
        for (FallbackSpec entry : rule.fallbacks) {
            if (entry.method != null) {
                use(rule, entry.section, FallbackSpec.BREAKER, entry.breaker, entry.method.text);
            }
        }
    }

    private boolean namesAnother(Section user, Setting<Node> setting) {
        Node value = user.node(setting);
        return value != null && !value.isMapping() && (autoIsDeclared || !value.isWord(AUTO));
    }

    /** @param fallbackMethod empty for the rule itself */
    private void use(RuleSpec rule, Section user, Setting<Node> setting, String name, String fallbackMethod) {
        if (!namesAnother(user, setting)) {
            Section settings = user.child(ownSettings(user, setting), BreakerKeys.SETTINGS);
            settings.needs(BreakerKeys.KEYS, !rule.key.isEmpty(), "a \"key\" on the rule");
            Kind kind = fallbackMethod.isEmpty() ? Kind.OF_RULE : Kind.OF_FALLBACK;
            BreakerSpec breaker = defaults.breaker(name, fallbackMethod, kind, settings, !rule.key.isEmpty());
            if (declared.containsKey(name) || own.putIfAbsent(name, breaker) != null) {
                refuseTakenName(user, setting, name);
            }
            return;
        }
        if (!declared.containsKey(name) && !user.isWrong(setting)) {
            String suggestion = errors.isFull() ? "" : suggestionFor(name);
            user.refuse(setting, quote(name) + " is not declared under \"breakers\"" + suggestion);
        }
        RuleSpec other = rule.mode == Mode.OFF ? null : firstUser.putIfAbsent(name, rule);
        if (other != null && other.mode != rule.mode) {
            user.refuse(
                    setting,
                    "observing and enforcing rules cannot share " + quote(name) + "; rule " + quote(other.name)
                            + " has mode " + other.mode
                            + elsewhere(other.section.locationOf(RuleKeys.MODE), user));
        }
    }

    private static Node ownSettings(Section user, Setting<Node> setting) {
        Node written = user.node(setting);
        if (written != null && written.isMapping()) {
            return written;
        }
        Node none = Node.scalar(user.locationOf(setting), "", false);
        return written == null ? none : none.with(BreakerKeys.AUTO.name, "true");
    }

    private void refuseTakenName(Section user, Setting<Node> setting, String name) {
        Section taker = declared.get(name);
        String kind = user.says(setting, AUTO) ? "an auto" : user.has(setting) ? "its own" : "a default";
        errors.add(
                user.location,
                "this gets " + kind + " breaker named " + quote(name) + ", but that name is taken"
                        + (taker == null ? "" : elsewhere(taker.location, user)) + "; "
                        + (user.has(setting) ? "write " : "add ") + quote("breaker: " + name)
                        + " to use a declared one, or rename it");
    }

    private static String elsewhere(Location cause, Section user) {
        return cause.file.equals(user.location.file) ? "" : ", on " + cause.seenFrom(user.location);
    }

    private void warnIfNamedLikeAKey(String name, Section section) {
        int bracket = name.indexOf('[');
        if (bracket > 0 && name.endsWith("]")) {
            warn(
                    section,
                    "breaker " + quote(name) + " has no effect on that key; give " + quote(name.substring(0, bracket))
                            + " keys: {" + quote(name.substring(bracket + 1, name.length() - 1)) + ": {...}}");
        }
    }

    private void warn(Section section, String warning) {
        warnings.add(Messages.visible(section.location + ": warning: " + warning));
    }

    private String suggestionFor(String name) {
        String suggestion = Spelling.suggestion(name, declared.keySet());
        return suggestion.isEmpty() ? Spelling.suggestion(name, Collections.singleton(AUTO)) : suggestion;
    }
}
