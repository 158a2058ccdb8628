package dev.retrofuse.testing;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/** Runs the class's tests inside one forked JVM that has the packaged agent, configured by their {@link Given}s. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@ExtendWith(AgentFork.class)
public @interface UnderAgent {
    /** More options for that JVM. */
    String[] value() default {};
}
