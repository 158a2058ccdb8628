package dev.retrofuse.agent.guard.async;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Lettuce's {@code RedisCommand}, by reflection: how to hear that one has ended, and how to fail it. */
final class LettuceCommands {
    private final Method getDelegate;
    private final Method onComplete;
    private final Method getOutput;
    private final Method getError;
    private final Method isCancelled;
    private final Method completeExceptionally;
    private final Constructor<? extends Throwable> errorReply;

    LettuceCommands(Class<?> command) throws ReflectiveOperationException {
        ClassLoader loader = command.getClassLoader();
        getDelegate = Class.forName("io.lettuce.core.protocol.DecoratedCommand", false, loader)
                .getMethod("getDelegate");
        onComplete = Class.forName("io.lettuce.core.protocol.CompleteableCommand", false, loader)
                .getMethod("onComplete", BiConsumer.class);
        getOutput = command.getMethod("getOutput");
        getError = getOutput.getReturnType().getMethod("getError");
        isCancelled = command.getMethod("isCancelled");
        completeExceptionally = command.getMethod("completeExceptionally", Throwable.class);
        errorReply = Class.forName("io.lettuce.core.RedisCommandExecutionException", false, loader)
                .asSubclass(Throwable.class)
                .getConstructor(String.class);
    }

    /**
     * A command is a nest of wrappers, each of which passes its end inwards. This is the innermost that takes a
     * listener, or null if none does.
     */
    @Nullable
    Object audiblePart(@Nullable Object command) {
        Object found = null;
        for (Object part = command; part != null; ) {
            found = onComplete.getDeclaringClass().isInstance(part) ? part : found;
            part = getDelegate.getDeclaringClass().isInstance(part) ? call(getDelegate, part) : null;
        }
        return found;
    }

    /** Must be asked before the command is sent, since a reactive one forgets a listener that comes after its end. */
    CompletableFuture<@Nullable Object> endOf(Object audible) {
        CompletableFuture<@Nullable Object> end = new CompletableFuture<>();
        BiConsumer<@Nullable Object, @Nullable Throwable> listener = (value, thrown) -> {
            Throwable error = thrown == null ? errorReplyTo(audible) : isSyncTimeout(thrown) ? timeout() : thrown;
            if (error == null) {
                end.complete(value);
            } else {
                end.completeExceptionally(error);
            }
        };
        call(onComplete, audible, listener);
        return end;
    }

    boolean isCancelled(Object command) {
        return Boolean.TRUE.equals(call(isCancelled, command));
    }

    void fail(Object command, Throwable error) {
        call(completeExceptionally, command, error);
    }

    /** A reactive command's listener hears of an error reply as of any other. */
    private @Nullable Throwable errorReplyTo(Object command) {
        Object output = call(getOutput, command);
        Object text = output == null ? null : call(getError, output);
        try {
            return text == null ? null : errorReply.newInstance(text);
        } catch (ReflectiveOperationException e) {
            return e;
        }
    }

    /** The sync API and Spring Data cancel a command that they have waited too long for, and only then throw. */
    private static boolean isSyncTimeout(Throwable thrown) {
        return thrown instanceof CancellationException
                && Arrays.stream(thrown.getStackTrace())
                        .anyMatch(frame -> frame.getMethodName().equals("awaitOrCancel"));
    }

    private static Throwable timeout() {
        return new TimeoutException("Command timed out");
    }

    private static @Nullable Object call(Method method, Object receiver, Object... arguments) {
        try {
            return method.invoke(receiver, arguments);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot call " + method, e);
        }
    }
}
