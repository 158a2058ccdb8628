package dev.retrofuse.agent.bridge;

import java.util.Arrays;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The way from woven code to the agent.
 *
 * <p>A woven method knows only its site id, a constant. The invariants:
 *
 * <ul>
 *   <li>An id is routed before any code that carries it is defined, so the table is always long enough.
 *   <li>A null entry runs the method unguarded. That is how a rule is removed at once, even from code still running.
 *   <li>Nothing here holds an app's class or object strongly.
 * </ul>
 */
public final class Bridge {
    @SuppressWarnings("VolatileArrayField") // Each write of an element is published by writing the field again.
    private static volatile @Nullable Site[] sites = new Site[64];

    private static volatile @Nullable Consumer<Object> platformServerUser;
    private static volatile @Nullable BiFunction<Object, Integer, @Nullable SocketOperation> socketWatcher;

    private Bridge() {}

    /** See {@link Site#enter()}. */
    public static @Nullable Activation enter(int id) {
        Site site = sites[id];
        return site == null ? null : site.enter();
    }

    /** See {@link Site#enter(Object, Object, Object, Object)}. */
    public static @Nullable Activation enter(
            int id, @Nullable Object self, @Nullable Object first, @Nullable Object second, @Nullable Object third) {
        Site site = sites[id];
        return site == null ? null : site.enter(self, first, second, third);
    }

    /** See {@link Site#enter(Object, Object[])}. */
    public static @Nullable Activation enter(int id, @Nullable Object self, @Nullable Object[] arguments) {
        Site site = sites[id];
        return site == null ? null : site.enter(self, arguments);
    }

    public static synchronized void route(int id, @Nullable Site site) {
        @Nullable Site[] table = id < sites.length ? sites : Arrays.copyOf(sites, id * 2);
        table[id] = site;
        sites = table;
    }

    /** @param watcher is given a socket and the kind of operation, and returns null if it has no interest in it */
    public static void watchSockets(@Nullable BiFunction<Object, Integer, @Nullable SocketOperation> watcher) {
        socketWatcher = watcher;
    }

    /** Called as one of the JDK's blocking socket methods starts. */
    public static @Nullable SocketOperation beginSocketOperation(Object socket, int kind) {
        BiFunction<Object, Integer, @Nullable SocketOperation> watcher = socketWatcher;
        return watcher == null ? null : watcher.apply(socket, kind);
    }

    public static void awaitPlatformServer(@Nullable Consumer<Object> user) {
        platformServerUser = user;
    }

    /** Called as {@code ManagementFactory.getPlatformMBeanServer} returns. */
    public static void platformServerReady(Object server) {
        Consumer<Object> user = platformServerUser;
        if (user != null) {
            user.accept(server);
        }
    }
}
