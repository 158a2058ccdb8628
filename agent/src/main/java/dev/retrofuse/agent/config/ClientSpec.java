package dev.retrofuse.agent.config;

import static dev.retrofuse.agent.config.read.Scalars.FLAG;
import static dev.retrofuse.agent.config.read.Scalars.TEXT;

import dev.retrofuse.agent.config.expr.Expression;
import dev.retrofuse.agent.config.expr.NamePattern;
import dev.retrofuse.agent.config.read.Section;
import dev.retrofuse.agent.config.read.Setting;
import dev.retrofuse.agent.config.read.SettingGroup;
import dev.retrofuse.agent.config.read.ValueType;
import dev.retrofuse.agent.config.syntax.Node;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What a preset's file says of its client, below the rule. None of these keys can stand in a user's config. */
public final class ClientSpec {
    private static final SettingGroup SUGGEST_SETTINGS =
            new SettingGroup("suggest", "under suggest", "How to tell from class files that an app uses the client.");
    private static final Setting<String> LIBRARY = SUGGEST_SETTINGS.optional(
            "library", TEXT.map(NamePattern::className).orList(), "A class that only this client has, or a list.");
    private static final Setting<Pattern> CALLS = SUGGEST_SETTINGS.optional(
            "calls", TEXT.map(Pattern::compile).orList(), "Regular expressions for each Type#method that calls out.");
    private static final Setting<Boolean> USED_IF_PRESENT = SUGGEST_SETTINGS.withDefault(
            "used-if-present", FLAG, "false", "Frameworks call it, so the app's own code need never name it.");

    static final SettingGroup SETTINGS =
            new SettingGroup("client", "below a preset's rule", "What the agent knows of a client.");
    private static final Setting<Node> SUGGEST = SETTINGS.required(
            "suggest", SUGGEST_SETTINGS.asType(), "{library: feign.Client}", "What the suggest command looks for.");
    private static final Setting<Map<String, List<Expression>>> EXCEPTIONS = SETTINGS.optional(
            "exceptions",
            ValueType.of("exceptions", ClientSpec::recipes),
            "For each exception that needs more than a message and a cause, the ways to build it.");

    /** Classes that only this client has, of which any one shows that it is there. None for the JDK's clients. */
    public final List<String> library;

    /** Each matches calls, written as {@code Type#method}, through which an app calls out. */
    public final List<Pattern> calls;

    /** Whether frameworks set the client up and call it, so that the app's own code need never name it. */
    public final boolean usedIfPresent;

    /** By the name of an exception class, the ways to build it, to be tried in order. */
    final Map<String, List<Expression>> exceptions;

    ClientSpec(Section section) {
        Section suggest = section.nested(SUGGEST, nested -> nested);
        library = suggest == null ? Collections.emptyList() : suggest.list(LIBRARY);
        calls = suggest == null ? Collections.emptyList() : suggest.list(CALLS);
        usedIfPresent = suggest != null && suggest.get(USED_IF_PRESENT);
        Map<String, List<Expression>> written = section.find(EXCEPTIONS);
        exceptions = written == null ? Collections.emptyMap() : written;
    }

    private static Map<String, List<Expression>> recipes(Node byType) {
        Map<String, List<Expression>> recipes = new HashMap<>();
        for (Node.Entry entry : byType.entries()) {
            recipes.put(
                    NamePattern.className(entry.key),
                    entry.value.items().stream()
                            .map(item -> Expression.parse(item.text()))
                            .collect(Collectors.toList()));
        }
        return recipes;
    }
}
