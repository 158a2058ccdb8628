package dev.retrofuse.agent.link.value;

import org.jspecify.annotations.Nullable;

/** What {@link FlowTracer} knows of a value on the stack or in a local variable: where it came from. */
final class Operand {
    /** It depends on no parameter, as {@code new ArrayList<>()} does not. */
    static final int CONSTANT = -1;

    static final int COMPUTED = -2;
    static final int THIS = -3;

    /** A parameter's index, or one of the constants above. */
    int source;

    /** Whether something else takes the parameter's place on some branch, as when it is null. */
    boolean hasDefault;

    /** The field of {@code this} that it was read from. */
    @Nullable
    String field;

    Operand(int source) {
        this.source = source;
    }

    /** Where two branches meet. A parameter that has a constant for a default is still that parameter. */
    static Operand either(Operand one, Operand other) {
        if (one.source == other.source) {
            return one;
        }
        int parameter = Math.max(one.source, other.source);
        Operand merged =
                new Operand(parameter >= 0 && Math.min(one.source, other.source) == CONSTANT ? parameter : COMPUTED);
        merged.hasDefault = true;
        return merged;
    }
}
