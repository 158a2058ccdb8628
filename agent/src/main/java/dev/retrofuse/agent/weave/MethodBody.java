package dev.retrofuse.agent.weave;

import java.util.ArrayList;
import java.util.List;
import net.bytebuddy.jar.asm.AnnotationVisitor;
import net.bytebuddy.jar.asm.Handle;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Type;
import net.bytebuddy.utility.OpenedClassReader;
import org.jspecify.annotations.Nullable;

/** A method's annotations and calls, by which one that a compiler made is told from one that a person wrote. */
final class MethodBody extends MethodVisitor {
    final Outline.Method method;

    /** Each as {@code com.acme.Client#fetch}. */
    final List<String> calls = new ArrayList<>();

    private final List<String> annotations = new ArrayList<>(0);

    MethodBody(Outline.Method method) {
        super(OpenedClassReader.ASM_API);
        this.method = method;
    }

    boolean isAnnotated(String type) {
        return annotations.contains(type);
    }

    boolean calls(@Nullable String className, String methodName) {
        return className != null && calls.contains(className + "#" + methodName);
    }

    int parameterCount() {
        return Type.getArgumentCount(method.descriptor);
    }

    boolean hasLongerOverloadIn(List<MethodBody> siblings) {
        for (MethodBody other : siblings) {
            if (other.method.name.equals(method.name) && other.parameterCount() > parameterCount()) {
                return true;
            }
        }
        return false;
    }

    @Override
    public @Nullable AnnotationVisitor visitAnnotation(String descriptor, boolean visible) {
        annotations.add(Type.getType(descriptor).getClassName());
        return null;
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean onInterface) {
        calls.add(owner.replace('/', '.') + "#" + name);
    }

    @Override
    public void visitInvokeDynamicInsn(String name, String descriptor, Handle bootstrap, Object... arguments) {
        calls.add(bootstrap.getOwner().replace('/', '.') + "#" + name);
    }
}
