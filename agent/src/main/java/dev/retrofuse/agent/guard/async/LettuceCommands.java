package dev.retrofuse.agent.guard.async;

import static dev.retrofuse.agent.guard.async.Reflection.call;

import dev.retrofuse.agent.jvm.Internals;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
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
    private final Class<?> clusterCommand;
    private final MethodHandle redirections;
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
        clusterCommand = Class.forName("io.lettuce.core.cluster.ClusterCommand", false, loader);
        redirections = Internals.lookup()
                .findGetter(clusterCommand, "redirections", int.class)
                .asType(MethodType.methodType(int.class, Object.class));
        errorReply = Class.forName("io.lettuce.core.RedisCommandExecutionException", false, loader)
                .asSubclass(Throwable.class)
                .getConstructor(String.class);
    }

    /**
     * Must be asked before the command is sent, since a reactive one forgets a listener that comes after its end.
     *
     * @return null for a command that takes no listener
     */
    @Nullable
    Watch watch(@Nullable Object command) {
        Object listenable = null;
        Object inCluster = null;
        // A command is a nest of wrappers, each of which passes its end inwards.
        for (Object part = command; part != null; ) {
            listenable = onComplete.getDeclaringClass().isInstance(part) ? part : listenable;
            inCluster = clusterCommand.isInstance(part) ? part : inCluster;
            part = getDelegate.getDeclaringClass().isInstance(part) ? call(getDelegate, part) : null;
        }
        if (listenable == null) {
            return null;
        }
        Watch watch = new Watch(listenable, inCluster);
        BiConsumer<@Nullable Object, @Nullable Throwable> listener = watch::hear;
        call(onComplete, listenable, listener);
        return watch;
    }

    void fail(Object command, Throwable error) {
        call(completeExceptionally, command, error);
    }

    /** A reactive command tells its listener of an error reply as if it were a value, so this looks at the output. */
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

    /** Follows one command until this server has answered it, or it has ended otherwise. */
    final class Watch {
        final CompletableFuture<@Nullable Object> end = new CompletableFuture<>();

        private final Object command;
        private final @Nullable Object inCluster;
        private final int redirectionsBefore;

        Watch(Object command, @Nullable Object inCluster) {
            this.command = command;
            this.inCluster = inCluster;
            this.redirectionsBefore = redirectionsSoFar();
        }

        /**
         * No listener is told when a cluster's node sends a command on to another, nor when a reactive one is cancelled
         * while it waits for a connection.
         */
        boolean mayEndUnheard() {
            return !end.isDone() && (inCluster != null || !(command instanceof Future));
        }

        void look() {
            if (redirectionsSoFar() != redirectionsBefore) {
                end.complete(null);
            } else if (Boolean.TRUE.equals(call(isCancelled, command)) && !(command instanceof Future)) {
                end.cancel(false);
            }
        }

        private void hear(@Nullable Object value, @Nullable Throwable thrown) {
            Throwable error = thrown == null ? errorReplyTo(command) : isSyncTimeout(thrown) ? timeout() : thrown;
            if (error == null || redirectionsSoFar() != redirectionsBefore) {
                end.complete(value);
            } else {
                end.completeExceptionally(error);
            }
        }

        private int redirectionsSoFar() {
            try {
                return inCluster == null ? 0 : (int) redirections.invokeExact(inCluster);
            } catch (Throwable e) {
                throw new IllegalStateException("cannot read a cluster command", e);
            }
        }
    }
}
