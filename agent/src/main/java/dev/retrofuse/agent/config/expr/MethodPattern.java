package dev.retrofuse.agent.config.expr;

import static dev.retrofuse.agent.config.error.Messages.quote;

import dev.retrofuse.agent.config.error.InvalidValueException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringTokenizer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One entry of a rule's {@code method}: {@code Type#name}, perhaps with wildcards or a parameter list. */
public final class MethodPattern {
    /** For a rule that chooses its methods by an annotation alone. */
    public static final MethodPattern ANY = parse("*#*");

    public final NamePattern type;
    public final NamePattern name;
    public final String text;

    /** Null for every overload. */
    private final @Nullable List<String> parameters;

    private MethodPattern(NamePattern type, NamePattern name, @Nullable List<String> parameters, String text) {
        this.type = type;
        this.name = name;
        this.parameters = parameters;
        this.text = text;
    }

    public static MethodPattern parse(String text) {
        return parse(text, false);
    }

    /** This may also be a constructor, {@code Type#new}. */
    public static MethodPattern parseMember(String text) {
        return parse(text, true);
    }

    private static MethodPattern parse(String text, boolean orConstructor) {
        int hash = text.indexOf('#');
        int open = text.indexOf('(');
        if ((open >= 0) != text.endsWith(")")) {
            throw new InvalidValueException(
                    quote(text)
                            + " has half a parameter list; inside [] or {} a comma ends the value, so put the method in quotes");
        }
        if (hash < 0 || (open >= 0 && open < hash)) {
            throw missingHash(text);
        }
        String name = text.substring(hash + 1, open < 0 ? text.length() : open).trim();
        if (name.equals("<init>") || (name.equals("new") && !orConstructor)) {
            throw new InvalidValueException("a constructor cannot be protected; name the method that calls it");
        }
        if (name.contains(".")) {
            throw new InvalidValueException("expected a method name after \"#\", found " + quote(name));
        }
        return new MethodPattern(
                NamePattern.parse(text.substring(0, hash).trim(), "a class name before \"#\""),
                methodName(name),
                open < 0 ? null : parameters(text.substring(open + 1, text.length() - 1)),
                text);
    }

    /** Backticks hold a name that Java could not have: a Scala operator, or one with spaces. */
    private static NamePattern methodName(String name) {
        return name.length() > 2 && name.startsWith("`") && name.endsWith("`")
                ? NamePattern.exactly(name.substring(1, name.length() - 1))
                : NamePattern.parse(name, "a method name after \"#\"");
    }

    static InvalidValueException missingHash(String text) {
        return new InvalidValueException("expected Type#method, found " + quote(text)
                + "; leave no space before \"#\", or YAML takes the rest as a comment");
    }

    /** Takes a list as it is pasted from source: generics, varargs and parameter names are all fine. */
    private static List<String> parameters(String list) {
        StringBuilder erased = new StringBuilder();
        int depth = 0;
        for (int i = 0; i < list.length(); i++) {
            char c = list.charAt(i);
            depth += c == '<' ? 1 : 0;
            erased.append(depth == 0 ? c : ' ');
            depth -= c == '>' ? 1 : 0;
        }
        List<String> types = new ArrayList<>();
        if (list.trim().isEmpty()) {
            return types;
        }
        for (String parameter : erased.toString().replace("...", "[]").split(",", -1)) {
            String bare = parameter.replace("[]", " ");
            StringTokenizer words = new StringTokenizer(bare);
            String first = words.hasMoreTokens() ? words.nextToken() : "";
            StringBuilder type =
                    new StringBuilder(first.equals("final") && words.hasMoreTokens() ? words.nextToken() : first);
            if (words.countTokens() > 1 || depth != 0) {
                throw new InvalidValueException("expected parameter types such as (String, int), found " + quote(list));
            }
            NamePattern.className(type.toString());
            for (int dimension = bare.length(); dimension < parameter.length(); dimension++) {
                type.append("[]");
            }
            types.add(NamePattern.dotted(type.toString()));
        }
        return types;
    }

    public MethodPattern in(String className) {
        return new MethodPattern(NamePattern.exactly(className), name, parameters, text);
    }

    /** Whether it names this method, in whatever type. */
    public boolean matches(String methodName, List<Class<?>> parameterTypes) {
        return (name.matches(methodName) || name.matches(stem(methodName)))
                && matchesParameters(
                        parameterTypes.stream().map(Class::getTypeName).collect(Collectors.toList()));
    }

    /** The name without what Kotlin and Scala add to it: {@code fetch-x7Kd2}, {@code fetch$app}, {@code fetch$extension}. */
    public static String stem(String methodName) {
        for (int i = 1; i < methodName.length(); i++) {
            if (startsSuffix(methodName.charAt(i))) {
                return methodName.substring(0, i);
            }
        }
        return methodName;
    }

    public static boolean startsSuffix(int character) {
        return character == '-' || character == '$';
    }

    public boolean hasParameters() {
        return parameters != null;
    }

    /** @param typeNames as in source: {@code java.lang.String}, {@code int[]}. The pattern may leave packages out. */
    public boolean matchesParameters(List<String> typeNames) {
        return matchesParameters(typeNames, typeNames);
    }

    /** Like {@link #matchesParameters(List)}, where each parameter's type has two names and either may match. */
    public boolean matchesParameters(List<String> typeNames, List<String> otherNames) {
        if (parameters == null) {
            return true;
        }
        if (parameters.size() != typeNames.size()) {
            return false;
        }
        for (int i = 0; i < parameters.size(); i++) {
            if (!names(parameters.get(i), typeNames.get(i)) && !names(parameters.get(i), otherNames.get(i))) {
                return false;
            }
        }
        return true;
    }

    private static boolean names(String written, String typeName) {
        return ("." + NamePattern.dotted(typeName)).endsWith("." + written);
    }

    /** {@code PriceClient.fetch}; null if a wildcard leaves no obvious name. */
    public @Nullable String defaultRuleName() {
        String typeName = NamePattern.dotted(type.text);
        return type.isExact() && name.isExact() ? typeName.substring(typeName.lastIndexOf('.') + 1) + "." + name : null;
    }

    @Override
    public String toString() {
        return text;
    }
}
