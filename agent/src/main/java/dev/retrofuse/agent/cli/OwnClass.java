package dev.retrofuse.agent.cli;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.Handle;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import net.bytebuddy.utility.OpenedClassReader;
import org.jspecify.annotations.Nullable;

/** One of the app's own classes: its methods, and the clients through which each calls out. */
final class OwnClass {
    private static final Pattern SOUNDS_LIKE_A_FALLBACK =
            Pattern.compile("(?i).*(fallback|cache|default|backup|offline|stale|replica|estimate).*");

    final String name;
    final List<Method> methods = new ArrayList<>();

    OwnClass(byte[] classFile) {
        ClassReader reader = OpenedClassReader.of(classFile, true);
        name = reader.getClassName().replace('/', '.');
        ClassVisitor collector = new ClassVisitor(OpenedClassReader.ASM_API) {
            @Override
            public MethodVisitor visitMethod(
                    int access,
                    String methodName,
                    String descriptor,
                    @Nullable String signature,
                    String @Nullable [] thrown) {
                Method method = new Method(access, methodName, descriptor, thrown == null ? new String[0] : thrown);
                methods.add(method);
                return method.new Calls();
            }
        };
        reader.accept(collector, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    }

    /** Those that a rule can usefully name. */
    List<Method> methodsThatCallOut() {
        return methods.stream()
                .filter(method -> !method.calls.isEmpty() && method.isNameable())
                .collect(Collectors.toList());
    }

    /** The name of a method that could stand in for this one, and whose name suggests that it is meant to. */
    @Nullable
    String likelyFallbackOf(Method primary) {
        return methods.stream()
                .filter(other -> !other.name.equals(primary.name)
                        && other.isNameable()
                        && SOUNDS_LIKE_A_FALLBACK.matcher(other.name).matches()
                        && other.canStandInFor(primary))
                .map(other -> other.name)
                .findFirst()
                .orElse(null);
    }

    boolean isOverloaded(Method method) {
        return methods.stream().anyMatch(other -> other != method && other.name.equals(method.name));
    }

    static final class Method {
        final String name;
        final List<Type> parameters;

        /** The first call through each client, as {@code Type#method}. */
        final Map<Client, String> calls = new LinkedHashMap<>();

        private final int access;
        private final Type returned;
        private final List<String> thrown;

        Method(int access, String name, String descriptor, String[] thrown) {
            this.access = access;
            this.name = name;
            this.parameters = Arrays.asList(Type.getArgumentTypes(descriptor));
            this.returned = Type.getReturnType(descriptor);
            this.thrown = Arrays.asList(thrown);
        }

        boolean throwsIoException() {
            return thrown.contains("java/io/IOException");
        }

        private boolean isNameable() {
            return (access & Opcodes.ACC_SYNTHETIC) == 0
                    && !name.equals("main")
                    && name.chars().allMatch(c -> Character.isLetterOrDigit(c) || c == '_');
        }

        private boolean canStandInFor(Method primary) {
            int count = parameters.size();
            boolean takesCause =
                    count > 0 && parameters.get(count - 1).getClassName().matches(".*(Throwable|Exception)");
            List<Type> taken = parameters.subList(0, takesCause ? count - 1 : count);
            return returned.equals(primary.returned)
                    && (taken.isEmpty() || taken.equals(primary.parameters))
                    && primary.thrown.containsAll(thrown)
                    && (Modifier.isStatic(access) || !Modifier.isStatic(primary.access));
        }

        private final class Calls extends MethodVisitor {
            Calls() {
                super(OpenedClassReader.ASM_API);
            }

            @Override
            public void visitMethodInsn(
                    int opcode, String owner, String called, String descriptor, boolean onInterface) {
                String call = owner.replace('/', '.') + "#" + called;
                Client.ALL.stream()
                        .filter(client -> client.goesOutAt(call))
                        .forEach(client -> calls.putIfAbsent(client, call));
            }

            /** A method reference. */
            @Override
            public void visitInvokeDynamicInsn(
                    String called, String descriptor, Handle bootstrap, Object... arguments) {
                for (Object argument : arguments) {
                    if (argument instanceof Handle) {
                        Handle target = (Handle) argument;
                        visitMethodInsn(target.getTag(), target.getOwner(), target.getName(), target.getDesc(), false);
                    }
                }
            }
        }
    }
}
