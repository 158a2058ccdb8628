package dev.retrofuse.agent.link.method;

import dev.retrofuse.agent.config.RuleSpec;
import dev.retrofuse.agent.config.expr.MethodPattern;
import dev.retrofuse.agent.config.expr.NamePattern;
import dev.retrofuse.agent.jvm.ClassFiles;
import dev.retrofuse.agent.link.reflect.AppLoader;
import dev.retrofuse.agent.link.reflect.FallbackClasspath;
import dev.retrofuse.agent.link.reflect.LinkException;
import dev.retrofuse.agent.link.reflect.Member;
import dev.retrofuse.agent.proxy.SpringProxies;
import dev.retrofuse.agent.status.RuleStatus;
import dev.retrofuse.agent.status.WovenMethod;
import dev.retrofuse.internal.Causes;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The method being linked, for one class of receiver, and the classes that its rule's names can reach. */
public final class Target {
    public final WovenMethod woven;
    public final Class<?> subject;
    public final RuleSpec spec;
    public final Member method;
    public final Returned returned;

    /** False for {@code check}, which may load the app's classes but must not initialise or call them. */
    public final boolean live;

    private final RuleStatus status;
    private final FallbackClasspath classpath;

    public Target(
            WovenMethod woven,
            Class<?> subject,
            RuleSpec spec,
            RuleStatus status,
            FallbackClasspath classpath,
            boolean live)
            throws ReflectiveOperationException {
        this.woven = woven;
        this.subject = subject;
        this.spec = spec;
        this.status = status;
        this.classpath = classpath;
        this.live = live;
        this.method = Member.of(woven);
        this.returned = new Returned(method, subject, CallbackParameter.find(spec.callbacks, method, subject));
    }

    /** @throws LinkException if there is no such class */
    public Class<?> load(String name) {
        // Not kept: a JDK class's guard would hold on to the first app that called it.
        ClassLoader loader = classpath.above(AppLoader.of(subject));
        ClassLoader context = Thread.currentThread().getContextClassLoader();
        for (ClassLoader candidate : Arrays.asList(loader, live ? context : null, ClassLoader.getSystemClassLoader())) {
            for (String binaryName : NamePattern.binaryNames(name)) {
                try {
                    return Class.forName(binaryName, false, candidate);
                } catch (ClassNotFoundException notThisOne) {
                    // It may be a nested class, or belong to the next loader.
                } catch (LinkageError broken) {
                    throw new LinkException("class " + name + " cannot be loaded: " + Causes.describe(broken));
                }
            }
        }
        throw new LinkException("class " + name + " not found" + (name.contains(".") ? "" : "; write its package too"));
    }

    public boolean isAmong(List<MethodPattern> patterns) {
        return patterns.stream()
                .anyMatch(pattern -> pattern.matches(woven.name, method.type.parameterList())
                        && ClassFiles.isA(subject, pattern.type::matches));
    }

    /**
     * Whether the caller can be given this exception. An async method delivers any through what it returns, and a {@code
     * clean-up} method is given none.
     */
    public boolean mayThrow(Class<?> exception) {
        return RuntimeException.class.isAssignableFrom(exception)
                || Error.class.isAssignableFrom(exception)
                || (returned.isAsync() && returned.isReplaceable())
                || isAmong(spec.cleanUp)
                || method.exceptions.stream().anyMatch(declared -> declared.isAssignableFrom(exception));
    }

    /** The object that paths and private fallbacks work on: for a Spring proxy, the bean behind it. */
    public @Nullable Object realSelf(@Nullable Object self) {
        return self != null && woven.onSpringProxy ? SpringProxies.unwrap(self) : self;
    }

    public void problem(String key, @Nullable String problem) {
        status.problem(key + ": " + problem);
    }

    /** A problem that leaves the rule working. */
    public void warning(String key, String problem) {
        status.warning(key + ": " + problem);
    }

    /** Links one part of the rule. If that fails, reports that and returns null, and the rule runs without it. */
    public <T> @Nullable T optionally(String key, Supplier<T> link) {
        try {
            return link.get();
        } catch (LinkException e) {
            problem(key, e.getMessage());
        } catch (LinkageError | TypeNotPresentException broken) {
            problem(key, "cannot be linked: " + Causes.describe(broken));
        }
        return null;
    }
}
