package dev.retrofuse.agent.config;

import static dev.retrofuse.agent.config.error.Messages.quote;

import dev.retrofuse.agent.config.error.Errors;
import dev.retrofuse.agent.config.error.Location;
import dev.retrofuse.agent.config.error.Spelling;
import dev.retrofuse.agent.config.expr.MethodName;
import dev.retrofuse.agent.config.read.Section;
import dev.retrofuse.agent.config.read.Setting;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Ties each rule and fallback to its breaker, makes the default ones, and finds the names that clash. */
final class BreakerNames {
    private final Errors errors;
    private final Map<String, BreakerSpec> declared = new LinkedHashMap<>();
    private final Map<String, BreakerSpec> defaults = new LinkedHashMap<>();
    private final Map<String, RuleSpec> rules = new HashMap<>();
    private final Map<String, RuleSpec> firstUser = new HashMap<>();

    BreakerNames(Errors errors) {
        this.errors = errors;
    }

    void declare(BreakerSpec breaker, Location location) {
        if (breaker.name.isEmpty() || declared.putIfAbsent(breaker.name, breaker) != null) {
            errors.add(location, "breakers: each breaker needs a name of its own");
        }
    }

    void assign(RuleSpec rule) {
        if (rule.name.isEmpty()) {
            return;
        }
        RuleSpec namesake = rules.putIfAbsent(rule.name, rule);
        if (namesake != null) {
            errors.add(
                    rule.section.locationOf(RuleSpec.NAME),
                    "the rule on line " + namesake.section.location.line + " is also named " + quote(rule.name)
                            + "; give each its own \"name\"");
            return;
        }
        use(
                rule,
                rule.section,
                RuleSpec.BREAKER,
                rule.breaker,
                () -> BreakerSpec.defaultPrimary(rule.breaker, rule.section));
        for (FallbackSpec entry : rule.fallbacks) {
            MethodName method = entry.method;
            if (method != null) {
                use(
                        rule,
                        entry.section,
                        FallbackSpec.BREAKER,
                        entry.breaker,
                        () -> BreakerSpec.defaultFallback(entry.breaker, method.text, entry.section));
            }
        }
    }

    List<BreakerSpec> all() {
        List<BreakerSpec> all = new ArrayList<>(declared.values());
        all.addAll(defaults.values());
        return all;
    }

    private void use(
            RuleSpec rule, Section user, Setting<String> setting, String name, Supplier<BreakerSpec> byDefault) {
        if (!user.has(setting)) {
            if (declared.containsKey(name) || defaults.putIfAbsent(name, byDefault.get()) != null) {
                errors.add(
                        user.location,
                        "this gets a default breaker named " + quote(name) + ", but that name is taken; add "
                                + quote("breaker: " + name) + " to use a declared one, or rename it");
            }
            return;
        }
        if (!declared.containsKey(name) && !user.isWrong(setting)) {
            String suggestion = errors.isFull() ? "" : Spelling.suggestion(name, declared.keySet());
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
}
