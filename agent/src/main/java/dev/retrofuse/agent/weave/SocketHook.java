package dev.retrofuse.agent.weave;

import dev.retrofuse.agent.bridge.Bridge;
import dev.retrofuse.agent.bridge.SocketOperation;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.agent.jvm.RawSockets;
import dev.retrofuse.internal.Causes;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.Collections;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Makes the JDK's socket classes tell the bridge of each operation that may block, for {@code timeout-mode: abort}. It is
 * a transformer of its own, so it combines with any rule on the same classes. One thread at a time installs and removes it.
 */
public final class SocketHook implements ClassFileTransformer {
    private final Instrumentation instrumentation;
    private final BiFunction<Object, Integer, @Nullable SocketOperation> watcher;

    /** Empty unless it is installed. */
    private volatile Map<Class<?>, SocketClass> classes = Collections.emptyMap();

    /** The JVM ignores what a transformer throws, so it is kept here. */
    private volatile @Nullable Throwable weavingFault;

    private @Nullable String obstacle;

    /** @param watcher see {@link Bridge#watchSockets} */
    public SocketHook(Instrumentation instrumentation, BiFunction<Object, Integer, @Nullable SocketOperation> watcher) {
        this.instrumentation = instrumentation;
        this.watcher = watcher;
    }

    /** Weaves all the classes or none. Returns why it cannot, or null if they are woven. */
    public @Nullable String install() {
        if (classes.isEmpty() && obstacle == null) {
            try {
                weave();
            } catch (OutOfMemoryError mayPass) {
                remove();
                throw mayPass;
            } catch (Throwable refusal) {
                obstacle = Causes.describe(refusal);
                remove();
            }
        }
        return obstacle;
    }

    /** Restores the original bytecode. */
    public void remove() {
        Map<Class<?>, SocketClass> woven = classes;
        if (woven.isEmpty()) {
            return;
        }
        Bridge.watchSockets(null);
        instrumentation.removeTransformer(this);
        classes = Collections.emptyMap();
        for (Class<?> type : woven.keySet()) {
            try {
                instrumentation.retransformClasses(type);
            } catch (UnmodifiableClassException | RuntimeException | LinkageError | InternalError refused) {
                // With no watcher, whatever is still woven does nothing.
                Log.debug(type.getName() + " cannot be restored: " + Causes.describe(refused));
            }
        }
    }

    @Override
    public byte @Nullable [] transform(
            @Nullable ClassLoader loader,
            @Nullable String internalName,
            @Nullable Class<?> loaded,
            @Nullable ProtectionDomain domain,
            byte[] classFile) {
        SocketClass socketClass = loaded == null ? null : classes.get(loaded);
        try {
            return socketClass == null ? null : socketClass.weave(classFile);
        } catch (Throwable fault) {
            weavingFault = fault;
            return null;
        }
    }

    private void weave() throws Throwable {
        AdvicePreload.await();
        RawSockets.link();
        // Initialises the watcher's class here. Inside a socket operation, a full stack could break it for good.
        SocketOperation unused = watcher.apply(this, SocketOperation.TRANSFER);
        weavingFault = null;
        classes = SocketClass.ofThisJdk();
        instrumentation.addTransformer(this, true);
        instrumentation.retransformClasses(classes.keySet().toArray(new Class<?>[0]));
        Throwable fault = weavingFault;
        if (fault != null) {
            throw fault;
        }
        Bridge.watchSockets(watcher);
    }
}
