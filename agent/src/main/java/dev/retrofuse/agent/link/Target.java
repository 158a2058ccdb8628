package dev.retrofuse.agent.link;

import dev.retrofuse.agent.config.expr.NamePattern;
import dev.retrofuse.agent.jvm.ClassFiles;
import dev.retrofuse.agent.proxy.SpringProxies;
import dev.retrofuse.agent.status.WovenMethod;
import dev.retrofuse.internal.Causes;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The method being linked, for one class of receiver, and the classes that its rule's names can reach. */
final class Target {
    final WovenMethod woven;
    final Class<?> subject;
    final LiveRule rule;
    final Member method;
    final Returned returned;

    /** False for {@code check}, which may load the app's classes but must not initialise or call them. */
    final boolean live;

    Target(WovenMethod woven, Class<?> subject, LiveRule rule, boolean live) throws ReflectiveOperationException {
        this.woven = woven;
        this.subject = subject;
        this.rule = rule;
        this.live = live;
        this.method = Member.of(woven);
        this.returned = new Returned(method, subject);
    }

    /** A JDK class's loader sees no app, so the names in its rule are those of the app that calls it first. */
    static ClassLoader appLoader(Class<?> subject) {
        ClassLoader own = subject.getClassLoader();
        if (own != null && !ClassFiles.isJdk(subject)) {
            return own;
        }
        ClassLoader context = Thread.currentThread().getContextClassLoader();
        return context != null ? context : ClassLoader.getSystemClassLoader();
    }

    /** @throws Unfit if there is no such class */
    Class<?> load(String name) {
        // Not kept: a JDK class's guard would hold on to the first app that called it.
        ClassLoader loader = rule.classpath.above(appLoader(subject));
        ClassLoader context = Thread.currentThread().getContextClassLoader();
        for (ClassLoader candidate : Arrays.asList(loader, live ? context : null, ClassLoader.getSystemClassLoader())) {
            for (String binaryName : NamePattern.binaryNames(name)) {
                try {
                    return Class.forName(binaryName, false, candidate);
                } catch (ClassNotFoundException notThisOne) {
                    // It may be a nested class, or belong to the next loader.
                } catch (LinkageError broken) {
                    throw new Unfit("class " + name + " cannot be loaded: " + Causes.describe(broken));
                }
            }
        }
        throw new Unfit("class " + name + " not found" + (name.contains(".") ? "" : "; write its package too"));
    }

    /** Whether the caller can be given this exception. An async method delivers any through what it returns. */
    boolean mayThrow(Class<?> exception) {
        return RuntimeException.class.isAssignableFrom(exception)
                || Error.class.isAssignableFrom(exception)
                || returned.isAsync()
                || method.exceptions.stream().anyMatch(declared -> declared.isAssignableFrom(exception));
    }

    /** The object that paths and private fallbacks see. */
    @Nullable
    Object realSelf(@Nullable Object self) {
        return self != null && woven.onSpringProxy ? SpringProxies.unwrap(self) : self;
    }

    void problem(String key, @Nullable String problem) {
        rule.status.problem(key + ": " + problem);
    }

    /** A problem that leaves the rule working. */
    void warning(String key, String problem) {
        rule.status.warning(key + ": " + problem);
    }

    /** Links one part of the rule. If it is unfit, reports that and returns null, and the rule runs without it. */
    <T> @Nullable T optionally(String key, Supplier<T> link) {
        try {
            return link.get();
        } catch (Unfit unfit) {
            problem(key, unfit.getMessage());
        } catch (LinkageError | TypeNotPresentException broken) {
            problem(key, "cannot be linked: " + Causes.describe(broken));
        }
        return null;
    }
}
