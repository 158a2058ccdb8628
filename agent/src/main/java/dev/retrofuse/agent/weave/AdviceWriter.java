package dev.retrofuse.agent.weave;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import net.bytebuddy.ClassFileVersion;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.description.type.TypeList;
import net.bytebuddy.dynamic.scaffold.TypeInitializer;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.implementation.auxiliary.AuxiliaryType;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import net.bytebuddy.pool.TypePool;
import net.bytebuddy.utility.OpenedClassReader;
import org.jspecify.annotations.Nullable;

/**
 * Copies advice into methods. It describes each method to Byte Buddy from its descriptor alone, so weaving
 * reads no other class file, and types that are absent do not matter.
 */
final class AdviceWriter extends ClassVisitor {
    /** Gives the advice the number that its method was listed with. */
    static final Advice.OffsetMapping METHODS_NUMBER = (type, method, assigner, arguments, sort) ->
            Advice.OffsetMapping.Target.ForStackManipulation.of(((Described) method).number);

    private static final Advice GUARD = Advice.withCustomMapping()
            .bind(GuardAdvice.SiteId.class, METHODS_NUMBER)
            .to(GuardAdvice.class);

    private final Advice advice;
    private final Map<String, Integer> numbers;
    private final TypeDescription type;
    private final Implementation.Context context;

    private AdviceWriter(ClassReader reader, ClassWriter writer, Advice advice, Map<String, Integer> numbers) {
        super(OpenedClassReader.ASM_API, writer);
        this.advice = advice;
        this.numbers = numbers;
        this.type = describe(Type.getObjectType(reader.getClassName()));
        ClassFileVersion version = ClassFileVersion.ofMinorMajor(reader.readUnsignedShort(6));
        this.context = Implementation.Context.Disabled.Factory.INSTANCE.make(
                type,
                new AuxiliaryType.NamingStrategy.Suffixing("unused"),
                TypeInitializer.None.INSTANCE,
                version,
                version,
                version.isAtLeast(ClassFileVersion.JAVA_V6)
                        ? Implementation.Context.FrameGeneration.GENERATE
                        : Implementation.Context.FrameGeneration.DISABLED);
    }

    /** @param sites the site id of each method that gets {@link GuardAdvice}, by its name and descriptor */
    static byte[] weave(byte[] classFile, Map<String, Integer> sites) {
        return weave(classFile, GUARD, sites);
    }

    /** @param numbers the methods to weave, by name and descriptor, each with its {@link #METHODS_NUMBER} */
    static byte[] weave(byte[] classFile, Advice advice, Map<String, Integer> numbers) {
        ClassReader reader = OpenedClassReader.of(classFile, true);
        ClassWriter writer = new ClassWriter(reader, 0);
        reader.accept(new AdviceWriter(reader, writer, advice, numbers), ClassReader.EXPAND_FRAMES);
        return writer.toByteArray();
    }

    @Override
    public MethodVisitor visitMethod(
            int access, String name, String descriptor, @Nullable String signature, String @Nullable [] exceptions) {
        MethodVisitor written = super.visitMethod(access, name, descriptor, signature, exceptions);
        Integer number = numbers.get(name + descriptor);
        if (number == null) {
            return written;
        }
        Described method = new Described(type, access, name, descriptor, number);
        return advice.wrap(type, method, written, context, TypePool.Empty.INSTANCE, 0, ClassReader.EXPAND_FRAMES);
    }

    private static TypeDescription describe(Type type) {
        if (type.getSort() == Type.ARRAY) {
            return TypeDescription.ArrayProjection.of(describe(type.getElementType()), type.getDimensions());
        }
        Class<?>[] primitives = {
            void.class,
            boolean.class,
            char.class,
            byte.class,
            short.class,
            int.class,
            float.class,
            long.class,
            double.class
        };
        return type.getSort() < primitives.length
                ? TypeDescription.ForLoadedType.of(primitives[type.getSort()])
                : new TypeDescription.Latent(
                        type.getClassName(),
                        Opcodes.ACC_PUBLIC,
                        TypeDescription.Generic.OfNonGenericType.ForLoadedType.of(Object.class));
    }

    private static final class Described extends MethodDescription.Latent {
        final int number;

        Described(TypeDescription owner, int access, String name, String descriptor, int number) {
            super(
                    owner,
                    new MethodDescription.Token(
                            name,
                            access & 0xFFFF,
                            describe(Type.getReturnType(descriptor)).asGenericType(),
                            parameters(descriptor)));
            this.number = number;
        }

        private static TypeList.Generic parameters(String descriptor) {
            List<TypeDescription> types = new ArrayList<>();
            for (Type parameter : Type.getArgumentTypes(descriptor)) {
                types.add(describe(parameter));
            }
            return new TypeList.Generic.Explicit(types);
        }
    }
}
