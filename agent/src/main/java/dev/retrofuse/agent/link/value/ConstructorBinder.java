package dev.retrofuse.agent.link.value;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.util.ClassUtil;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Makes an object with one constructor: gives it the properties that it takes, and sets the rest afterwards. */
final class ConstructorBinder {
    private final ValueBinder binder;
    private final JavaType type;
    private final Constructor<?> constructor;
    private final Parameter[] parameters;
    private final ConstructorFlow flow;
    private final Collection<ConstructorFlow> allFlows;
    private final Setters setters;
    private final Map<String, Written> properties;

    /** The property for each parameter that has one. */
    private final Map<Integer, String> taken = new HashMap<>();

    private final Map<String, Written> rest;

    ConstructorBinder(
            ValueBinder binder,
            JavaType type,
            Constructor<?> constructor,
            Map<Constructor<?>, ConstructorFlow> flows,
            Setters setters,
            Map<String, Written> properties) {
        this.binder = binder;
        this.type = type;
        this.constructor = constructor;
        this.parameters = constructor.getParameters();
        this.flow = requireNonNull(flows.get(constructor));
        this.allFlows = flows.values();
        this.setters = setters;
        this.properties = properties;
        rest = new LinkedHashMap<>(properties);
        for (String name : properties.keySet()) {
            int parameter = flow.copied.getOrDefault(name, named(name));
            if (parameter >= 0 && taken.putIfAbsent(parameter, name) == null && !changes(parameter, name)) {
                rest.remove(name);
            }
        }
    }

    /** How many parameters nothing is written for. */
    int gaps() {
        return parameters.length - taken.size();
    }

    boolean leavesFinalFields() {
        return rest.keySet().stream()
                .map(setters::bareField)
                .anyMatch(field -> field != null && Modifier.isFinal(field.getModifiers()));
    }

    boolean mayLeaveStaleFields() {
        return rest.keySet().stream().anyMatch(name -> !staleAfterSetting(name).isEmpty());
    }

    /** The fields that are not written, and that this constructor or another may work out from the property. */
    private Set<String> staleAfterSetting(String name) {
        Set<String> stale = new TreeSet<>();
        if (parameters.length > 0) {
            stale.addAll(flow.computed);
        }
        allFlows.forEach(each -> stale.addAll(each.derivedFrom(name)));
        stale.removeAll(properties.keySet());
        return stale;
    }

    /**
     * Whether it changes the value, as {@code this.price = price * 100} does. The field is then set afterwards to what
     * was written.
     */
    private boolean changes(int parameter, String name) {
        Field field = setters.bareField(name);
        return field != null
                && field.getType() == parameters[parameter].getType()
                && flow.computed.contains(name)
                && !type.isRecordType();
    }

    /** Whether it converts a written value to another type, as {@code this.amount = new BigDecimal(amount)} does. */
    boolean convertsWhatIsWritten() {
        return taken.values().stream().anyMatch(flow.computed::contains);
    }

    /** @throws InvalidValueException if the object would not be whole */
    Recipe recipe() {
        List<Recipe> arguments = new ArrayList<>();
        Recipe whole = setters.fill(
                () -> {
                    List<@Nullable Object> values = new ArrayList<>();
                    for (Recipe argument : arguments) {
                        values.add(argument.make());
                    }
                    return ObjectBinder.call(constructor, values.toArray());
                },
                rest);
        for (int i = 0; i < parameters.length; i++) {
            arguments.add(argument(i));
        }
        for (String name : rest.keySet()) {
            Field field = setters.bareField(name);
            Set<String> stale = staleAfterSetting(name);
            if (field != null
                    && (type.isRecordType() || !stale.isEmpty() || (parameters.length > 0 && flow.unreadable))) {
                throw new InvalidValueException("no constructor stores " + name + " as it is written"
                        + (stale.isEmpty() ? "" : ", and " + stale + " may depend on it"));
            }
        }
        return whole;
    }

    private Recipe argument(int index) {
        JavaType wanted = binder.resolve(parameters[index].getParameterizedType(), type, type.getRawClass());
        String name = taken.get(index);
        Written written = name == null ? null : properties.get(name);
        Object nothing = wanted.isPrimitive()
                ? ClassUtil.defaultValue(wanted.getRawClass())
                : ValueBinder.nothing(wanted.getRawClass());
        boolean required = (nothing == null || wanted.isPrimitive()) && flow.required.contains(index);
        if (name != null && written != null && !(written.isNull() && required)) {
            return binder.property(name, written, wanted);
        }
        if (!required) {
            return () -> nothing;
        }
        if (name == null && wanted.isContainerType()) {
            return binder.recipe(Written.empty(wanted.isMapLikeType()), wanted);
        }
        throw new InvalidValueException("its constructor needs "
                + flow.copied.entrySet().stream()
                        .filter(entry -> entry.getValue() == index)
                        .map(Map.Entry::getKey)
                        .findFirst()
                        .orElse(flow.names.getOrDefault(index, "a " + wanted.toCanonical())));
    }

    /** The parameter of this name, unless it is ignored or goes to another field than its namesake; otherwise -1. */
    private int named(String name) {
        Field[] components = setters.fields.values().toArray(new Field[0]);
        boolean canonical = type.isRecordType()
                && Arrays.equals(
                        constructor.getParameterTypes(),
                        Arrays.stream(components).map(Field::getType).toArray());
        for (int i = 0; i < parameters.length; i++) {
            String own = canonical
                    ? components[i].getName()
                    : parameters[i].isNamePresent() ? parameters[i].getName() : flow.names.get(i);
            if (name.equals(own)
                    && (flow.unreadable || flow.uses.containsKey(i))
                    && !(setters.fields.containsKey(name)
                            && flow.copied.containsValue(i)
                            && !flow.computed.contains(name))) {
                return i;
            }
        }
        return -1;
    }
}
