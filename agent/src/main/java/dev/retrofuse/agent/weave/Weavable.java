package dev.retrofuse.agent.weave;

import dev.retrofuse.agent.config.MethodPattern;
import dev.retrofuse.agent.config.Selector;
import dev.retrofuse.agent.config.Spelling;
import dev.retrofuse.agent.status.RuleStatus;
import dev.retrofuse.agent.status.WovenMethod;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Says, in a rule's problems, why a method that it names cannot be woven or is not there. */
final class Weavable {
    /** What a call runs on before the agent can tell that it is its own: weaving these would recurse without end. */
    private static final Pattern AGENT_RUNS_ON = Pattern.compile(
            "java\\.lang\\.(Object|Class|ClassValue|ClassLoader|System|Thread|ThreadLocal|Boolean|Byte|Character|Short"
                    + "|Long|Float|Double|invoke\\..*|ref\\..*)(\\$.*)?|java\\.util\\.concurrent\\.(atomic|locks)\\..*"
                    + "|(sun|jdk\\.internal)\\.misc\\..*");

    private Weavable() {}

    static boolean check(WovenMethod method, @Nullable RuleStatus rule) {
        String obstacle = null;
        if (Modifier.isNative(method.modifiers)) {
            obstacle = "it is native";
        } else if (AGENT_RUNS_ON.matcher(method.className).matches()
                || (method.className.equals("java.lang.Integer") && method.name.endsWith("alueOf"))) {
            obstacle = "the agent itself runs on it";
        }
        if (rule != null && obstacle != null) {
            rule.failure(method + " cannot be woven: " + obstacle);
        } else if (rule != null && Modifier.isSynchronized(method.modifiers)) {
            rule.weavingProblem(
                    method + " is synchronized: it is guarded inside its lock, so even its rejections queue");
        }
        return obstacle == null;
    }

    /** Losing some methods to earlier rules is a matter of course. Losing all that the rule names is a mistake. */
    static void reportIfOutranked(
            Selector selector, Outline type, Map<String, SortedSet<Selector>> claims, @Nullable RuleStatus rule) {
        List<String> losses = new ArrayList<>();
        for (Outline.Method method : type.methods) {
            SortedSet<Selector> rivals = claims.get(method.signature);
            if (rivals != null && rivals.contains(selector)) {
                String winner = rivals.first().rule;
                if (winner.equals(selector.rule)) {
                    return;
                }
                losses.add(type.name + "#" + method + " belongs to rule " + winner + ", which comes first");
            }
        }
        if (rule != null && !losses.isEmpty()) {
            rule.failure(String.join("; ", losses));
        }
    }

    static void reportNoSuchMethod(MethodPattern pattern, Lineage type, @Nullable RuleStatus rule) {
        Set<String> names = new TreeSet<>();
        Set<String> sameName = new TreeSet<>();
        for (Outline declaring : type.outlines()) {
            for (Outline.Method method : declaring.methods) {
                names.add(method.name);
                if (pattern.name.matches(method.name)) {
                    String where = declaring == type.self || method.isInheritable() ? "" : " in " + declaring.name;
                    sameName.add(method
                            + (Modifier.isPublic(method.access) || pattern.name.isExact()
                                    ? where
                                    : ", which is not public"));
                }
            }
        }
        if (rule != null) {
            rule.failure("no method matches " + pattern
                    + (sameName.isEmpty()
                            ? Spelling.suggestion(pattern.name.text, names)
                            : "; found " + String.join("; ", sameName)));
        }
    }
}
