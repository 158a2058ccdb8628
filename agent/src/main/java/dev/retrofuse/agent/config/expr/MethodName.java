package dev.retrofuse.agent.config.expr;

import static dev.retrofuse.agent.config.error.Messages.quote;

import dev.retrofuse.agent.config.error.InvalidValueException;
import org.jspecify.annotations.Nullable;

/** A method that the config asks the agent to call: {@code name}, {@code Type#name} or {@code path.name}. */
public final class MethodName {
    /** Set for {@code Type#name}. */
    public final @Nullable String type;

    /** Set for {@code path.name}. Its last step is the method, and the steps before it reach the object. */
    public final @Nullable ValuePath path;

    public final String name;
    public final String text;

    /** For {@code reject-with: A or B}: what stands in where the app does not have this one's type. */
    public final @Nullable MethodName otherwise;

    private MethodName(@Nullable String type, @Nullable ValuePath path, String name, String text) {
        this(type, path, name, text, null);
    }

    private MethodName(
            @Nullable String type, @Nullable ValuePath path, String name, String text, @Nullable MethodName otherwise) {
        if (!NamePattern.isIdentifier(name)) {
            throw new InvalidValueException("expected a method name, with no parameter list, found " + quote(name));
        }
        this.type = type;
        this.path = path;
        this.name = name;
        this.text = text;
        this.otherwise = otherwise;
    }

    public static MethodName parse(String text) {
        int hash = text.indexOf('#');
        if (hash >= 0) {
            String type = NamePattern.className(text.substring(0, hash).trim());
            return new MethodName(type, null, text.substring(hash + 1).trim(), text);
        }
        if (ValuePath.looksLikeOne(text)) {
            ValuePath path = ValuePath.parse(text, null);
            return new MethodName(null, path, path.steps.get(path.steps.size() - 1), text);
        }
        if (text.contains(".")) {
            throw MethodPattern.missingHash(text);
        }
        return new MethodName(null, null, text, text);
    }

    /** For {@code reject-with}: a type alone stands for its constructors. */
    public static MethodName constructorOrFactory(String text) {
        String[] choices = text.split("\\s+or\\s+", -1);
        MethodName rest = null;
        for (int i = choices.length - 1; i > 0; i--) {
            rest = oneConstructorOrFactory(choices[i]).or(rest, choices[i]);
        }
        return oneConstructorOrFactory(choices[0]).or(rest, text);
    }

    private MethodName or(@Nullable MethodName rest, String written) {
        return new MethodName(type, path, name, written, rest);
    }

    private static MethodName oneConstructorOrFactory(String text) {
        return text.contains("#") ? parse(text) : new MethodName(NamePattern.className(text), null, "new", text);
    }

    public boolean isConstructor() {
        return name.equals("new");
    }

    @Override
    public String toString() {
        return text;
    }
}
