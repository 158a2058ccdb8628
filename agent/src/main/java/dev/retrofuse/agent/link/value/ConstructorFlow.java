package dev.retrofuse.agent.link.value;

import dev.retrofuse.agent.jvm.ClassFiles;
import dev.retrofuse.agent.jvm.Log;
import java.io.IOException;
import java.util.Collections;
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

    /** The fields that the {@link #computed} ones may come from: it reads them, or uses their parameters again. */
    final Set<String> inputs = new HashSet<>();

    final Set<String> assigned = new HashSet<>();

    /** The parameters that make it throw if they are null or zero. */
    final Set<Integer> required = new HashSet<>();

    /** How often it loads each parameter that it uses. */
    final Map<Integer, Integer> uses = new HashMap<>();

    /** From the debug information, if there is any. */
    final Map<Integer, String> names = new HashMap<>();

    /** Whether it may set more fields than are {@link #assigned}: it hands {@code this} on, or could not be read. */
    boolean incomplete;

    boolean unreadable;

    /** Whether it asks one of the object's methods for a result, which may come from any field. */
    boolean readsAnyField;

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
        flow.copied.forEach((field, parameter) -> {
            if (flow.uses.getOrDefault(parameter, 0) > 1) {
                flow.inputs.add(field);
            }
        });
        return flow;
    }

    /** Takes over what a constructor that this one calls does, whatever its arguments are. */
    void include(ConstructorFlow called) {
        incomplete |= called.incomplete;
        readsAnyField |= called.readsAnyField;
        assigned.addAll(called.assigned);
        computed.addAll(called.computed);
        inputs.addAll(called.inputs);
    }

    /** The fields that it may work out from this one. */
    Set<String> derivedFrom(String field) {
        return readsAnyField || inputs.contains(field) ? computed : Collections.emptySet();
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
