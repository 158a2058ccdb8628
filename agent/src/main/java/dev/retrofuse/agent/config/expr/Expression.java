package dev.retrofuse.agent.config.expr;

import static dev.retrofuse.agent.config.error.Messages.quote;

import dev.retrofuse.agent.config.error.InvalidValueException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A preset's recipe for an exception, or a part of one: a start, and then steps joined by dots, as in {@code
 * io.grpc.Status.UNAVAILABLE.withCause(cause)}. A recipe such as {@code new(-1, message)} starts at the exception's own
 * class.
 */
public final class Expression {
    /** What an expression starts with. Each pattern's group is the {@link #operand}. */
    public enum Start {
        TEXT("\"([^\"]*)\""),
        NUMBER("(-?\\d{1,9})"),
        NULL("(null)\\b"),
        OWN_CLASS("()(?=\\w+\\()"),
        MESSAGE("(message)\\b"),
        CAUSE("(cause)\\b"),
        ARGUMENT("args\\[(\\d{1,3})]"),
        CLASS("((?:[a-z]\\w*\\.)+[A-Z][\\w$]*)");

        private final String regex;

        Start(String regex) {
            this.regex = regex;
        }
    }

    public final Start start;

    /** The text, the number, the argument's index or the class's name. */
    public final String operand;

    public final List<Step> steps = new ArrayList<>();

    private Expression(Start start, String operand) {
        this.start = start;
        this.operand = operand;
    }

    public static Expression parse(String text) {
        Parser parser = new Parser(text);
        Expression whole = parser.expression();
        parser.expect("($)", "the end");
        return whole;
    }

    /** A method or {@code new} with its arguments. Without brackets, a class's constant or an object's property. */
    public static final class Step {
        public final String name;

        /** Null without brackets. */
        public final @Nullable List<Expression> arguments;

        private Step(String name, @Nullable List<Expression> arguments) {
            this.name = name;
            this.arguments = arguments;
        }
    }

    private static final class Parser {
        private final String text;
        private int position;

        Parser(String text) {
            this.text = text;
        }

        Expression expression() {
            for (Start start : Start.values()) {
                String operand = take(start.regex);
                if (operand != null) {
                    Expression expression = new Expression(start, operand);
                    for (boolean more = start == Start.OWN_CLASS; more || take("(\\.)") != null; more = false) {
                        expression.steps.add(new Step(expect("(\\w+)", "a name"), arguments()));
                    }
                    return expression;
                }
            }
            throw expected("a call, a class, message, cause, args[N], null, a number or a text");
        }

        private @Nullable List<Expression> arguments() {
            if (take("(\\()") == null) {
                return null;
            }
            List<Expression> arguments = new ArrayList<>();
            if (take("(\\))") != null) {
                return arguments;
            }
            do {
                arguments.add(expression());
            } while (expect("([,)])", "a comma or a closing bracket").equals(","));
            return arguments;
        }

        String expect(String regex, String what) {
            String found = take(regex);
            if (found == null) {
                throw expected(what);
            }
            return found;
        }

        /** Moves past the pattern and gives its group, if the pattern comes next. */
        private @Nullable String take(String regex) {
            Matcher matcher = Pattern.compile("\\s*" + regex).matcher(text).region(position, text.length());
            if (!matcher.lookingAt()) {
                return null;
            }
            position = matcher.end();
            return matcher.group(1);
        }

        private InvalidValueException expected(String what) {
            return new InvalidValueException("expected " + what + " after " + quote(text.substring(0, position)));
        }
    }
}
