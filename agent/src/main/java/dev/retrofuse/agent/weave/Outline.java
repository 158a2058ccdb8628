package dev.retrofuse.agent.weave;

import dev.retrofuse.agent.config.expr.MethodPattern;
import dev.retrofuse.agent.config.expr.NamePattern;
import dev.retrofuse.agent.status.WovenMethod;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.bytebuddy.jar.asm.AnnotationVisitor;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import net.bytebuddy.utility.OpenedClassReader;
import org.jspecify.annotations.Nullable;

/** What matching needs of a class file: its name, its direct supertypes, its annotations and its methods. */
final class Outline {
    final String name;
    final boolean isInterface;
    final boolean isFinal;

    /** The superclass first. */
    final List<String> supertypes = new ArrayList<>();

    /** Without constructors, and without what a compiler or a coverage agent has added. */
    final List<Method> methods = new ArrayList<>();

    final Annotations annotations = new Annotations();

    /** From the signature of each bridge method to that of the method that it calls. */
    final Map<String, String> bridges = new HashMap<>();

    /** The class that may hold the methods of this type's Kotlin or Scala companion object. */
    @Nullable
    String companion;

    /** For such a class, and that of any Scala object, the type that the source calls its methods on. */
    @Nullable
    String companionOf;

    /** @param methodsAnnotations whether to read those too, for which the reader also walks through each method's code */
    Outline(byte[] classFile, boolean methodsAnnotations) {
        ClassReader reader = OpenedClassReader.of(classFile, true);
        name = reader.getClassName().replace('/', '.');
        isInterface = (reader.getAccess() & Opcodes.ACC_INTERFACE) != 0;
        isFinal = (reader.getAccess() & Opcodes.ACC_FINAL) != 0;
        if (reader.getSuperName() != null) {
            supertypes.add(reader.getSuperName().replace('/', '.'));
        }
        for (String implemented : reader.getInterfaces()) {
            supertypes.add(implemented.replace('/', '.'));
        }
        SourceLanguage language = new SourceLanguage(this);
        reader.accept(new Collector(language, methodsAnnotations), ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    }

    /** Whether it has the annotation on itself or on a method. */
    boolean carries(String annotation) {
        boolean found = annotations.has(annotation);
        for (int i = 0; !found && i < methods.size(); i++) {
            found = methods.get(i).annotations.has(annotation);
        }
        return found;
    }

    /** The class file that the JVM rebuilds for a loaded class lacks those that are not retained at run time. */
    void takeAnnotationsOf(Outline original) {
        annotations.replaceWith(original.annotations);
        Map<String, Annotations> bySignature = new HashMap<>();
        original.methods.forEach(method -> bySignature.put(method.signature, method.annotations));
        methods.forEach(method ->
                method.annotations.replaceWith(bySignature.getOrDefault(method.signature, method.annotations)));
    }

    /** As Java source names them: {@code java.lang.String}, {@code int[]}. */
    static List<String> parameterTypes(String descriptor) {
        List<String> types = new ArrayList<>();
        for (Type parameter : Type.getArgumentTypes(descriptor)) {
            types.add(parameter.getClassName());
        }
        return types;
    }

    /** The name and parameters, which is what an override has in common with the method that it overrides. */
    static String signature(String name, String descriptor) {
        return name + descriptor.substring(0, descriptor.indexOf(')') + 1);
    }

    /** Where a method comes from. All of Java's count as written. */
    enum Origin {
        WRITTEN,
        /** Has no source. Only its exact name matches it. */
        GENERATED,
        /** Calls the written method of the same name, which a rule on this type protects in its place. */
        FORWARDER,
        /** Fills in default arguments for the written method. Only its own parameter list matches it. */
        OVERLOAD,
        /** An interface method's body, behind a method of each implementing class. Only its exact class matches it. */
        INTERFACE_BODY
    }

    /** {@link SourceLanguage} sets what is not final, while the outline is being read. */
    static final class Method {
        final String name;
        final String descriptor;
        final String signature;
        final int access;
        final Annotations annotations = new Annotations();
        String sourceName;
        Origin origin = Origin.WRITTEN;
        boolean inline;

        /** Whether its types have type variables or arguments, so that an override's parameters may differ. */
        boolean generic;

        /** Whether its first parameter is the value that the source calls it on. */
        boolean takesReceiver;

        /** The source's name for the type of each JVM parameter; null if those are Java's. */
        @Nullable
        List<String> sourceTypes;

        /** Whether its JVM parameters would be taken for those of an overload, whose name has no suffix. */
        boolean hasErasedTwin;

        Method(String name, String descriptor, int access) {
            this.name = name;
            this.sourceName = name;
            this.descriptor = descriptor;
            this.signature = signature(name, descriptor);
            this.access = access & 0xFFFF;
        }

        boolean isInheritable() {
            return (access & (Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC)) == 0;
        }

        boolean forwards() {
            return origin == Origin.FORWARDER;
        }

        /** A Kotlin suspend function, whatever implements it, or the body of a coroutine. */
        boolean suspends() {
            return takesContinuation() || (origin == Origin.GENERATED && name.equals("invokeSuspend"));
        }

        boolean takesContinuation() {
            return descriptor.endsWith("Lkotlin/coroutines/Continuation;)Ljava/lang/Object;");
        }

        boolean isCalled(NamePattern pattern) {
            return pattern.matches(name) || (!sourceName.equals(name) && pattern.matches(sourceName));
        }

        boolean isSkippedBy(MethodPattern pattern) {
            return origin == Origin.GENERATED
                    ? !pattern.name.isExact()
                    : origin == Origin.INTERFACE_BODY && !pattern.type.isExact();
        }

        boolean matches(MethodPattern pattern) {
            if (!isCalled(pattern.name)
                    || isSkippedBy(pattern)
                    || (!pattern.name.isExact() && !Modifier.isPublic(access))) {
                return false;
            }
            return pattern.hasParameters() ? matchesParameters(pattern) : origin != Origin.OVERLOAD;
        }

        private boolean matchesParameters(MethodPattern pattern) {
            List<String> erased = parameterTypes(descriptor);
            List<String> written = sourceTypes == null ? erased : sourceTypes;
            int from = takesReceiver ? 1 : 0;
            int to = Math.max(from, erased.size() - (takesContinuation() ? 1 : 0));
            List<String> inJava = hasErasedTwin ? written : erased;
            return pattern.matchesParameters(inJava.subList(from, to), written.subList(from, to))
                    || ((!takesReceiver || pattern.name.matches(name)) && pattern.matchesParameters(inJava));
        }

        @Override
        public String toString() {
            return WovenMethod.signature(name, descriptor);
        }
    }

    private final class Collector extends ClassVisitor {
        private final SourceLanguage language;
        private final boolean methodsAnnotations;

        Collector(SourceLanguage language, boolean methodsAnnotations) {
            super(OpenedClassReader.ASM_API, language);
            this.language = language;
            this.methodsAnnotations = methodsAnnotations;
        }

        @Override
        public @Nullable AnnotationVisitor visitAnnotation(String descriptor, boolean visible) {
            annotations.add(descriptor);
            return super.visitAnnotation(descriptor, visible);
        }

        @Override
        public @Nullable MethodVisitor visitMethod(
                int access,
                String method,
                String descriptor,
                @Nullable String generic,
                String @Nullable [] exceptions) {
            if ((access & Opcodes.ACC_BRIDGE) != 0) {
                return new MethodVisitor(api) {
                    @Override
                    public void visitMethodInsn(
                            int opcode, String owner, String called, String target, boolean onInterface) {
                        if (called.equals(method)) {
                            bridges.put(signature(method, descriptor), signature(method, target));
                        }
                    }
                };
            }
            if ((access & Opcodes.ACC_SYNTHETIC) == 0 && !method.startsWith("<")) {
                Method declared = new Method(method, descriptor, access);
                methods.add(declared);
                declared.generic = generic != null;
                MethodVisitor body = language.visitBody(declared);
                return !methodsAnnotations
                        ? body
                        : new MethodVisitor(api, body) {
                            @Override
                            public @Nullable AnnotationVisitor visitAnnotation(String annotation, boolean visible) {
                                declared.annotations.add(annotation);
                                return super.visitAnnotation(annotation, visible);
                            }
                        };
            }
            return null;
        }
    }
}
