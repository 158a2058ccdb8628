package dev.retrofuse.agent.weave;

import dev.retrofuse.agent.config.MethodPattern;
import dev.retrofuse.agent.status.WovenMethod;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import net.bytebuddy.utility.OpenedClassReader;
import org.jspecify.annotations.Nullable;

/** What matching needs of a class file: its name, its direct supertypes and its methods. */
final class Outline {
    final String name;
    final boolean isInterface;
    final boolean isFinal;

    /** The superclass first. */
    final List<String> supertypes = new ArrayList<>();

    /** Without constructors, and without what a compiler or a coverage agent has added. */
    final List<Method> methods = new ArrayList<>();

    /** From the signature of each bridge method to that of the method that it calls. */
    final Map<String, String> bridges = new HashMap<>();

    Outline(byte[] classFile) {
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
        reader.accept(new Collector(), ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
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
    private static String signature(String name, String descriptor) {
        return name + descriptor.substring(0, descriptor.indexOf(')') + 1);
    }

    static final class Method {
        final String name;
        final String descriptor;
        final String signature;
        final int access;

        Method(String name, String descriptor, int access) {
            this.name = name;
            this.descriptor = descriptor;
            this.signature = signature(name, descriptor);
            this.access = access & 0xFFFF;
        }

        boolean isInheritable() {
            return (access & (Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC)) == 0;
        }

        boolean matches(MethodPattern pattern) {
            if (!pattern.name.matches(name) || (!pattern.name.isExact() && !Modifier.isPublic(access))) {
                return false;
            }
            List<String> parameters = new ArrayList<>();
            for (Type parameter : pattern.hasParameters() ? Type.getArgumentTypes(descriptor) : new Type[0]) {
                parameters.add(parameter.getClassName());
            }
            return pattern.matchesParameters(parameters);
        }

        @Override
        public String toString() {
            return WovenMethod.signature(name, descriptor);
        }
    }

    private final class Collector extends ClassVisitor {
        Collector() {
            super(OpenedClassReader.ASM_API);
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
                methods.add(new Method(method, descriptor, access));
            }
            return null;
        }
    }
}
