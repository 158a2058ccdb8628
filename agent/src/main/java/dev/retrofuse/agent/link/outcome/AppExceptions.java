package dev.retrofuse.agent.link.outcome;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.config.expr.MethodName;
import dev.retrofuse.agent.guard.call.OwnExceptions;
import dev.retrofuse.agent.jvm.ClassFiles;
import dev.retrofuse.agent.link.method.Target;
import dev.retrofuse.agent.link.reflect.AppLoader;
import dev.retrofuse.agent.link.reflect.LinkException;
import java.lang.reflect.Constructor;
import java.time.Duration;
import java.util.Comparator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds Retrofuse's exceptions from the app's own copy of the API, so that its {@code catch} blocks match them. */
public final class AppExceptions implements OwnExceptions {
    private static final ClassValue<Constructor<?>> CONSTRUCTORS = new ClassValue<Constructor<?>>() {
        @Override
        protected Constructor<?> computeValue(Class<?> type) {
            // Every release of the API has the one with the fewest parameters, so any that is added must take more.
            return Stream.of(type.getConstructors())
                    .min(Comparator.comparingInt(Constructor::getParameterCount))
                    .orElseThrow(IllegalStateException::new);
        }
    };

    private final Target target;
    private final @Nullable ExceptionMaker wrapper;
    private final Map<String, Class<?>> types;
    private final @Nullable Object[] callArguments;

    public AppExceptions(Target target) {
        this.target = target;
        this.types = new ConcurrentHashMap<>();
        this.callArguments = new Object[0];
        MethodName name = target.spec.rejectWith;
        wrapper = name == null ? null : target.optionally("reject-with", () -> wrapper(name));
    }

    private AppExceptions(AppExceptions linked, @Nullable Object[] callArguments) {
        this.target = linked.target;
        this.wrapper = linked.wrapper;
        this.types = linked.types;
        this.callArguments = callArguments;
    }

    @Override
    public OwnExceptions forCall(@Nullable Object[] arguments) {
        return wrapper == null ? this : new AppExceptions(this, arguments);
    }

    @Override
    public Throwable circuitOpen(String breaker, Duration retryAfter) {
        return wrapped(create("dev.retrofuse.CircuitOpenException", breaker, retryAfter));
    }

    @Override
    public Throwable rejected(String message) {
        return wrapped(create("dev.retrofuse.CallRejectedException", message));
    }

    @Override
    public Throwable timedOut(String message, @Nullable Throwable cause) {
        Throwable timeout = create("dev.retrofuse.CallTimeoutException", message);
        return wrapped(cause == null ? timeout : timeout.initCause(cause));
    }

    @Override
    public Throwable interrupted() {
        InterruptedException interrupt =
                new InterruptedException("interrupted while waiting in rule " + target.spec.name);
        return target.method.exceptions.contains(InterruptedException.class)
                ? interrupt
                : wrapped(create("dev.retrofuse.CallRejectedException", interrupt.getMessage())
                        .initCause(interrupt));
    }

    private ExceptionMaker wrapper(MethodName name) {
        Class<?> type;
        try {
            type = target.load(requireNonNull(name.type, "reject-with always names a type"));
        } catch (LinkException absent) {
            if (name.otherwise == null) {
                throw absent;
            }
            return wrapper(name.otherwise);
        }
        return name.isConstructor()
                ? ExceptionMaker.constructing(type, target, true)
                : ExceptionMaker.factory(type, name.name, target);
    }

    private Throwable wrapped(Throwable own) {
        ExceptionMaker maker = wrapper;
        Throwable made = maker == null
                ? null
                : target.optionally(
                        "reject-with", () -> maker.make(String.valueOf(own.getMessage()), own, callArguments));
        return made == null ? own : made;
    }

    private Throwable create(String className, @Nullable Object... arguments) {
        // A JDK class is shared by every app in the JVM, so the type is looked up for each caller and not cached.
        Class<?> type = ClassFiles.isJdk(target.subject)
                ? seenByApp(className)
                : types.computeIfAbsent(className, this::seenByApp);
        try {
            return (Throwable) CONSTRUCTORS.get(type).newInstance(arguments);
        } catch (ReflectiveOperationException e) {
            if (e.getCause() instanceof VirtualMachineError) {
                // A full stack or heap, which the caller should meet as what it is.
                throw (VirtualMachineError) e.getCause();
            }
            throw new IllegalStateException("cannot build " + className, e);
        }
    }

    private Class<?> seenByApp(String className) {
        ClassLoader[] loaders = {
            AppLoader.of(target.subject), ClassLoader.getSystemClassLoader(), AppExceptions.class.getClassLoader()
        };
        for (ClassLoader loader : loaders) {
            try {
                return Class.forName(className, false, loader);
            } catch (ClassNotFoundException notThere) {
                // Try the next loader. An app that cannot see the API can still catch a RuntimeException.
            }
        }
        throw new IllegalStateException("the agent lacks " + className);
    }
}
