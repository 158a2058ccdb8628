package dev.retrofuse.agent.link.key;

import dev.retrofuse.agent.jvm.ClassFiles;
import dev.retrofuse.agent.jvm.Fields;
import dev.retrofuse.agent.link.reflect.LinkException;
import dev.retrofuse.agent.link.reflect.Member;
import java.lang.ref.Reference;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What {@link KeyCopier} needs to know of a class: its fields, and whether its objects can change or be copied. */
final class ClassShape {
    private static final Pattern IMMUTABLE =
            Pattern.compile("java\\.lang\\.(String|Boolean|Character|Byte|Short|Integer|Long|Float|Double|Enum|Class)"
                    + "|java\\.math\\.Big\\w+|java\\.time\\.(chrono\\.)?[A-Z]\\w+|java\\.util\\.(UUID|Locale|Currency|Comparator|regex\\.Pattern)"
                    + "|java\\.net\\.(UR[IL]|InetAddress|InetSocketAddress)|java\\.io\\.File|java\\.nio\\.(file\\.Path|charset\\.Charset)"
                    + "|java\\.lang\\.reflect\\.(Member|Type)|java\\.lang\\.annotation\\.Annotation");

    private static final ClassValue<ClassShape> SHAPES = new ClassValue<ClassShape>() {
        @Override
        protected ClassShape computeValue(Class<?> type) {
            return new ClassShape(type);
        }
    };

    final boolean immutable;
    final boolean hasEquals;
    final boolean copyable;

    /** An array, or a part of one of the JDK's collections: it belongs to what holds it. */
    final boolean internal;

    final List<Fields.Writer> writers = new ArrayList<>();
    private final List<Fields.Reader> readers = new ArrayList<>();
    private final @Nullable String unreadable;

    private ClassShape(Class<?> type) {
        boolean jdk = ClassFiles.isJdk(type);
        // An app's class can implement Comparator or Path and still be mutable, so only its superclasses count.
        immutable = type == Object.class
                || (Comparator.class.isAssignableFrom(type) && type.isSynthetic())
                || ClassFiles.supertypes(type).stream()
                        .anyMatch(each -> IMMUTABLE.matcher(each.getName()).matches() && (jdk || !each.isInterface()));
        hasEquals = !immutable && !type.isArray() && overridesEquals(type);
        internal =
                type.isArray() || (type.getName().startsWith("java.util.") && !Modifier.isPublic(type.getModifiers()));
        boolean partOfTheJvm = Thread.class.isAssignableFrom(type)
                || ClassLoader.class.isAssignableFrom(type)
                || Reference.class.isAssignableFrom(type)
                || type.getName().equals("java.lang.Module");
        // A slash marks a lambda or other hidden class. A buffer's content may be outside the heap.
        copyable = !partOfTheJvm && type.getName().indexOf('/') < 0 && !Buffer.class.isAssignableFrom(type);
        String fault = null;
        try {
            for (Field field : immutable || partOfTheJvm ? new ArrayList<Field>() : Fields.of(type)) {
                readers.add(new Fields.Reader(field));
                writers.add(new Fields.Writer(field));
            }
        } catch (LinkageError absentType) {
            fault = "the fields of " + type.getName() + " cannot be read: " + absentType;
        }
        unreadable = fault;
    }

    static ClassShape of(Class<?> type) {
        return SHAPES.get(type);
    }

    List<Fields.Reader> readers() {
        if (unreadable != null) {
            throw new LinkException(unreadable);
        }
        return readers;
    }

    private static boolean overridesEquals(Class<?> type) {
        return Member.named(type, "equals").stream()
                .anyMatch(method -> method.owner != Object.class
                        && method.type.parameterList().equals(Arrays.asList(Object.class)));
    }
}
