package dev.retrofuse.build;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_INTERFACE;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SUPER;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** The class that the JVM would generate for one lambda. */
final class LambdaClass {
    private static final Type OBJECT = Type.getType(Object.class);
    private static final Method NO_ARGUMENTS = Method.getMethod("void <init>()");
    private static final Map<Integer, Integer> OPCODES = Map.of(
            Opcodes.H_INVOKESTATIC, Opcodes.INVOKESTATIC,
            Opcodes.H_INVOKEVIRTUAL, Opcodes.INVOKEVIRTUAL,
            Opcodes.H_INVOKEINTERFACE, Opcodes.INVOKEINTERFACE,
            Opcodes.H_INVOKESPECIAL, Opcodes.INVOKESPECIAL,
            Opcodes.H_NEWINVOKESPECIAL, Opcodes.INVOKESPECIAL);

    private final ClassNode owner;
    private final InvokeDynamicInsnNode site;
    private final Type lambda;
    private final Type[] captured;
    private final Method implemented;

    /** A static method of the owner that does the lambda's work, since that may need the owner's private members. */
    private final Method body;

    private LambdaClass(ClassNode owner, InvokeDynamicInsnNode site, int number) {
        this.owner = owner;
        this.site = site;
        this.lambda = Type.getObjectType(owner.name + "$Lambda" + number);
        this.captured = Type.getArgumentTypes(site.desc);
        this.implemented = new Method(site.name, site.bsmArgs[0].toString());
        Type[] parameters = Stream.of(captured, implemented.getArgumentTypes())
                .flatMap(Stream::of)
                .toArray(Type[]::new);
        this.body = new Method("lambda$" + number, implemented.getReturnType(), parameters);
    }

    /** Changes the class, and returns the new class files by their internal names. */
    static Map<String, byte[]> extractFrom(ClassNode owner) {
        Map<String, byte[]> lambdas = new HashMap<>();
        for (MethodNode method : new ArrayList<>(owner.methods)) {
            for (AbstractInsnNode instruction : method.instructions.toArray()) {
                if (instruction instanceof InvokeDynamicInsnNode site
                        && site.bsm.getName().equals("metafactory")) {
                    LambdaClass one = new LambdaClass(owner, site, lambdas.size());
                    String name = one.lambda.getInternalName();
                    one.addBodyToOwner();
                    lambdas.put(name, one.classFile());
                    method.instructions.set(
                            site, new MethodInsnNode(Opcodes.INVOKESTATIC, name, "of$", site.desc, false));
                }
            }
        }
        return lambdas;
    }

    private void addBodyToOwner() {
        Handle target = (Handle) site.bsmArgs[1];
        Type[] declared = ((Type) site.bsmArgs[2]).getArgumentTypes();
        Type targetsOwner = Type.getObjectType(target.getOwner());
        boolean constructs = target.getTag() == Opcodes.H_NEWINVOKESPECIAL;
        List<Type> wanted = new ArrayList<>(List.of(Type.getArgumentTypes(target.getDesc())));
        int access = ACC_STATIC | ACC_SYNTHETIC | (isInInterface() ? ACC_PUBLIC : 0);
        GeneratorAdapter code = new GeneratorAdapter(access, body, null, null, owner);
        if (constructs) {
            code.newInstance(targetsOwner);
            code.dup();
        } else if (target.getTag() != Opcodes.H_INVOKESTATIC) {
            wanted.add(0, targetsOwner);
        }
        for (int i = 0; i < wanted.size(); i++) {
            Type exact = i < captured.length ? captured[i] : declared[i - captured.length];
            code.loadArg(i);
            convert(code, body.getArgumentTypes()[i], exact);
            if (isPrimitive(exact) || isPrimitive(wanted.get(i))) {
                convert(code, exact, wanted.get(i));
            }
        }
        code.visitMethodInsn(
                OPCODES.get(target.getTag()),
                target.getOwner(),
                target.getName(),
                target.getDesc(),
                target.isInterface());
        if (!body.getReturnType().equals(Type.VOID_TYPE)) {
            convert(code, constructs ? targetsOwner : Type.getReturnType(target.getDesc()), body.getReturnType());
        }
        code.returnValue();
        code.endMethod();
    }

    private byte[] classFile() {
        ClassWriter type = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        String[] interfaces = {Type.getReturnType(site.desc).getInternalName()};
        type.visit(
                Opcodes.V1_8,
                ACC_FINAL | ACC_SUPER | ACC_SYNTHETIC,
                lambda.getInternalName(),
                null,
                OBJECT.getInternalName(),
                interfaces);
        Method constructor = new Method("<init>", Type.VOID_TYPE, captured);
        GeneratorAdapter store = new GeneratorAdapter(ACC_PRIVATE, constructor, null, null, type);
        GeneratorAdapter call = new GeneratorAdapter(ACC_PUBLIC, implemented, null, null, type);
        store.loadThis();
        store.invokeConstructor(OBJECT, NO_ARGUMENTS);
        for (int i = 0; i < captured.length; i++) {
            type.visitField(ACC_PRIVATE | ACC_FINAL, "captured" + i, captured[i].getDescriptor(), null, null);
            store.loadThis();
            store.loadArg(i);
            store.putField(lambda, "captured" + i, captured[i]);
            call.loadThis();
            call.getField(lambda, "captured" + i, captured[i]);
        }
        call.loadArgs();
        call.visitMethodInsn(Opcodes.INVOKESTATIC, owner.name, body.getName(), body.getDescriptor(), isInInterface());
        for (GeneratorAdapter code : List.of(store, call)) {
            code.returnValue();
            code.endMethod();
        }
        addFactory(type, constructor);
        return type.toByteArray();
    }

    /** A lambda that captures nothing is made once. Not in a static initialiser, which a full stack could break for good. */
    private void addFactory(ClassWriter type, Method constructor) {
        GeneratorAdapter code = new GeneratorAdapter(ACC_STATIC, new Method("of$", site.desc), null, null, type);
        if (captured.length == 0) {
            type.visitField(ACC_PRIVATE | ACC_STATIC, "only", lambda.getDescriptor(), null, null);
            Label first = new Label();
            code.getStatic(lambda, "only", lambda);
            code.dup();
            code.ifNull(first);
            code.returnValue();
            code.mark(first);
            code.visitFrame(Opcodes.F_NEW, 0, null, 1, new Object[] {lambda.getInternalName()});
        }
        code.newInstance(lambda);
        code.dup();
        code.loadArgs();
        code.invokeConstructor(lambda, constructor);
        if (captured.length == 0) {
            code.dup();
            code.putStatic(lambda, "only", lambda);
        }
        code.returnValue();
        code.endMethod();
    }

    private static void convert(GeneratorAdapter code, Type from, Type to) {
        if (isPrimitive(from) && isPrimitive(to)) {
            code.cast(from, to);
        } else if (isPrimitive(from)) {
            code.valueOf(from);
        } else if (!from.equals(to) && !to.equals(OBJECT)) {
            // For a reference type, this is a cast.
            code.unbox(to);
        }
    }

    private static boolean isPrimitive(Type type) {
        return type.getSort() < Type.ARRAY;
    }

    private boolean isInInterface() {
        return (owner.access & ACC_INTERFACE) != 0;
    }
}
