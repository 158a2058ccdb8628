package dev.retrofuse.agent.weave;

import dev.retrofuse.agent.bridge.Bridge;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import net.bytebuddy.utility.OpenedClassReader;
import org.jspecify.annotations.Nullable;

/**
 * Makes {@code ManagementFactory.getPlatformMBeanServer} hand its result to the bridge. The agent must never ask for
 * that server first: creating it fixes the JVM's {@code LogManager} and {@code MBeanServerBuilder}, which some app
 * servers choose late. This way the MBeans are there by the time anybody else has the server.
 */
final class PlatformServerHook extends ClassVisitor {
    static final String CLASS_NAME = "java.lang.management.ManagementFactory";

    private PlatformServerHook(ClassWriter writer) {
        super(OpenedClassReader.ASM_API, writer);
    }

    static byte[] weave(byte[] classFile) {
        ClassReader reader = OpenedClassReader.of(classFile, true);
        ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
        reader.accept(new PlatformServerHook(writer), 0);
        return writer.toByteArray();
    }

    @Override
    public MethodVisitor visitMethod(
            int access, String name, String descriptor, @Nullable String signature, String @Nullable [] exceptions) {
        MethodVisitor written = super.visitMethod(access, name, descriptor, signature, exceptions);
        return name.equals("getPlatformMBeanServer") ? new BeforeReturn(written) : written;
    }

    private static final class BeforeReturn extends MethodVisitor {
        BeforeReturn(MethodVisitor written) {
            super(OpenedClassReader.ASM_API, written);
        }

        @Override
        public void visitInsn(int opcode) {
            if (opcode == Opcodes.ARETURN) {
                super.visitInsn(Opcodes.DUP);
                super.visitMethodInsn(
                        Opcodes.INVOKESTATIC,
                        Type.getInternalName(Bridge.class),
                        "platformServerReady",
                        "(Ljava/lang/Object;)V",
                        false);
            }
            super.visitInsn(opcode);
        }
    }
}
