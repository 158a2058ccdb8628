package dev.retrofuse.agent.weave;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.retrofuse.agent.bridge.Site;
import dev.retrofuse.agent.config.Selector;
import dev.retrofuse.agent.jvm.ClassFiles;
import dev.retrofuse.agent.jvm.LastingLoop;
import dev.retrofuse.agent.jvm.LoadedClasses;
import dev.retrofuse.agent.jvm.Log;
import dev.retrofuse.agent.status.RuleStatus;
import dev.retrofuse.agent.status.WovenMethod;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the JVM's classes woven as the config asks: those that load, and by a <i>sweep</i>, those that have loaded.
 *
 * <p>A sweep runs for each new config, and again shortly after classes have loaded. That catches what a transformer
 * cannot: classes that loaded while it was itself running or on a full stack or heap, and those whose supertypes had no
 * class file.
 */
public final class Weaver implements ClassFileTransformer {
    private static final long LONGEST_WAIT_SECONDS = 2;

    private final Instrumentation instrumentation;
    private final Linker linker;
    private final Sites sites;
    private final ScheduledThreadPoolExecutor sweeper;
    private final ReentrantLock sweeping = new ReentrantLock();
    private final SweepSchedule schedule = new SweepSchedule(this::sweepInBackground);
    private final Thread scheduledSweeper;
    private volatile Transformer transformer;
    private volatile boolean platformServerHooked;
    private volatile boolean stopped;
    private boolean installed;

    public Weaver(Instrumentation instrumentation, Linker linker, ThreadFactory threads) {
        this.instrumentation = instrumentation;
        this.linker = linker;
        this.sites = new Sites(linker);
        this.transformer = transformerFor(Collections.emptyList());
        sweeper = new ScheduledThreadPoolExecutor(1, threads, new ThreadPoolExecutor.DiscardPolicy());
        sweeper.setKeepAliveTime(2, SECONDS);
        sweeper.allowCoreThreadTimeOut(true);
        scheduledSweeper =
                threads.newThread(new LastingLoop("looking for new classes", schedule::run, sweeper::isShutdown));
    }

    /** When this returns, every loaded class follows these selectors and the linker's present rules. */
    public void apply(List<Selector> selectors) {
        sweeping.lock();
        try {
            boolean changed = !installed || !selectors.equals(transformer.matching.selectors);
            if (changed) {
                for (Selector selector : selectors) {
                    requireNonNull(linker.status(selector.rule)).forgetWeavingProblems();
                }
                Transformer next = transformerFor(selectors);
                next.warmUp();
                transformer = next;
                if (!installed) {
                    instrumentation.addTransformer(this, true);
                    installed = true;
                    scheduledSweeper.start();
                }
                schedule.request();
                sweep();
            }
            sites.rebind();
        } finally {
            sweeping.unlock();
        }
    }

    /** Restores the original bytecode. */
    public void stop() {
        sweeping.lock();
        try {
            stopped = true;
            sweeper.shutdownNow();
            scheduledSweeper.interrupt();
            sites.unbindAll();
            instrumentation.removeTransformer(this);
            for (Class<?> loaded : LoadedClasses.of(instrumentation)) {
                if (sites.isWoven(loaded.getClassLoader(), loaded.getName()) || isPlatformFactory(loaded.getName())) {
                    retransform(loaded);
                }
            }
        } finally {
            sweeping.unlock();
        }
    }

    @Override
    public byte @Nullable [] transform(
            @Nullable ClassLoader loader,
            @Nullable String internalName,
            @Nullable Class<?> loaded,
            @Nullable ProtectionDomain domain,
            byte[] classFile) {
        if (isOurs(loader)) {
            return null;
        }
        String className = internalName == null ? "a class without a name" : internalName.replace('/', '.');
        try {
            return internalName == null ? weaveUnnamed(loader, classFile) : weave(loader, className, loaded, classFile);
        } catch (Throwable fault) {
            Log.fault("weaving " + className, fault);
            if (loaded == null || fault instanceof OutOfMemoryError) {
                // It may have been no more than a full stack or heap.
                schedule.request();
            } else {
                transformer.giveUp(loaded, fault);
            }
            return null;
        }
    }

    /** A loader need not tell the JVM what it defines. Java 8 sends its lambdas this way too. */
    private byte @Nullable [] weaveUnnamed(@Nullable ClassLoader loader, byte[] classFile) throws ExecutionException {
        if (loader == null) {
            return null;
        }
        String className = new ClassScan(classFile).className();
        return className.contains("$$Lambda$") ? null : weave(loader, className, null, classFile);
    }

    private byte @Nullable [] weave(
            @Nullable ClassLoader loader, String className, @Nullable Class<?> loaded, byte[] classFile)
            throws ExecutionException {
        Transformer current = transformer;
        if (isPlatformFactory(className)) {
            platformServerHooked = true;
            return PlatformServerHook.weave(classFile);
        }
        if (loaded == null && loader == null && className.startsWith("java.lang.invoke.")) {
            // These load while a lambda links, which may be one that matching needs. None of them can be woven.
            return null;
        }
        if (loaded == null && !current.matching.mightConcern(loader, className, classFile)) {
            return null;
        }
        int wantedOfAncestors = current.matching.inherited.count();
        byte[] woven = linker.asAgent(() -> current.transform(loader, className, loaded, classFile));
        if (current.matching.inherited.count() != wantedOfAncestors && !sweeping.isHeldByCurrentThread()) {
            awaitSweep();
            schedule.request();
        }
        return woven;
    }

    private Transformer transformerFor(List<Selector> selectors) {
        return new Transformer(new Matching(selectors, linker::status), sites, linker, this::requestSweep);
    }

    private void requestSweep() {
        if (!sweeping.isHeldByCurrentThread()) {
            schedule.request();
        }
    }

    /**
     * An ancestor that has already loaded must be woven before this class makes its first call. Only another thread can
     * do that now, and it may need a lock that this one holds, so the wait is bounded.
     */
    private void awaitSweep() throws ExecutionException {
        try {
            sweeper.submit(this::sweepInBackground).get(LONGEST_WAIT_SECONDS, SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (TimeoutException stillGoing) {
            Log.debug("an inherited method is still being woven; its first calls may run unprotected");
        }
    }

    /** False if a fault cut it short. */
    private boolean sweepInBackground() {
        sweeping.lock();
        try {
            if (!stopped) {
                sweep();
            }
            return true;
        } catch (Throwable fault) {
            Log.fault("looking through the loaded classes", fault);
            return false;
        } finally {
            sweeping.unlock();
        }
    }

    private void sweep() {
        Transformer current = transformer;
        Map<Class<?>, Boolean> ofRuleType = new HashMap<>();
        int wantedOfAncestors;
        do {
            wantedOfAncestors = current.matching.inherited.count();
            List<Class<?>> outOfDate = new ArrayList<>();
            for (Class<?> loaded : LoadedClasses.of(instrumentation)) {
                // Lambdas' classes have a slash in their name, and Java 8 wrongly calls them modifiable.
                if (!isOurs(loaded.getClassLoader())
                        && instrumentation.isModifiableClass(loaded)
                        && loaded.getName().indexOf('/') < 0
                        && (isPlatformFactory(loaded.getName())
                                ? !platformServerHooked
                                : current.isOutOfDate(loaded, ofRuleType))) {
                    outOfDate.add(loaded);
                }
            }
            if (outOfDate.size() > 1) {
                // Supertypes first: for one without a class file, this is how its subtypes come to know its methods.
                outOfDate.sort(Comparator.comparingInt(
                        type -> ClassFiles.supertypes(type).size()));
            }
            for (Class<?> loaded : outOfDate) {
                retransform(loaded);
            }
        } while (current.matching.inherited.count() != wantedOfAncestors);
    }

    private void retransform(Class<?> loaded) {
        try {
            instrumentation.retransformClasses(loaded);
        } catch (UnmodifiableClassException | RuntimeException | LinkageError | InternalError refused) {
            transformer.retransformationFailed(loaded, refused);
        } catch (OutOfMemoryError tryAgainLater) {
            transformer.forget(loaded.getClassLoader(), loaded.getName());
            throw tryAgainLater;
        }
    }

    private static boolean isOurs(@Nullable ClassLoader loader) {
        return loader == Weaver.class.getClassLoader();
    }

    private static boolean isPlatformFactory(String className) {
        return className.equals(PlatformServerHook.CLASS_NAME);
    }

    /** The rest of the agent, as weaving needs it. */
    public interface Linker {
        /** Null if the config no longer has such a rule. */
        @Nullable
        RuleStatus status(String rule);

        Site bind(WovenMethod method, List<Selector> claims);

        /** Runs work that no rule applies to, such as reading class files through a protected stream. */
        <T extends @Nullable Object> T asAgent(Supplier<T> work);
    }
}
