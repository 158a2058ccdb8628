package dev.retrofuse.agent.config;

import static dev.retrofuse.agent.config.error.Messages.quote;

import dev.retrofuse.agent.config.error.Errors;
import dev.retrofuse.agent.config.error.Location;
import dev.retrofuse.agent.config.error.Spelling;
import dev.retrofuse.agent.config.expr.MethodName;
import dev.retrofuse.agent.config.read.Section;
import dev.retrofuse.agent.config.read.Setting;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Ties each rule and fallback to its breaker, makes the default ones, and finds the names that clash. */
final class BreakerNames {
    private static final String AUTO = "auto";

    private final Errors errors;
    private final Map<String, BreakerSpec> declared = new LinkedHashMap<>();
    private final Map<String, BreakerSpec> defaults = new LinkedHashMap<>();
    private final Map<String, RuleSpec> rules = new HashMap<>();
    private final Map<String, RuleSpec> firstUser = new HashMap<>();
    private boolean autoIsDeclared;

    BreakerNames(Errors errors) {
        this.errors = errors;
    }

    void declare(BreakerSpec breaker, Location location) {
        if (breaker.name.isEmpty() || declared.putIfAbsent(breaker.name, breaker) != null) {
            errors.add(location, "breakers: each breaker needs a name of its own");
        }
        autoIsDeclared |= breaker.name.equalsIgnoreCase(AUTO);
    }

    /**
     * The breaker that a rule or a fallback uses. With {@code breaker: auto} that is its own, as with no such key. All
     * breakers must have been declared by now.
     */
    String nameFor(Section user, Setting<String> setting, String ownName) {
        String name = asksForAuto(user, setting) ? ownName : user.getOrDefault(setting, ownName);
        user.effective.put(setting.name, name);
        return name;
    }

    void assign(RuleSpec rule) {
        if (rule.name.isEmpty()) {
            return;
        }
        RuleSpec namesake = rules.putIfAbsent(rule.name, rule);
        if (namesake != null) {
            errors.add(
                    rule.section.locationOf(RuleKeys.NAME),
                    "the rule on line " + namesake.section.location.line + " is also named " + quote(rule.name)
                            + "; give each its own \"name\"");
            return;
        }
        use(
                rule,
                rule.section,
                RuleKeys.BREAKER,
                rule.breaker,
                auto -> BreakerSpec.defaultPrimary(rule.breaker, auto, rule.section));
        for (FallbackSpec entry : rule.fallbacks) {
            MethodName method = entry.method;
            if (method != null) {
                use(
                        rule,
                        entry.section,
                        FallbackSpec.BREAKER,
                        entry.breaker,
                        auto -> BreakerSpec.defaultFallback(entry.breaker, method.text, auto, entry.section));
            }
        }
    }

    List<BreakerSpec> all() {
        List<BreakerSpec> all = new ArrayList<>(declared.values());
        all.addAll(defaults.values());
        return all;
    }

    private boolean asksForAuto(Section user, Setting<String> setting) {
        return !autoIsDeclared && user.says(setting, AUTO);
    }

    private void use(
            RuleSpec rule, Section user, Setting<String> setting, String name, Function<Boolean, BreakerSpec> own) {
        boolean auto = asksForAuto(user, setting);
        if (auto || !user.has(setting)) {
            if (declared.containsKey(name) || defaults.putIfAbsent(name, own.apply(auto)) != null) {
                errors.add(
                        user.location,
                        "this gets " + (auto ? "an auto" : "a default") + " breaker named " + quote(name)
                                + ", but that name is taken; " + (auto ? "write " : "add ")
                                + quote("breaker: " + name) + " to use a declared one, or rename it");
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
                            + " has mode " + other.mode);
        }
    }

    private String suggestionFor(String name) {
        String suggestion = Spelling.suggestion(name, declared.keySet());
        return suggestion.isEmpty() ? Spelling.suggestion(name, Collections.singleton(AUTO)) : suggestion;
    }
}
