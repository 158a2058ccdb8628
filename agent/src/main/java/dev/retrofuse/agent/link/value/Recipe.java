package dev.retrofuse.agent.link.value;

import org.jspecify.annotations.Nullable;

/** Makes a {@code value}, or a part of one, afresh. Finding a recipe runs none of the app's code; following it may. */
public interface Recipe {
    @Nullable
    Object make() throws Throwable;
}
