package dev.retrofuse.agent.guard.call;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** The name under which a policy or an adapter keeps something on a {@link Call}. It is compared by identity. */
public final class Attribute<T> {
    /** One link of a call's list. Links never change, so a fork of the call simply starts from the same list. */
    static final class Value {
        final Attribute<?> attribute;
        final Object value;
        final @Nullable Value next;

        Value(Attribute<?> attribute, Object value, @Nullable Value next) {
            this.attribute = attribute;
            this.value = value;
            this.next = next;
        }
    }

    public Attribute() {}

    @SuppressWarnings("unchecked") // Only set stores under this name.
    public @Nullable T get(Call call) {
        for (Value link = call.attributes; link != null; link = link.next) {
            if (link.attribute == this) {
                return (T) link.value;
            }
        }
        return null;
    }

    public T require(Call call) {
        return requireNonNull(get(call));
    }

    public void set(Call call, T value) {
        call.attributes = new Value(this, value, call.attributes);
    }
}
