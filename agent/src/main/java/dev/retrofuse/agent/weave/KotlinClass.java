package dev.retrofuse.agent.weave;

import dev.retrofuse.agent.config.expr.MethodPattern;
import dev.retrofuse.agent.weave.KotlinMetadata.Declaration;
import dev.retrofuse.agent.weave.Outline.Origin;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How Kotlin's compiler turns source into methods. */
final class KotlinClass {
    private static final List<String> OF_VALUE_CLASS =
            Arrays.asList("constructor-impl", "equals-impl", "equals-impl0", "hashCode-impl", "toString-impl");
    private static final List<String> OF_ENUM =
            Arrays.asList("values()", "valueOf(Ljava/lang/String;)", "getEntries()");

    private final Outline outline;
    private final List<MethodBody> bodies;
    private final KotlinMetadata metadata;
    private final boolean isValueClass;

    private KotlinClass(Outline outline, List<MethodBody> bodies, KotlinMetadata metadata) {
        this.outline = outline;
        this.bodies = bodies;
        this.metadata = metadata;
        boolean found = false;
        for (MethodBody body : bodies) {
            found |= body.method.name.equals("constructor-impl");
        }
        this.isValueClass = found;
    }

    static void mark(Outline outline, List<MethodBody> bodies, KotlinMetadata metadata) {
        if (!metadata.companionName.isEmpty()) {
            outline.companion = outline.name + "$" + metadata.companionName;
        }
        if (metadata.isCompanion && outline.name.contains("$")) {
            outline.companionOf = outline.name.substring(0, outline.name.lastIndexOf('$'));
        }
        KotlinClass compiled = new KotlinClass(outline, bodies, metadata);
        for (MethodBody body : bodies) {
            compiled.mark(body);
        }
    }

    private void mark(MethodBody body) {
        Outline.Method method = body.method;
        Declaration declared = declarationOf(method);
        if (declared != null && !declared.name.isEmpty()) {
            method.sourceName = declared.name;
        } else if (declared != null || method.name.contains("-")) {
            method.sourceName = MethodPattern.stem(method.name);
        }
        method.inline = declared != null && declared.inline;
        method.takesReceiver = isValueClass
                && declared != null
                && Modifier.isStatic(method.access)
                && body.parameterCount() > declared.parameterClasses.size();
        method.origin = originOf(body, declared);
        List<String> types = SourceLanguage.sourceTypes(method);
        method.sourceTypes = types;
        if (declared != null && method.name.contains("-")) {
            nameValueClasses(method, declared, types);
        }
    }

    private Origin originOf(MethodBody body, @Nullable Declaration declared) {
        Outline.Method method = body.method;
        boolean isStatic = Modifier.isStatic(method.access);
        String parent = outline.supertypes.get(0);
        if ((declared != null && declared.generated && !Modifier.isAbstract(method.access))
                || OF_VALUE_CLASS.contains(method.name)
                || (isStatic && parent.equals("java.lang.Enum") && OF_ENUM.contains(method.signature))
                || (parent.startsWith("kotlin.coroutines.jvm.internal.") && !outline.name.startsWith("kotlin."))) {
            return Origin.GENERATED;
        }
        if (isStatic
                ? body.calls(outline.companion, method.name)
                : isValueClass
                        && (body.calls(outline.name, method.name + "-impl") || body.calls(outline.name, method.name))) {
            return Origin.FORWARDER;
        }
        if (declared == null
                && body.isAnnotated("kotlin.jvm.JvmOverloads")
                && body.calls(outline.name, method.name + "$default")
                && body.hasLongerOverloadIn(bodies)) {
            return Origin.OVERLOAD;
        }
        return outline.name.endsWith("$DefaultImpls") && Modifier.isPublic(method.access)
                ? Origin.INTERFACE_BODY
                : Origin.WRITTEN;
    }

    /** On the JVM a value class's parameter has the type that it wraps. */
    private void nameValueClasses(Outline.Method method, Declaration declared, List<String> types) {
        int first = types.size() - declared.parameterClasses.size() - (method.takesContinuation() ? 1 : 0);
        for (int i = 0; first >= 0 && i < declared.parameterClasses.size(); i++) {
            if (!declared.parameterClasses.get(i).isEmpty()) {
                types.set(first + i, declared.parameterClasses.get(i));
            }
        }
        String unmangled = method.sourceName + method.signature.substring(method.name.length());
        for (MethodBody other : bodies) {
            method.hasErasedTwin |= !isValueClass && other.method.signature.equals(unmangled);
        }
    }

    /** Null for a method that the source does not declare. The metadata has a descriptor only where it is unusual. */
    private @Nullable Declaration declarationOf(Outline.Method method) {
        List<String> types = Outline.parameterTypes(method.descriptor);
        int parameters = types.size() - (method.takesContinuation() ? 1 : 0);
        Declaration best = null;
        for (Declaration declared : metadata.declarations) {
            if (declared.jvmName.equals(method.name)) {
                if (declared.descriptor.equals(method.descriptor)) {
                    return declared;
                }
                if (declared.descriptor.isEmpty()
                        && declared.parameterClasses.size() == parameters
                        && (best == null || likeness(declared, types) > likeness(best, types))) {
                    best = declared;
                }
            }
        }
        return best;
    }

    /** By the parameter classes that are known. Between overloads that look alike, one that a person wrote wins. */
    private static int likeness(Declaration declared, List<String> types) {
        int likeness = declared.generated ? 0 : 1;
        for (int i = 0; i < declared.parameterClasses.size(); i++) {
            String known = declared.parameterClasses.get(i);
            if (!known.isEmpty()) {
                likeness += known.equals(types.get(i)) ? 2 : -2;
            }
        }
        return likeness;
    }
}
