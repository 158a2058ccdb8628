package dev.retrofuse.agent.guard;

import dev.retrofuse.agent.jvm.ClassFiles;
import java.io.IOException;
import java.util.Set;
import java.util.regex.Pattern;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.Handle;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/**
 * Loads a second copy of Retrofuse and its tests, in which the kernel asks {@link Simulation#step} before each call that
 * it makes and at each object that it allocates, and waits through {@link Simulation#await}.
 */
final class InstrumentingLoader extends ClassLoader {
    private static final Pattern KERNEL =
            Pattern.compile("dev\\.retrofuse\\.(internal|agent\\.(guard\\.[a-z]+|status|bridge))\\..*");

    /** The advice is woven later, so its calls fail at the start of the methods that they reach. */
    private static final Set<String> CALLED_BY_ADVICE = Set.of(
            "call.InlineFrame.trySucceed",
            "call.InlineFrame.finish",
            "dispatch.Detour.trySucceed",
            "dispatch.Detour.finish");

    private static final String SIMULATION = Type.getInternalName(Simulation.class);

    InstrumentingLoader() {
        super(InstrumentingLoader.class.getClassLoader());
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith("dev.retrofuse.")) {
            return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
            return loaded;
        }
        try {
            byte[] original = ClassFiles.read(getParent(), name);
            byte[] code = KERNEL.matcher(name).matches() ? instrument(name, original) : original;
            return defineClass(name, code, 0, code.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    private static byte[] instrument(String className, byte[] original) {
        String owner = shortName(className);
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        ClassVisitor visitor = new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String name, String type, String signature, String[] thrown) {
                MethodVisitor code = super.visitMethod(access, name, type, signature, thrown);
                return new Steps(code, owner + "." + name, CALLED_BY_ADVICE.contains(owner + "." + name));
            }
        };
        new ClassReader(original).accept(visitor, 0);
        return writer.toByteArray();
    }

    /** Such as {@code call.Attempt} or {@code java.util.List}. */
    private static String shortName(String name) {
        return name.replace('/', '.').replaceFirst("dev\\.retrofuse\\.(agent\\.)?(guard\\.)?", "");
    }

    private static final class Steps extends MethodVisitor {
        private final String method;
        private final boolean failsAtEntry;
        private int line;

        Steps(MethodVisitor code, String method, boolean failsAtEntry) {
            super(Opcodes.ASM9, code);
            this.method = method;
            this.failsAtEntry = failsAtEntry;
        }

        @Override
        public void visitCode() {
            super.visitCode();
            if (failsAtEntry) {
                step("entry", false);
            }
        }

        @Override
        public void visitLineNumber(int number, Label start) {
            super.visitLineNumber(number, start);
            line = number;
        }

        @Override
        public void visitTypeInsn(int opcode, String type) {
            super.visitTypeInsn(opcode, type);
            if (opcode == Opcodes.NEW || opcode == Opcodes.ANEWARRAY) {
                step("new " + shortName(type), true);
            }
        }

        @Override
        public void visitInvokeDynamicInsn(String name, String type, Handle bootstrap, Object... arguments) {
            if (!type.startsWith("()")) {
                step("new lambda", true);
            }
            super.visitInvokeDynamicInsn(name, type, bootstrap, arguments);
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String type, boolean isInterface) {
            // These two are the JVM's own work, and take no frame.
            if (!name.equals("getClass") && !(owner.equals("java/lang/Object") && name.equals("<init>"))) {
                step(shortName(owner) + "." + name, owner.startsWith("java/") && name.matches("(add|put|append).*"));
            }
            if (owner.equals("java/util/concurrent/CompletableFuture") && name.equals("get")) {
                if (type.startsWith("(J")) {
                    // The simulation has no use for the time limit.
                    super.visitInsn(Opcodes.POP);
                    super.visitInsn(Opcodes.POP2);
                }
                String await = "(L" + owner + ";)Ljava/lang/Object;";
                super.visitMethodInsn(Opcodes.INVOKESTATIC, SIMULATION, "await", await, false);
            } else {
                super.visitMethodInsn(opcode, owner, name, type, isInterface);
            }
        }

        private void step(String what, boolean allocates) {
            super.visitLdcInsn(method + ":" + line + " " + what);
            super.visitInsn(allocates ? Opcodes.ICONST_1 : Opcodes.ICONST_0);
            super.visitMethodInsn(Opcodes.INVOKESTATIC, SIMULATION, "step", "(Ljava/lang/String;Z)V", false);
        }
    }
}
