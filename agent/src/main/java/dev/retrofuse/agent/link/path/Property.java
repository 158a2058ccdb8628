package dev.retrofuse.agent.link.path;

import dev.retrofuse.agent.config.error.Spelling;
import dev.retrofuse.agent.jvm.ClassFiles;
import dev.retrofuse.agent.jvm.Internals;
import dev.retrofuse.agent.link.library.SpringBeans;
import dev.retrofuse.agent.link.reflect.LinkException;
import dev.retrofuse.agent.link.reflect.Member;
import dev.retrofuse.agent.proxy.SpringProxies;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One step of a path. For each class it is a getter, a method without arguments or a field; for a map, first a key. */
public final class Property {
    private static final MethodType SHAPE = MethodType.methodType(Object.class, Object.class);
    private static final Map<String, Property> BY_NAME = new ConcurrentHashMap<>();

    final String name;
    private final @Nullable BuiltInStep builtIn;

    /** Each handle refers only to the class that it is stored on, so none keeps another class loader alive. */
    private final ClassValue<Optional<MethodHandle>> readers = new ClassValue<Optional<MethodHandle>>() {
        @Override
        protected Optional<MethodHandle> computeValue(Class<?> type) {
            try {
                MethodHandle reader = reader(type);
                return reader == null
                        ? Optional.empty()
                        : Optional.of(StatusCodes.boxedBy(reader).asType(SHAPE));
            } catch (ReflectiveOperationException e) {
                throw new LinkException(name + " of " + type.getName() + " cannot be read: " + e.getMessage());
            }
        }
    };

    private Property(String name) {
        this.name = name;
        this.builtIn = BuiltInStep.named(name);
    }

    public static Property named(String name) {
        return BY_NAME.computeIfAbsent(name, Property::new);
    }

    /** @throws LinkException if the object has no such property; anything else is what the app's getter threw */
    public @Nullable Object read(Object owner) throws Throwable {
        if (builtIn != null && builtIn.reads(owner.getClass())) {
            return builtIn.read(owner);
        }
        boolean isMap = owner instanceof Map;
        if (isMap && hasKey((Map<?, ?>) owner)) {
            return ((Map<?, ?>) owner).get(name);
        }
        MethodHandle reader = readers.get(owner.getClass()).orElse(null);
        if (reader != null) {
            return (Object) reader.invokeExact(owner);
        }
        Object bean = SpringProxies.unwrap(owner);
        if (bean != owner) {
            return read(bean);
        }
        if (isMap) {
            return null;
        }
        throw missingIn(owner.getClass());
    }

    /** What {@link #read} does for every object of this very class, from an object to an object; null if that varies. */
    @Nullable
    MethodHandle handleFor(Class<?> type) {
        if (builtIn != null && builtIn.reads(type)) {
            return builtIn.handle();
        }
        return Map.class.isAssignableFrom(type) ? null : readers.get(type).orElse(null);
    }

    /**
     * Whether {@link #read} would find the property. This is far cheaper than the exception that it throws otherwise.
     */
    public boolean isIn(Object owner) {
        if (owner instanceof Map
                || isBuiltInFor(owner.getClass())
                || readers.get(owner.getClass()).isPresent()) {
            return true;
        }
        Object bean = SpringProxies.unwrap(owner);
        return bean != owner && isIn(bean);
    }

    /** The declared type of this property; null if the type has none. */
    public @Nullable Class<?> typeIn(Class<?> owner) {
        if (isBuiltInFor(owner)) {
            return String.class;
        }
        if (owner.isArray()) {
            return name.equals("length") ? int.class : null;
        }
        Member getter = getter(owner);
        Field field = getter == null ? field(owner) : null;
        if (getter != null) {
            return getter.type.returnType();
        }
        return field != null ? field.getType() : joinsHostAndPort(owner) ? String.class : null;
    }

    LinkException missingIn(Class<?> owner) {
        return new LinkException(owner.getName() + " has no getter, method or field \"" + name + "\""
                + Spelling.suggestion(name, namesIn(owner)));
    }

    static Set<String> namesIn(Class<?> owner) {
        Set<String> names = new TreeSet<>();
        for (String method : Member.allNames(owner)) {
            String bare = method.replaceFirst("^(get|is)(?=\\p{Lu})", "");
            names.add(Character.toLowerCase(bare.charAt(0)) + bare.substring(1));
        }
        ClassFiles.supertypes(owner).forEach(type -> fieldsOf(type).forEach(field -> names.add(field.getName())));
        return names;
    }

    private boolean isBuiltInFor(Class<?> owner) {
        return builtIn != null && builtIn.reads(owner);
    }

    /** Asked last, since a type's own {@code getHostAndPort} knows better. */
    private boolean joinsHostAndPort(Class<?> owner) {
        return name.equals(HostAndPort.STEP) && HostAndPort.areApartIn(owner);
    }

    private boolean hasKey(Map<?, ?> map) {
        try {
            return map.containsKey(name);
        } catch (ClassCastException keysAreNotText) {
            return false;
        }
    }

    private @Nullable MethodHandle reader(Class<?> type) throws ReflectiveOperationException {
        MethodHandles.Lookup lookup = Internals.lookup();

        if (type.isArray() && name.equals("length")) {
            return lookup.findStatic(Array.class, "getLength", MethodType.methodType(int.class, Object.class));
        }
        // A proxy's own fields are empty, and a map's private fields must not be mistaken for its keys.
        boolean publicOnly = Map.class.isAssignableFrom(type) || SpringProxies.isProxy(type);
        Member getter = getter(type);
        if (getter != null
                && (!publicOnly
                        || SpringBeans.isProxied(getter)
                        || (Map.class.isAssignableFrom(type) && Modifier.isPublic(getter.modifiers)))) {
            return Modifier.isPrivate(getter.modifiers)
                    ? lookup.findSpecial(getter.owner, getter.name, getter.type, getter.owner)
                    : lookup.findVirtual(getter.owner, getter.name, getter.type);
        }
        Field field = publicOnly ? null : field(type);
        if (field == null) {
            return joinsHostAndPort(type) ? MethodHandles.lookup().findStatic(HostAndPort.class, "join", SHAPE) : null;
        }
        MethodHandle read = lookup.unreflectGetter(field);
        return Modifier.isStatic(field.getModifiers()) ? MethodHandles.dropArguments(read, 0, Object.class) : read;
    }

    private @Nullable Member getter(Class<?> type) {
        String capitalised = Character.toUpperCase(name.charAt(0)) + name.substring(1);
        for (String method : Arrays.asList("get" + capitalised, "is" + capitalised, name)) {
            List<Member> members = Member.named(type, method);
            members.addAll(type.isInterface() ? Member.named(Object.class, method) : Collections.emptyList());
            for (Member member : members) {
                if (member.type.parameterCount() == 0 && member.type.returnType() != void.class && !member.isStatic()) {
                    return member;
                }
            }
        }
        return null;
    }

    private @Nullable Field field(Class<?> type) {
        return ClassFiles.supertypes(type).stream()
                .flatMap(supertype -> fieldsOf(supertype).stream())
                .filter(field -> field.getName().equals(name))
                .findFirst()
                .orElse(null);
    }

    private static List<Field> fieldsOf(Class<?> type) {
        try {
            return Arrays.asList(type.getDeclaredFields());
        } catch (LinkageError absentType) {
            return Collections.emptyList();
        }
    }
}
