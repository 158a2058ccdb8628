package dev.retrofuse.testing;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The part of the config that one test of an {@link UnderAgent} class needs. {@code TEST} stands for the test class's
 * name. The parts of all its tests make one file, so names must not clash.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Given {
    String value();
}
