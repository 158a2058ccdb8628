package dev.retrofuse.agent.link.library;

import dev.retrofuse.agent.guard.async.FutureAdapter;
import dev.retrofuse.agent.guard.async.FutureKind;
import dev.retrofuse.agent.guard.async.LettuceAdapter;
import dev.retrofuse.agent.guard.call.AsyncAdapter;
import dev.retrofuse.agent.jvm.ClassFiles;
import dev.retrofuse.agent.link.reflect.LinkException;
import java.lang.invoke.MethodType;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The async return types that are followed. They are known by name, so nothing of an adapter loads until a method returns
 * its type. To add one, add a constant and its {@link AsyncAdapter}.
 */
public enum AsyncType {
    STAGE("java.util.concurrent.CompletionStage"),
    GUAVA_FUTURE("com.google.common.util.concurrent.ListenableFuture"),
    SPRING_FUTURE("org.springframework.util.concurrent.ListenableFuture"),
    /** Followed if the object that comes turns out to be one of the three above. */
    FUTURE("java.util.concurrent.Future"),
    MONO(Gives.VALUE_OR_NONE, "reactor.core.publisher.Mono", "reactor.MonoAdapter"),
    FLUX(Gives.ITEMS, "reactor.core.publisher.Flux", "reactor.FluxAdapter", "org.reactivestreams.Publisher"),
    SINGLE(Gives.VALUE, "io.reactivex.rxjava3.core.Single", "rxjava.ObserverAdapter$OfSingle"),
    MAYBE(Gives.VALUE_OR_NONE, "io.reactivex.rxjava3.core.Maybe", "rxjava.ObserverAdapter$OfMaybe"),
    COMPLETABLE(Gives.NOTHING, "io.reactivex.rxjava3.core.Completable", "rxjava.ObserverAdapter$OfCompletable"),
    OBSERVABLE(Gives.ITEMS, "io.reactivex.rxjava3.core.Observable", "rxjava.ObserverAdapter$OfObservable"),
    FLOWABLE(
            Gives.ITEMS,
            "io.reactivex.rxjava3.core.Flowable",
            "rxjava.FlowableAdapter",
            "org.reactivestreams.Publisher"),
    UNI(Gives.VALUE_OR_NONE, "io.smallrye.mutiny.Uni", "mutiny.UniAdapter"),
    MULTI(Gives.ITEMS, "io.smallrye.mutiny.Multi", "mutiny.MultiAdapter"),
    GRPC_CALL(Gives.VALUE_OR_NONE, "io.grpc.ClientCall", "grpc.ClientCallAdapter"),
    /** Followed where it is also the method's first argument. */
    LETTUCE_COMMAND("io.lettuce.core.protocol.RedisCommand");

    /** What the caller gets when all goes well. */
    public enum Gives {
        VALUE,
        VALUE_OR_NONE,
        NOTHING,
        ITEMS
    }

    public final Gives gives;

    private final String typeName;

    /** Relative to {@code guard.async}; null for one that is not compiled against its library. */
    private final @Nullable String adapter;

    private final String familyName;

    AsyncType(String typeName) {
        this(Gives.VALUE_OR_NONE, typeName, null, typeName);
    }

    AsyncType(Gives gives, String typeName, String adapter) {
        this(gives, typeName, adapter, typeName);
    }

    /** @param familyName what a fallback may return besides a plain value */
    AsyncType(Gives gives, String typeName, @Nullable String adapter, String familyName) {
        this.gives = gives;
        this.typeName = typeName;
        this.adapter = adapter;
        this.familyName = familyName;
    }

    /** Null for a blocking method, or an async type that is not followed. */
    public static @Nullable AsyncType of(MethodType method) {
        Class<?> declared = method.returnType();
        String name = AsyncAdapters.compiledName(declared);
        if (name.equals(LETTUCE_COMMAND.typeName) && method.parameterList().indexOf(declared) != 0) {
            return null;
        }
        for (AsyncType type : values()) {
            boolean coversSubtypes = type.adapter == null && type != FUTURE && type != LETTUCE_COMMAND;
            if (name.equals(type.typeName)
                    || (coversSubtypes && ClassFiles.supertype(declared, type.typeName) != null)) {
                return type;
            }
        }
        return null;
    }

    /** The supertype of a declared type whose type argument is the value's, and which a fallback may return. */
    public Class<?> family(Class<?> declared) {
        Class<?> family = ClassFiles.supertype(declared, familyName);
        return family != null ? family : declared;
    }

    /** Whether the agent can make an object of the declared type, which it must to answer in the source's place. */
    public boolean canBeMade(Class<?> declared) {
        if (this == GRPC_CALL || this == LETTUCE_COMMAND) {
            return false;
        }
        return adapter != null || FutureKind.canMake(declared);
    }

    /**
     * @param replacesOutcomes whether the rule may give the caller anything other than what the body's result gives
     * @param onUnfollowed told of the class of a {@code Future} that has no way to say when it ends
     */
    public AsyncAdapter adapter(Class<?> declared, boolean replacesOutcomes, Consumer<Class<?>> onUnfollowed)
            throws ReflectiveOperationException {
        if (this == MONO || this == FLUX) {
            refuseOldReactor(declared);
        }
        if (adapter != null) {
            return AsyncAdapters.load(declared, adapter);
        }
        if (this == LETTUCE_COMMAND) {
            return new LettuceAdapter(declared);
        }
        // A stage runs its newest dependent first, which is the caller's. So the caller gets a future of the agent's,
        // and the call is counted before the caller goes on.
        return new FutureAdapter(declared, this == STAGE || replacesOutcomes, onUnfollowed);
    }

    private static void refuseOldReactor(Class<?> declared) {
        try {
            // Any class that is new in 3.2 would do.
            Class.forName("reactor.core.publisher.FluxUsingWhen", false, declared.getClassLoader());
        } catch (ClassNotFoundException older) {
            throw new LinkException("a method that returns a " + declared.getSimpleName()
                    + " of a Reactor older than 3.2 runs unprotected");
        }
    }
}
