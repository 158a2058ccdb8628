package dev.retrofuse.agent.link.method;

import dev.retrofuse.agent.guard.call.AsyncAdapter;
import dev.retrofuse.agent.jvm.ClassFiles;
import dev.retrofuse.agent.link.library.AsyncType;
import dev.retrofuse.agent.link.library.LazyResults;
import dev.retrofuse.agent.link.reflect.LinkException;
import dev.retrofuse.agent.link.reflect.Member;
import java.lang.invoke.MethodType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a protected method returns: a plain value, or one of the async types around one. */
public final class Returned {
    private static final List<String> OTHER_ASYNC_TYPES = Arrays.asList(
            "java.util.concurrent.Future",
            "java.util.concurrent.CompletionStage",
            "java.util.concurrent.Flow$Publisher",
            "org.reactivestreams.Publisher",
            "io.reactivex.",
            "io.smallrye.mutiny.",
            "io.vertx.core.Future",
            "kotlinx.coroutines.",
            "rx.",
            "scala.concurrent.Future");

    public final Class<?> raw;

    /** With its type arguments, which are in terms of {@link #declaredBy}. */
    public final Type generic;

    public final Class<?> declaredBy;

    /** A Kotlin {@code suspend} function, whose real result goes to its last parameter. */
    private final boolean suspends;

    private final @Nullable AsyncType async;

    /** Null unless the method answers through an argument. */
    public final @Nullable CallbackParameter callback;

    Returned(Member method, Class<?> subject, @Nullable CallbackParameter callback) {
        this.callback = callback;
        int parameters = method.type.parameterCount();
        suspends = parameters > 0
                && method.type.parameterType(parameters - 1).getName().equals("kotlin.coroutines.Continuation");
        raw = method.type.returnType();
        async = callback == null ? AsyncType.of(raw) : null;
        Member source = withGenerics(method, subject);
        generic = source.genericReturn;
        declaredBy = source.owner;
    }

    /** A generated proxy's methods have lost their type arguments, which the methods that they override still have. */
    private static Member withGenerics(Member method, Class<?> subject) {
        if (method.genericReturn instanceof Class && method.type.returnType().getTypeParameters().length > 0) {
            for (Class<?> supertype : ClassFiles.supertypes(subject)) {
                for (Member overridden : Member.declaredIn(supertype, method.name)) {
                    if (overridden.type.equals(method.type) && !(overridden.genericReturn instanceof Class)) {
                        return overridden;
                    }
                }
            }
        }
        return method;
    }

    public boolean isAsync() {
        return async != null || callback != null;
    }

    public boolean isAsyncButNotFollowed() {
        return suspends
                || (!isAsync()
                        && ClassFiles.supertypes(raw).stream()
                                .anyMatch(type -> OTHER_ASYNC_TYPES.stream().anyMatch(type.getName()::startsWith)));
    }

    public boolean hasManyItems() {
        return async != null && async.isStream();
    }

    public boolean isStream() {
        return hasManyItems() || AutoCloseable.class.isAssignableFrom(valueClass());
    }

    /** The type of the value that the caller gets in the end. */
    public Type value() {
        if (callback != null) {
            return callback.valueType;
        }
        if (!isAsync()) {
            return generic;
        }
        return generic instanceof ParameterizedType
                ? ((ParameterizedType) generic).getActualTypeArguments()[0]
                : Object.class;
    }

    public Class<?> valueClass() {
        return isAsync() ? erase(value()) : raw;
    }

    /** Null for a blocking method, and for one with a callback. */
    public @Nullable AsyncAdapter adapter(Target target) throws ReflectiveOperationException {
        try {
            if (async != null) {
                return async.adapter(raw);
            }
        } catch (LinkException version) {
            throw new LinkException(target.woven + " returns " + version.getMessage()
                    + ", which the agent cannot follow, so it runs unprotected");
        }
        if (isAsyncButNotFollowed()) {
            target.warning(
                    "method",
                    target.woven + " returns " + (suspends ? "through a Kotlin Continuation" : raw.getName())
                            + ", an async type that is not followed: only what the"
                            + " method itself throws is counted, and not how the result completes; protect the method that waits for it, or the one that does the work");
        }
        return null;
    }

    /** Warns if the result does its work later, since the method would then seem to succeed throughout an outage. */
    public void warnIfLazy(Target target) {
        Class<?> type = valueClass();
        String instead = isAsyncButNotFollowed() ? null : LazyResults.protectInstead(type);
        if (instead != null) {
            target.warning(
                    "method",
                    target.woven + " gives a lazy " + type.getName()
                            + ": what fails once the method has returned is not"
                            + " counted, and gets no retry or fallback; protect " + instead);
        }
    }

    /** The type to convert a fallback's result to, or null if the caller cannot be given that result. */
    public @Nullable Class<?> accept(Member fallback) {
        Class<?> given = fallback.type.returnType();
        if (raw == void.class) {
            return void.class;
        }
        if (async == null) {
            return fits(generic, raw, fallback) ? raw : null;
        }
        boolean sameFamily = ClassFiles.supertype(given, async.fallbackType) != null;
        if (sameFamily || (hasManyItems() && Iterable.class.isAssignableFrom(given))) {
            return argumentsFit(generic, fallback.genericReturn) ? Object.class : null;
        }
        if (given == void.class) {
            return valueClass() == Void.class ? Object.class : null;
        }
        return fits(value(), valueClass(), fallback) ? valueClass() : null;
    }

    public static Class<?> boxed(Class<?> type) {
        return MethodType.methodType(type).wrap().returnType();
    }

    /** A result that is a type variable, as from {@code Map.get}, can only be checked when it comes. */
    private static boolean fits(Type wanted, Class<?> wantedClass, Member fallback) {
        Class<?> given = fallback.type.returnType();
        return (fallback.genericReturn instanceof TypeVariable && given.isAssignableFrom(boxed(wantedClass)))
                || (given != void.class
                        && boxed(wantedClass).isAssignableFrom(boxed(given))
                        && argumentsFit(wanted, fallback.genericReturn));
    }

    /** Refuses a {@code List<Long>} for a {@code List<String>}, which would fail later, in the app's own code. */
    private static boolean argumentsFit(Type wanted, Type given) {
        if (!(wanted instanceof ParameterizedType && given instanceof ParameterizedType)) {
            return true;
        }
        Type[] wantedArguments = ((ParameterizedType) wanted).getActualTypeArguments();
        Type[] givenArguments = ((ParameterizedType) given).getActualTypeArguments();
        for (int i = 0; wantedArguments.length == givenArguments.length && i < givenArguments.length; i++) {
            if (!(givenArguments[i] instanceof TypeVariable || givenArguments[i] instanceof WildcardType)
                    && !erase(wantedArguments[i]).isAssignableFrom(erase(givenArguments[i]))) {
                return false;
            }
        }
        return true;
    }

    static Class<?> erase(Type type) {
        if (type instanceof ParameterizedType) {
            return erase(((ParameterizedType) type).getRawType());
        }
        if (type instanceof WildcardType) {
            return erase(((WildcardType) type).getUpperBounds()[0]);
        }
        return type instanceof Class ? (Class<?>) type : Object.class;
    }
}
