package dev.retrofuse.agent.weave;

import dev.retrofuse.agent.bridge.Bridge;
import dev.retrofuse.agent.bridge.SocketOperation;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** The code that is copied into the JDK's blocking socket methods. Whatever goes wrong in it, the operation goes on. */
@SuppressWarnings({"UnusedVariable", "UnusedMethod"}) // Assigning to a parameter here writes to the woven method.
final class SocketAdvice {
    private SocketAdvice() {}

    @Advice.OnMethodEnter(suppress = Throwable.class)
    static @Nullable SocketOperation enter(@TheSocket Object socket, @Kind int kind) {
        return Bridge.beginSocketOperation(socket, kind);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(
            @Advice.Enter @Nullable SocketOperation operation,
            @Advice.Thrown(readOnly = false) @Nullable Throwable thrown) {
        if (operation != null) {
            boolean aborted;
            synchronized (operation) {
                operation.ended = true;
                aborted = operation.aborted;
            }
            if (aborted) {
                thrown = operation.failure(thrown);
            }
        }
    }

    /** The {@code Socket}, {@code SocketImpl} or {@code SocketChannel} that the method works on. */
    @Retention(RetentionPolicy.RUNTIME)
    @interface TheSocket {}

    /** One of the constants in {@link SocketOperation}. */
    @Retention(RetentionPolicy.RUNTIME)
    @interface Kind {}
}
