package dev.retrofuse.agent.weave;

import dev.retrofuse.agent.config.expr.NamePattern;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import net.bytebuddy.jar.asm.Type;

/** The annotations that a class file has for a type or a method, whether or not reflection would show them. */
final class Annotations {
    private List<String> names = Collections.emptyList();

    void add(String descriptor) {
        names = new ArrayList<>(names);
        names.add(NamePattern.dotted(Type.getType(descriptor).getClassName()));
    }

    void replaceWith(Annotations other) {
        names = other.names;
    }

    boolean has(String className) {
        return !names.isEmpty() && names.contains(NamePattern.dotted(className));
    }
}
