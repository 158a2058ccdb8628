package dev.retrofuse.agent.cli;

import dev.retrofuse.agent.config.error.Spelling;
import dev.retrofuse.agent.config.expr.NamePattern;
import java.util.Set;

/** Explains why a rule finds nothing by the name of a type or an annotation. */
final class MissingNames {
    private final Set<String> classNames;

    MissingNames(Set<String> classNames) {
        this.classNames = classNames;
    }

    String type(String name) {
        return "the app has no class " + name + nearest(name);
    }

    void annotation(String name, boolean optional, Findings findings) {
        String problem = "no method that is left to it has the annotation " + name;
        if (classNames.stream().map(NamePattern::dotted).anyMatch(NamePattern.dotted(name)::equals)) {
            if (!optional) {
                findings.errors.add(problem + "; one that is retained only in the source cannot be seen");
            }
        } else if (!optional || !withPackage(name).isEmpty()) {
            // An optional rule that leaves out the package would match in no app at all.
            findings.misfits.add(problem + nearest(name));
        }
    }

    /** The name without its package, a slip in it, or else the right name in the wrong package. */
    private String nearest(String name) {
        String completed = withPackage(name);
        String respelt = completed.isEmpty() ? Spelling.suggestion(name, classNames) : completed;
        return respelt.isEmpty() ? withPackage(name.substring(name.lastIndexOf('.') + 1)) : respelt;
    }

    private String withPackage(String name) {
        return classNames.stream()
                .filter(other -> NamePattern.dotted(other).endsWith("." + NamePattern.dotted(name)))
                .findFirst()
                .map(other -> "; did you mean \"" + other + "\"?")
                .orElse("");
    }
}
