package dev.retrofuse.agent.link.method;

import dev.retrofuse.agent.config.RuleSpec;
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
        async = callback == null ? AsyncType.of(method.type) : null;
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

    /** False for an async type of which the agent can make no object, so that the caller must get the method's own. */
    public boolean isReplaceable() {
        return async == null || async.canBeMade(raw);
    }

    /** @throws LinkException that ends in the consequence, if it is not */
    public void requireReplaceable(Target target, String consequence) {
        if (!isReplaceable()) {
            throw new LinkException(cannotBeMade(target) + ", so " + consequence);
        }
    }

    /** Whether it is an async type that cannot end well without a value. */
    public boolean needsValue() {
        return async != null && async.gives == AsyncType.Gives.VALUE;
    }

    public boolean hasManyItems() {
        return async != null && async.gives == AsyncType.Gives.ITEMS;
    }

    public boolean isStream() {
        return hasManyItems() || AutoCloseable.class.isAssignableFrom(valueClass());
    }

    /** The type of the value that the caller gets in the end. */
    public Type value() {
        if (callback != null) {
            return callback.valueType;
        }
        if (async == null) {
            return generic;
        }
        return async.gives == AsyncType.Gives.NOTHING ? Void.class : TypeArguments.of(generic, async.family(raw));
    }

    public Class<?> valueClass() {
        return isAsync() ? erase(value()) : raw;
    }

    /** Null for a blocking method, and for one with a callback. */
    public @Nullable AsyncAdapter adapter(Target target) throws ReflectiveOperationException {
        if (async != null) {
            warnOfLimits(target);
            return async.adapter(
                    raw, replacesOutcomes(target.spec), plain -> warnNotFollowed(target, "a " + plain.getName()));
        }
        if (isAsyncButNotFollowed()) {
            warnNotFollowed(target, suspends ? "through a Kotlin Continuation" : raw.getName());
        }
        return null;
    }

    private static boolean replacesOutcomes(RuleSpec spec) {
        return !spec.fallbacks.isEmpty()
                || spec.retry != null
                || spec.hedge != null
                || spec.idempotency != null
                || spec.timeout != null;
    }

    private void warnOfLimits(Target target) {
        if (!isReplaceable() && (target.spec.retry != null || !target.spec.fallbacks.isEmpty())) {
            target.warning(
                    target.spec.retry != null ? "retry" : "fallbacks",
                    cannotBeMade(target) + ", so retry and fallbacks answer only a rejection or what the method itself"
                            + " throws, and not a result that fails later");
        }
        if (async == AsyncType.FUTURE && !target.live) {
            target.warning(
                    "method",
                    target.woven + " returns java.util.concurrent.Future, an async type that is not followed unless"
                            + " the object is a CompletionStage or a ListenableFuture; the running rule says if it is neither");
        }
    }

    private static void warnNotFollowed(Target target, String what) {
        target.warning(
                "method",
                target.woven + " returns " + what + ", an async type that is not followed: only what the"
                        + " method itself throws is counted, and not how the result completes; protect the method that waits for it, or the one that does the work");
    }

    private String cannotBeMade(Target target) {
        return target.woven + " returns a " + raw.getName() + ", which the agent cannot make";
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
        if (async == AsyncType.LETTUCE_COMMAND) {
            throw new LinkException("cannot answer, since the app waits on the command that it has passed in");
        }
        if (async == null || !isReplaceable()) {
            return fits(generic, raw, fallback) ? raw : null;
        }
        Class<?> family = async.family(raw);
        if (family.isAssignableFrom(given) || (hasManyItems() && Iterable.class.isAssignableFrom(given))) {
            Class<?> holder = family.isAssignableFrom(given) ? family : Iterable.class;
            Type item = TypeArguments.find(fallback.genericReturn, holder);
            return item == null || argumentFits(value(), item) ? Object.class : null;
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
            if (!argumentFits(wantedArguments[i], givenArguments[i])) {
                return false;
            }
        }
        return true;
    }

    private static boolean argumentFits(Type wanted, Type given) {
        return given instanceof TypeVariable
                || given instanceof WildcardType
                || erase(wanted).isAssignableFrom(erase(given));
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
