package dev.retrofuse.agent.weave;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import net.bytebuddy.jar.asm.AnnotationVisitor;
import net.bytebuddy.jar.asm.Attribute;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.FieldVisitor;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.utility.OpenedClassReader;
import org.jspecify.annotations.Nullable;

/**
 * Tells which compiler made a class, and has its outline marked with what the source said. A compiler's marks come
 * before the methods in a class file, so the code of a Java class is never read, and its outline is left as it is.
 */
final class SourceLanguage extends ClassVisitor {
    private final Outline outline;
    private final List<MethodBody> bodies = new ArrayList<>(0);
    private final Set<String> scalaFields = new HashSet<>(0);
    private @Nullable KotlinMetadata kotlin;
    private boolean scala;
    private boolean groovy;

    SourceLanguage(Outline outline) {
        super(OpenedClassReader.ASM_API);
        this.outline = outline;
        this.groovy = outline.name.startsWith("groovy.lang.GroovyObject");
    }

    @Override
    public @Nullable AnnotationVisitor visitAnnotation(String descriptor, boolean visible) {
        groovy |= descriptor.equals("Lgroovy/transform/Trait;");
        if (descriptor.equals("Lkotlin/Metadata;")) {
            kotlin = new KotlinMetadata();
            return kotlin;
        }
        return null;
    }

    @Override
    public void visitAttribute(Attribute attribute) {
        scala |= attribute.type.startsWith("Scala") || attribute.type.equals("TASTY");
    }

    @Override
    public @Nullable FieldVisitor visitField(
            int access, String name, String descriptor, @Nullable String generic, @Nullable Object value) {
        groovy |= name.equals("$staticClassInfo") || name.equals("__$stMC");
        if (scala) {
            scalaFields.add(name);
        }
        return null;
    }

    @Nullable
    MethodVisitor visitBody(Outline.Method method) {
        if (kotlin == null && !scala && !groovy) {
            return null;
        }
        MethodBody body = new MethodBody(method);
        bodies.add(body);
        return body;
    }

    @Override
    public void visitEnd() {
        if (kotlin != null) {
            KotlinClass.mark(outline, bodies, kotlin);
        } else if (scala) {
            ScalaClass.mark(outline, bodies, scalaFields);
        } else if (groovy) {
            GroovyClass.mark(outline, bodies);
        }
    }

    /** The names that Kotlin and Scala have for a method's parameter types: {@code Int}, {@code Any}. */
    static List<String> sourceTypes(Outline.Method method) {
        List<String> types = new ArrayList<>();
        for (String type : Outline.parameterTypes(method.descriptor)) {
            boolean primitive = type.indexOf('.') < 0;
            types.add(
                    primitive
                            ? Character.toUpperCase(type.charAt(0)) + type.substring(1)
                            : type.equals("java.lang.Object") ? "Any" : type);
        }
        return types;
    }
}
