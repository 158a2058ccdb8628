package dev.retrofuse.agent.config;

import dev.retrofuse.agent.config.expr.NamePattern;
import dev.retrofuse.agent.config.read.Scalars;
import dev.retrofuse.agent.config.read.Section;
import dev.retrofuse.agent.config.syntax.Node;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The settings under {@code inject}. With neither a delay nor an exception, it throws a {@code RuntimeException}. */
public final class InjectSpec {
    public final double percent;
    public final Duration delay;
    public final @Nullable String exception;

    InjectSpec(Section section) {
        percent = section.orDefault("rate", Scalars::percent, "100%");
        delay = section.orDefault("delay", Scalars::duration, "0s");
        Function<Node, String> className = node -> NamePattern.className(node.text());
        exception = delay.isZero()
                ? section.orDefault("exception", className, "java.lang.RuntimeException")
                : section.optional("exception", className);
    }
}
