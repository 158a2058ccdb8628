package dev.retrofuse.agent.weave;

import dev.retrofuse.agent.config.Selector;
import dev.retrofuse.agent.config.error.Spelling;
import dev.retrofuse.agent.config.expr.MethodPattern;
import dev.retrofuse.agent.status.RuleStatus;
import dev.retrofuse.agent.status.WovenMethod;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Says, in a rule's problems, why a method that it names cannot be woven or is not there. */
final class Weavable {
    /** What a call runs on before the agent can tell that it is its own: weaving these would recurse without end. */
    private static final Pattern AGENT_RUNS_ON = Pattern.compile(
            "java\\.lang\\.(Object|Class|ClassValue|ClassLoader|System|Thread|ThreadLocal|Boolean|Byte|Character|Short"
                    + "|Long|Float|Double|invoke\\..*|ref\\..*)(\\$.*)?|java\\.util\\.concurrent\\.(atomic|locks)\\..*"
                    + "|(sun|jdk\\.internal)\\.misc\\..*");

    /** The JVM enters such a method again at each resumption, and a rejection there would skip its finally blocks. */
    private static final String SUSPENDS = " cannot be woven: it is a Kotlin suspend function; protect the blocking or"
            + " future-returning method that it calls, or use the preset for its client";

    private Weavable() {}

    /** @param claims the rules that want the method, first to last */
    static boolean check(
            WovenMethod method,
            Outline.Method source,
            List<Selector> claims,
            Function<String, @Nullable RuleStatus> statuses) {
        if (source.suspends()) {
            for (Selector claim : claims) {
                reportSuspending(method.className, source, claim, statuses.apply(claim.rule));
            }
            return false;
        }
        RuleStatus rule = statuses.apply(claims.get(0).rule);
        if (rule != null && source.inline && claims.get(0).pattern.name.isExact()) {
            rule.weavingProblem(method + " is inline: Kotlin callers have a copy of its body, and are not protected");
        }
        String obstacle = null;
        if (Modifier.isNative(method.modifiers)) {
            obstacle = "it is native";
        } else if (AGENT_RUNS_ON.matcher(method.className).matches()
                || (method.className.equals("java.lang.Integer") && method.name.endsWith("alueOf"))) {
            obstacle = "the agent itself runs on it";
        }
        if (rule != null && obstacle != null) {
            rule.failure(method + " cannot be woven: " + obstacle);
        } else if (rule != null && Modifier.isSynchronized(method.modifiers) && claims.get(0).mindsLocks) {
            rule.weavingProblem(
                    method + " is synchronized: it is guarded inside its lock, so even its rejections queue");
        }
        return obstacle == null;
    }

    private static void reportSuspending(
            String className, Outline.Method method, Selector claim, @Nullable RuleStatus rule) {
        if (rule == null || claim.off) {
            return;
        }
        String problem = className + "#" + method.sourceName + SUSPENDS;
        if (claim.pattern.name.isExact()) {
            rule.failure(problem);
        } else {
            rule.weavingProblem(problem);
        }
    }

    /** An interface's implementation may be a proxy that is yet to be made, and a wildcard may find nothing else. */
    static void reportIfAllSuspend(Selector selector, TypeHierarchy type, @Nullable RuleStatus rule) {
        List<String> problems = new ArrayList<>();
        for (Outline.Method method : type.self.methods) {
            if (method.matches(selector.pattern) && !method.forwards()) {
                if (!method.suspends()) {
                    return;
                }
                problems.add(type.self.name + "#" + method.sourceName + SUSPENDS);
            }
        }
        // Under a wildcard, what the class inherits or has in its companion may still be woven.
        boolean nothingElse = selector.pattern.name.isExact()
                || (type.self.companion == null
                        && type.signaturesOf(selector.pattern).size() == problems.size());
        for (String problem : problems) {
            if (rule != null && nothingElse) {
                rule.failure(problem);
            }
        }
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

    static void reportIfNoSuchMethod(Selector selector, List<TypeHierarchy> searched, @Nullable RuleStatus rule) {
        MethodPattern pattern = selector.pattern;
        Set<String> names = new TreeSet<>();
        Set<String> sameName = new TreeSet<>();
        for (TypeHierarchy type : searched) {
            if (!type.complete
                    || !type.signaturesOf(selector.in(type.self.name).pattern).isEmpty()) {
                return;
            }
            for (Outline declaring : type.outlines()) {
                for (Outline.Method method : declaring.methods) {
                    names.add(method.sourceName);
                    if (method.isCalled(pattern.name)) {
                        String where = declaring == type.self || method.isInheritable() ? "" : " in " + declaring.name;
                        sameName.add(method + remark(method, pattern, where));
                    }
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

    private static String remark(Outline.Method method, MethodPattern pattern, String where) {
        if (method.isSkippedBy(pattern)) {
            return ", which a compiler made";
        }
        return Modifier.isPublic(method.access) || pattern.name.isExact() ? where : ", which is not public";
    }
}
