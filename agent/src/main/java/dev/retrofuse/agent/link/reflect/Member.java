package dev.retrofuse.agent.link.reflect;

import dev.retrofuse.agent.guard.call.Invoker;
import dev.retrofuse.agent.jvm.ClassFiles;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.agent.status.WovenMethod;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodType;
import java.lang.reflect.MalformedParameterizedTypeException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.utility.OpenedClassReader;
import org.jspecify.annotations.Nullable;

/** A method of the app. Unlike reflection's, it can be found in a class whose other methods name absent types. */
public final class Member {
    private static final int BRIDGE_OR_SYNTHETIC = 0x1040;

    public final Class<?> owner;
    public final String name;
    public final MethodType type;
    public final int modifiers;
    public final List<Class<?>> exceptions = new ArrayList<>();
    public Type genericReturn;

    private Member(Class<?> owner, String name, MethodType type, int modifiers) {
        this.owner = owner;
        this.name = name;
        this.type = type;
        this.modifiers = modifiers;
        this.genericReturn = type.returnType();
    }

    public static Member of(WovenMethod woven) throws ReflectiveOperationException {
        for (Member member : declaredIn(woven.declaringClass(), woven.name)) {
            if (member.type.toMethodDescriptorString().equals(woven.descriptor)) {
                member.inheritExceptionsIfKotlin();
                return member;
            }
        }
        throw new NoSuchMethodException(woven.toString());
    }

    /** The type's methods of this name, of any visibility, its own before the inherited ones that they do not override. */
    public static List<Member> named(Class<?> type, String name) {
        Map<List<Class<?>>, Member> byParameters = new LinkedHashMap<>();
        for (Class<?> supertype : ClassFiles.supertypes(type)) {
            for (Member member : declaredIn(supertype, name)) {
                byParameters.putIfAbsent(member.type.parameterList(), member);
            }
        }
        return new ArrayList<>(byParameters.values());
    }

    /**
     * Like {@link #named(Class, String)}, as code in the caller sees them: its private methods win over a subclass's.
     */
    public static List<Member> named(Class<?> type, String name, Class<?> caller) {
        List<Member> members = named(type, name);
        if (members.isEmpty()) {
            return withKotlinSuffix(type, name);
        }
        if (caller.isAssignableFrom(type)) {
            for (Member own : declaredIn(caller, name)) {
                if (Modifier.isPrivate(own.modifiers)) {
                    members.replaceAll(
                            member -> member.type.parameterList().equals(own.type.parameterList()) ? own : member);
                }
            }
        }
        return members;
    }

    /** Kotlin adds a hash to a function that takes a value class, and its module's name to an internal one. */
    private static List<Member> withKotlinSuffix(Class<?> type, String name) {
        List<Member> members = new ArrayList<>();
        for (String jvmName : allNames(type)) {
            if (jvmName.matches(Pattern.quote(name) + "(-[\\w-]+)?(\\$\\w+)?")) {
                members.addAll(named(type, jvmName));
            }
        }
        members.removeIf(member -> (member.modifiers & BRIDGE_OR_SYNTHETIC) != 0);
        return members;
    }

    /** The names of the type's methods, inherited ones too. A class whose methods name an absent type is skipped. */
    public static Set<String> allNames(Class<?> type) {
        Set<String> names = new TreeSet<>();
        for (Class<?> supertype : ClassFiles.supertypes(type)) {
            try {
                Arrays.stream(supertype.getDeclaredMethods()).forEach(method -> names.add(method.getName()));
            } catch (LinkageError absentType) {
                Log.debug("cannot list the methods of " + supertype.getName() + ": " + absentType);
            }
        }
        return names;
    }

    public static List<Member> declaredIn(Class<?> owner, String name) {
        List<Member> members = new ArrayList<>();
        try {
            for (Method method : owner.getDeclaredMethods()) {
                if (method.getName().equals(name) && !method.isBridge()) {
                    MethodType type = MethodType.methodType(method.getReturnType(), method.getParameterTypes());
                    Member member = new Member(owner, name, type, method.getModifiers());
                    member.exceptions.addAll(Arrays.asList(method.getExceptionTypes()));
                    member.genericReturn = genericReturnOf(method);
                    members.add(member);
                }
            }
            // Reflection's order differs from one run to the next.
            members.sort(Comparator.comparing(member -> member.type.toMethodDescriptorString()));
            return members;
        } catch (LinkageError absentType) {
            return fromClassFile(owner, name);
        }
    }

    private static Type genericReturnOf(Method method) {
        try {
            return method.getGenericReturnType();
        } catch (TypeNotPresentException | MalformedParameterizedTypeException unreadable) {
            return method.getReturnType();
        }
    }

    private static List<Member> fromClassFile(Class<?> owner, String wanted) {
        List<Member> members = new ArrayList<>();
        ClassVisitor collector = new ClassVisitor(OpenedClassReader.ASM_API) {
            @Override
            public @Nullable MethodVisitor visitMethod(
                    int access,
                    String name,
                    String descriptor,
                    @Nullable String signature,
                    String @Nullable [] thrown) {
                if (name.equals(wanted) && (access & BRIDGE_OR_SYNTHETIC) == 0) {
                    try {
                        members.add(resolve(owner, name, descriptor, access, thrown == null ? new String[0] : thrown));
                    } catch (TypeNotPresentException | ClassNotFoundException absent) {
                        Log.debug(owner.getName() + "#" + name + " names a type that is absent: " + absent);
                    }
                }
                return null;
            }
        };
        try {
            byte[] bytes = ClassFiles.read(owner.getClassLoader(), owner.getName());
            if (bytes != null) {
                OpenedClassReader.of(bytes, true).accept(collector, 0);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return members;
    }

    private static Member resolve(Class<?> owner, String name, String descriptor, int access, String[] thrown)
            throws ClassNotFoundException {
        ClassLoader loader = owner.getClassLoader();
        Member member = new Member(owner, name, MethodType.fromMethodDescriptorString(descriptor, loader), access);
        for (String exception : thrown) {
            member.exceptions.add(Class.forName(exception.replace('/', '.'), false, loader));
        }
        return member;
    }

    /** A Kotlin override declares no exceptions, yet throws those of the method that it overrides, which callers catch. */
    private void inheritExceptionsIfKotlin() {
        List<Class<?>> inherited = new ArrayList<>();
        for (Class<?> supertype :
                exceptions.isEmpty() ? ClassFiles.supertypes(owner) : Collections.<Class<?>>emptyList()) {
            for (Member overridden : declaredIn(supertype, name)) {
                if (overridden.type.parameterList().equals(type.parameterList())) {
                    inherited.addAll(overridden.exceptions);
                }
            }
        }
        // Asked last, since reading a class's annotations loads their types.
        if (!inherited.isEmpty()
                && Arrays.stream(owner.getDeclaredAnnotations())
                        .anyMatch(annotation ->
                                annotation.annotationType().getName().equals("kotlin.Metadata"))) {
            exceptions.addAll(inherited);
        }
    }

    public boolean isStatic() {
        return Modifier.isStatic(modifiers);
    }

    /** Calls it as Java would, and converts its result to the given type. */
    public Invoker invoker(Class<?> returning) {
        return new HandleInvoker(this, Modifier.isPrivate(modifiers), returning);
    }

    /** Calls this very method and no override of it, or a retried {@code super.m()} would run the override. */
    public Invoker body() {
        return new HandleInvoker(this, true, type.returnType());
    }

    @Override
    public String toString() {
        String parameters = type.parameterList().stream().map(Member::shortName).collect(Collectors.joining(", "));
        return (isStatic() ? "static " : "") + shortName(type.returnType()) + " " + name + "(" + parameters + ")";
    }

    /** {@code getSimpleName} loads the enclosing class, which may be absent. */
    static String shortName(Class<?> type) {
        return type.getTypeName().substring(type.getTypeName().lastIndexOf('.') + 1);
    }
}
