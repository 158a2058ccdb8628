package dev.retrofuse.agent.link.value;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JavaType;
import dev.retrofuse.agent.jvm.Internals;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/**
 * Makes one of the app's objects. It uses a constructor or builder, unless the config gives every field that those
 * would set.
 */
final class ObjectBinder {
    /** What a constructor may take a single value as, best first. Text is first tried as text. */
    private static final List<Class<?>> SCALARS = Arrays.asList(
            boolean.class,
            Boolean.class,
            int.class,
            Integer.class,
            long.class,
            Long.class,
            BigInteger.class,
            BigDecimal.class,
            double.class,
            Double.class,
            String.class,
            CharSequence.class);

    /** The ways to make an object, best first. */
    private enum Way {
        /** A constructor without arguments, and then setters or fields. */
        BEAN,
        /** A constructor whose every parameter is written. */
        CONSTRUCTOR,
        BUILDER,
        /** A bean whose constructor is meant for a framework: it is less visible than another, or leaves final or stale fields. */
        HIDDEN_BEAN,
        /** No constructor, which is safe only if every field that any of them sets is written. */
        FIELDS,
        /** A constructor that gets null or zero for some parameters, or that converts what it is given. */
        INEXACT_CONSTRUCTOR,
        CONSTRUCTOR_AND_FINAL_FIELDS
    }

    private final ValueBinder binder;
    private final JavaType type;
    private final Class<?> raw;
    private final List<Constructor<?>> constructors;

    ObjectBinder(ValueBinder binder, JavaType type) {
        this.binder = binder;
        this.type = type;
        this.raw = type.getRawClass();
        boolean inner = raw.isMemberClass() && !Modifier.isStatic(raw.getModifiers());
        constructors = Arrays.stream(raw.getDeclaredConstructors())
                .filter(each -> !each.isSynthetic() && !inner && !raw.isEnum() && type.isConcrete())
                .sorted(Comparator.comparing(Constructor::toString))
                .collect(Collectors.toList());
    }

    /** Calls a constructor, a static method, or a method of the first argument, whatever its visibility. */
    static @Nullable Object call(Executable member, @Nullable Object... arguments) throws Throwable {
        MethodHandle handle = member instanceof Method
                ? Internals.lookup().unreflect((Method) member)
                : Internals.lookup().unreflectConstructor((Constructor<?>) member);
        return handle.asFixedArity().invokeWithArguments(arguments);
    }

    /** By a constructor, {@code valueOf} or {@code fromString} that takes just that. */
    Recipe fromScalar(Written written) {
        Stream<Method> factories = Arrays.stream(raw.getDeclaredMethods())
                .filter(method -> Modifier.isStatic(method.getModifiers())
                        && method.getName().matches("valueOf|fromString")
                        && raw.isAssignableFrom(method.getReturnType()))
                .sorted(Comparator.comparing(Method::toString));
        List<Executable> makers = Stream.<Executable>concat(constructors.stream(), factories)
                .filter(maker -> maker.getParameterCount() == 1 && SCALARS.contains(maker.getParameterTypes()[0]))
                .sorted(Comparator.comparingInt(maker -> {
                    Class<?> taken = maker.getParameterTypes()[0];
                    return written.isText() && taken.isInstance("") ? -1 : SCALARS.indexOf(taken);
                }))
                .collect(Collectors.toList());
        return firstThatFits(
                makers.stream().map(maker -> () -> {
                    Recipe argument = JdkValues.recipe(written, maker.getParameterTypes()[0]);
                    return () -> requireNonNull(call(maker, argument.make()), maker + " gave null");
                }),
                "no constructor or valueOf of " + raw.getName() + " takes just " + written);
    }

    Recipe fromProperties(Map<String, Written> properties) {
        Setters setters = new Setters(binder, type);
        List<Option> options = new ArrayList<>();
        Set<String> initialised = new HashSet<>();
        Map<Constructor<?>, ConstructorFlow> flows = new HashMap<>();
        for (Constructor<?> constructor : raw.getDeclaredConstructors()) {
            ConstructorFlow flow = ConstructorFlow.of(raw, Type.getConstructorDescriptor(constructor));
            flows.put(constructor, flow);
            initialised.addAll(flow.incomplete ? setters.fields.keySet() : flow.assigned);
        }
        for (Constructor<?> constructor : constructors) {
            ConstructorBinder call = new ConstructorBinder(binder, type, constructor, flows, setters, properties);
            options.add(
                    new Option(wayOf(constructor, call), call::recipe, call.gaps(), constructor.getParameterCount()));
        }
        BuilderBinder builder = BuilderBinder.find(binder, type);
        if (builder != null) {
            options.add(new Option(Way.BUILDER, () -> builder.recipe(properties, setters.fields)));
        }
        if (type.isConcrete() && !type.isRecordType() && properties.keySet().containsAll(initialised)) {
            options.add(new Option(Way.FIELDS, () -> setters.fill(() -> Internals.allocate(raw), properties)));
        }
        options.sort(Comparator.comparing((Option option) -> option.way)
                .thenComparingInt(option -> option.gaps)
                .thenComparingInt(option -> -option.parameters));
        return firstThatFits(
                options.stream().map(option -> () -> setters.withoutExtraItems(option.recipe.get(), properties)),
                raw.getName()
                        + (type.isConcrete()
                                ? " needs an object of the class around it"
                                : " is abstract, and has no builder"));
    }

    private Way wayOf(Constructor<?> constructor, ConstructorBinder call) {
        if (call.leavesFinalFields() && constructor.getParameterCount() > 0) {
            return Way.CONSTRUCTOR_AND_FINAL_FIELDS;
        } else if (call.gaps() > 0 || call.convertsWhatIsWritten()) {
            return Way.INEXACT_CONSTRUCTOR;
        } else if (constructor.getParameterCount() > 0) {
            return Way.CONSTRUCTOR;
        }
        boolean hidden = constructors.stream().anyMatch(other -> visibility(other) > visibility(constructor));
        return hidden || call.leavesFinalFields() || call.mayLeaveStaleFields() ? Way.HIDDEN_BEAN : Way.BEAN;
    }

    /** The first candidate's recipe that fits. If none does, the first candidate's error is thrown. */
    private static Recipe firstThatFits(Stream<Supplier<Recipe>> candidates, String ifThereAreNone) {
        InvalidValueException first = null;
        for (Supplier<Recipe> candidate : candidates.collect(Collectors.toList())) {
            try {
                return candidate.get();
            } catch (InvalidValueException invalid) {
                first = first == null ? invalid : first;
            }
        }
        throw first != null ? first : new InvalidValueException(ifThereAreNone);
    }

    private static int visibility(Constructor<?> constructor) {
        int modifiers = constructor.getModifiers();
        return Modifier.isPublic(modifiers) ? 2 : Modifier.isPrivate(modifiers) ? 0 : 1;
    }

    private static final class Option {
        final Way way;
        final Supplier<Recipe> recipe;
        final int gaps;
        final int parameters;

        Option(Way way, Supplier<Recipe> recipe) {
            this(way, recipe, 0, 0);
        }

        Option(Way way, Supplier<Recipe> recipe, int gaps, int parameters) {
            this.way = way;
            this.recipe = recipe;
            this.gaps = gaps;
            this.parameters = parameters;
        }
    }
}
