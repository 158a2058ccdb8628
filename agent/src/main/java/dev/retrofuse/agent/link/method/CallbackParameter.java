package dev.retrofuse.agent.link.method;

import dev.retrofuse.agent.config.CallbackSpec;
import dev.retrofuse.agent.config.error.Spelling;
import dev.retrofuse.agent.config.expr.NamePattern;
import dev.retrofuse.agent.link.reflect.LinkException;
import dev.retrofuse.agent.link.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The parameter through which a method answers, as a rule's {@code callback} describes it. */
public final class CallbackParameter {
    public final int position;
    public final Class<?> type;
    public final Method success;
    public final Method failure;
    public final @Nullable Method cancelled;

    /** The type of the result; {@code void} if {@link #success} takes none. */
    final Type valueType;

    private final Type declared;
    private final Class<?> subject;

    private CallbackParameter(CallbackSpec spec, int position, Member method, Class<?> subject) {
        this.position = position;
        this.type = method.type.parameterType(position);
        this.declared = declaredIn(method);
        this.subject = subject;
        if (!type.isInterface()) {
            throw new LinkException(type.getName() + " is no interface");
        }
        Class<?> returned = method.type.returnType();
        if (returned != void.class
                && (returned == Object.class || !returned.isAssignableFrom(CompletableFuture.class))) {
            throw new LinkException("it returns a " + returned.getName() + ", and a rejected call could give none");
        }
        this.success = named(spec.success);
        this.failure = named(spec.failure);
        this.cancelled = spec.cancelled == null ? null : named(spec.cancelled);
        if (errorIn(failure) < 0) {
            throw new LinkException(type.getName() + "#" + spec.failure + " takes no exception");
        }
        int value = valueIn(success);
        this.valueType = value < 0 ? void.class : resolve(success.getGenericParameterTypes()[value]);
    }

    /**
     * Null if the method has no parameter of those types.
     *
     * @throws LinkException if it has one that does not fit its description
     */
    static @Nullable CallbackParameter find(List<CallbackSpec> specs, Member method, Class<?> subject) {
        for (CallbackSpec spec : specs) {
            for (int i = 0; i < method.type.parameterCount(); i++) {
                if (NamePattern.dotted(method.type.parameterType(i).getName()).equals(NamePattern.dotted(spec.type))) {
                    try {
                        return new CallbackParameter(spec, i, method, subject);
                    } catch (LinkException misfit) {
                        throw new LinkException("callback: " + method.owner.getName() + "#" + method.name
                                + " runs unprotected, since " + misfit.getMessage());
                    }
                }
            }
        }
        return null;
    }

    /** The parameters of one of the callback's methods, with its type arguments filled in. */
    public Class<?>[] parametersOf(Method signal) {
        Class<?>[] classes = signal.getParameterTypes();
        Type[] generic = signal.getGenericParameterTypes();
        for (int i = 0; i < classes.length; i++) {
            Class<?> resolved = Returned.erase(resolve(generic[i]));
            classes[i] = classes[i].isAssignableFrom(resolved) ? resolved : classes[i];
        }
        return classes;
    }

    /** Which parameter of one of the callback's methods takes the exception; -1 if none does. */
    public int errorIn(Method signal) {
        Class<?>[] types = parametersOf(signal);
        for (int i = 0; i < types.length; i++) {
            if (Throwable.class.isAssignableFrom(types[i])) {
                return i;
            }
        }
        return -1;
    }

    /** Which takes the result: the first that takes neither the exception nor the protected object. -1 if none does. */
    public int valueIn(Method signal) {
        Class<?>[] types = parametersOf(signal);
        for (int i = 0; i < types.length; i++) {
            if (!Throwable.class.isAssignableFrom(types[i]) && !takesReceiver(types[i])) {
                return i;
            }
        }
        return -1;
    }

    public boolean takesReceiver(Class<?> parameter) {
        return parameter != Object.class && parameter.isAssignableFrom(subject);
    }

    /** Of several overloads, the one that the app must implement. */
    private Method named(String name) {
        return Arrays.stream(type.getMethods())
                .filter(method -> method.getName().equals(name))
                .min(Comparator.comparing(Method::isDefault).thenComparing(Method::toString))
                .orElseThrow(() -> new LinkException(type.getName() + " has no method \"" + name + "\""
                        + Spelling.suggestion(name, Member.allNames(type))));
    }

    /** Gives {@code Price} for the {@code T} of a parameter that is declared as {@code Callback<? super Price>}. */
    private Type resolve(Type parameter) {
        int variable = Arrays.<Type>asList(type.getTypeParameters()).indexOf(parameter);
        if (variable < 0 || !(declared instanceof ParameterizedType)) {
            return parameter;
        }
        Type argument = ((ParameterizedType) declared).getActualTypeArguments()[variable];
        Type[] bounds = argument instanceof WildcardType ? ((WildcardType) argument).getLowerBounds() : new Type[0];
        return bounds.length > 0 ? bounds[0] : argument;
    }

    private Type declaredIn(Member method) {
        try {
            return method.owner.getDeclaredMethod(method.name, method.type.parameterArray())
                    .getGenericParameterTypes()[position];
        } catch (NoSuchMethodException | LinkageError | TypeNotPresentException unreadable) {
            return type;
        }
    }
}
