package dev.retrofuse.agent.jvm;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import net.bytebuddy.utility.StreamDrainer;
import org.jspecify.annotations.Nullable;

/** Looks at classes without loading any. */
public final class ClassFiles {
    private ClassFiles() {}

    /** The class file as the loader serves it; null if it has none, as for a generated class. */
    public static byte @Nullable [] read(@Nullable ClassLoader loader, String className) throws IOException {
        String path = className.replace('.', '/') + ".class";
        try (InputStream in =
                loader == null ? ClassLoader.getSystemResourceAsStream(path) : loader.getResourceAsStream(path)) {
            return in == null ? null : StreamDrainer.DEFAULT.drain(in);
        }
    }

    /** The type, its superclasses nearest first, and then all their interfaces. */
    public static Set<Class<?>> supertypes(Class<?> type) {
        List<Class<?>> found = new ArrayList<>();
        for (Class<?> each = type; each != null; each = each.getSuperclass()) {
            found.add(each);
        }
        Set<Class<?>> distinct = new LinkedHashSet<>(found);
        for (int i = 0; i < found.size(); i++) {
            for (Class<?> implemented : found.get(i).getInterfaces()) {
                if (distinct.add(implemented)) {
                    found.add(implemented);
                }
            }
        }
        return distinct;
    }

    /** Whether the name of the type, or of one of its supertypes, passes the test. */
    public static boolean isA(Class<?> type, Predicate<String> name) {
        for (Class<?> each : supertypes(type)) {
            if (name.test(each.getName())) {
                return true;
            }
        }
        return false;
    }

    /** The supertype of this name, as the type's own loader has it; null if the type is no such thing. */
    public static @Nullable Class<?> supertype(Class<?> type, String name) {
        for (Class<?> each : supertypes(type)) {
            if (each.getName().equals(name)) {
                return each;
            }
        }
        return null;
    }

    public static boolean isJdk(Class<?> type) {
        return type.getClassLoader() == null
                || type.getClassLoader() == ClassLoader.getSystemClassLoader().getParent();
    }

    /** Whether a class of this name would be the JDK's own. */
    public static boolean isJdkName(String name) {
        return name.startsWith("java.")
                || name.startsWith("javax.")
                || name.startsWith("jdk.")
                || name.startsWith("sun.")
                || name.startsWith("com.sun.")
                || name.startsWith("org.w3c.dom.")
                || name.startsWith("org.xml.sax.")
                || name.startsWith("org.ietf.jgss.");
    }
}
