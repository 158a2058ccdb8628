package dev.retrofuse.agent.weave;

import dev.retrofuse.agent.weave.Outline.Origin;
import java.lang.reflect.Modifier;
import java.util.List;

/** How Groovy's compiler turns source into methods. Since 2.5 it annotates its own; before, most were synthetic. */
final class GroovyClass {
    private GroovyClass() {}

    static void mark(Outline outline, List<MethodBody> bodies) {
        for (MethodBody body : bodies) {
            body.method.origin = originOf(body, outline, bodies);
        }
    }

    private static Origin originOf(MethodBody body, Outline outline, List<MethodBody> siblings) {
        String name = body.method.name;
        boolean isTraitField = name.contains("__") && (name.endsWith("$get") || name.endsWith("$set"));
        if (isTraitField || outline.name.startsWith("groovy.lang.GroovyObject")) {
            return Origin.GENERATED;
        }
        if (outline.name.endsWith("$Trait$Helper") && Modifier.isPublic(body.method.access)) {
            return Origin.INTERFACE_BODY;
        }
        // The method through which a class has a trait's is where that is protected.
        if (body.isAnnotated("org.codehaus.groovy.transform.trait.Traits$TraitBridge")) {
            return Origin.WRITTEN;
        }
        if (body.isAnnotated("groovy.transform.Generated")) {
            return fillsInDefaults(body, outline, siblings) ? Origin.OVERLOAD : Origin.GENERATED;
        }
        return body.isAnnotated("groovy.transform.Internal") ? Origin.GENERATED : Origin.WRITTEN;
    }

    private static boolean fillsInDefaults(MethodBody body, Outline outline, List<MethodBody> siblings) {
        return body.calls(outline.name, body.method.name) && body.hasLongerOverloadIn(siblings);
    }
}
