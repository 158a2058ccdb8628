package dev.retrofuse.agent.link.value;

import dev.retrofuse.agent.jvm.ClassFiles;
import dev.retrofuse.agent.jvm.Log;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.FieldVisitor;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.utility.OpenedClassReader;
import org.jspecify.annotations.Nullable;

/**
 * What a constructor does with its parameters, read from its bytecode and that of the constructors it calls. Most
 * classes are compiled without their parameters' names, but the field that a parameter goes to names it as well.
 */
final class ConstructorFlow {
    /** The parameter that each field gets unchanged, or as a defensive copy. */
    final Map<String, Integer> copied = new HashMap<>();

    /** The fields that are worked out from parameters or from other fields. */
    final Set<String> computed = new HashSet<>();

    final Set<String> assigned = new HashSet<>();

    /** The parameters that make it throw if they are null or zero. */
    final Set<Integer> required = new HashSet<>();

    final Set<Integer> used = new HashSet<>();

    /** From the debug information, if there is any. */
    final Map<Integer, String> names = new HashMap<>();

    /** Whether it may set more fields than are {@link #assigned}: it hands {@code this} on, or could not be read. */
    boolean incomplete;

    boolean unreadable;

    private ConstructorFlow() {}

    static ConstructorFlow of(Class<?> owner, String descriptor) {
        ConstructorFlow flow = new ConstructorFlow();
        boolean read = owner == Object.class
                || visit(owner, new ClassVisitor(OpenedClassReader.ASM_API) {
                    @Override
                    public @Nullable MethodVisitor visitMethod(
                            int access,
                            String name,
                            String type,
                            @Nullable String signature,
                            String @Nullable [] thrown) {
                        return name.equals("<init>") && type.equals(descriptor)
                                ? new FlowTracer(owner, descriptor, flow)
                                : null;
                    }
                });
        flow.unreadable = !read;
        flow.incomplete |= !read;
        return flow;
    }

    /** The compiler writes such a field's value into the code that reads it, so setting the field changes nothing. */
    static boolean isInlined(Class<?> owner, String field) {
        Set<String> constants = new HashSet<>();
        visit(owner, new ClassVisitor(OpenedClassReader.ASM_API) {
            @Override
            public @Nullable FieldVisitor visitField(
                    int access, String name, String type, @Nullable String signature, @Nullable Object value) {
                if (value != null) {
                    constants.add(name);
                }
                return null;
            }
        });
        return constants.contains(field);
    }

    private static boolean visit(Class<?> owner, ClassVisitor visitor) {
        try {
            byte[] bytes = ClassFiles.read(owner.getClassLoader(), owner.getName());
            if (bytes != null) {
                OpenedClassReader.of(bytes, true).accept(visitor, 0);
            }
            return bytes != null;
        } catch (IOException | RuntimeException e) {
            Log.debug("the code of " + owner.getName() + " cannot be followed: " + e);
            return false;
        }
    }
}
