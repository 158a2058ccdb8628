package dev.retrofuse.agent.link.fallback;

import dev.retrofuse.agent.config.expr.MethodName;
import dev.retrofuse.agent.config.expr.ValuePath;
import dev.retrofuse.agent.guard.call.Invoker;
import dev.retrofuse.agent.guard.fallback.FallbackRequest;
import dev.retrofuse.agent.jvm.Internals;
import dev.retrofuse.agent.link.method.Target;
import dev.retrofuse.agent.link.path.PathReader;
import dev.retrofuse.agent.link.reflect.LinkException;
import dev.retrofuse.agent.link.reflect.Member;
import dev.retrofuse.agent.proxy.Placement;
import dev.retrofuse.agent.proxy.SpringProxies;
import dev.retrofuse.internal.Causes;
import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A {@code method} fallback in any of its forms: finds the object to call, and the overload for the cause. */
public final class FallbackMethod {
    /** The one instance of each class whose instance methods are fallbacks. */
    private static final ClassValue<Singleton> INSTANCES = new ClassValue<Singleton>() {
        @Override
        protected Singleton computeValue(Class<?> type) {
            return new Singleton(type);
        }
    };

    private final String key;
    private final Target target;
    private final Function<FallbackRequest, @Nullable Invoker> choice;

    /** @throws LinkException if it can already be seen that no method fits */
    public FallbackMethod(MethodName name, String key, Target target) {
        this.key = key;
        this.target = target;
        if (name.path != null) {
            choice = atPath(name.path, name.name);
        } else if (name.type != null) {
            choice = inClass(target.load(name.type), name.name);
        } else if (Placement.isEjbView(target.subject)
                && Member.named(target.subject, name.name).isEmpty()) {
            // An EJB's proxy has only the business interface's methods, so the fallback is looked up on the real bean.
            choice = onReceiver(name.name, request -> request.self);
        } else {
            Overloads overloads = new Overloads(target.subject, name.name, target, false, target.method.isStatic());
            choice = request -> overloads.chooseOnFixed(request, null);
        }
    }

    /** Null if the entry does not apply to this call. */
    public @Nullable Invoker choose(FallbackRequest request) {
        return choice.apply(request);
    }

    private Function<FallbackRequest, @Nullable Invoker> inClass(Class<?> type, String name) {
        Overloads overloads = new Overloads(type, name, target, true, false);
        Singleton singleton = INSTANCES.get(type);
        if (overloads.needsInstance()) {
            singleton.constructor();
        }
        boolean instantiate = overloads.needsInstance();
        return request -> {
            try {
                return overloads.chooseOnFixed(request, singleton.prepare(instantiate));
            } catch (LinkException e) {
                target.problem(key, e.getMessage());
                return null;
            }
        };
    }

    /** The object's class is known only when it is reached, but its declared type may already show a mismatch. */
    private Function<FallbackRequest, @Nullable Invoker> atPath(ValuePath path, String name) {
        PathReader reader = new PathReader(path, path.steps.size() - 1, key, target, null);
        Class<?> declared = reader.declaredType();
        if (declared != null
                && (!Member.named(declared, name).isEmpty() || (!target.live && PathReader.isConcrete(declared)))) {
            Overloads unused = new Overloads(declared, name, target, true, false);
        }
        return onReceiver(name, request -> {
            Object receiver = reader.read(request.self, request.arguments, null);
            if (receiver == null) {
                target.problem(key, "skipped, because the object before ." + name + " in " + path + " was null");
            }
            return receiver;
        });
    }

    private Function<FallbackRequest, @Nullable Invoker> onReceiver(
            String name, Function<FallbackRequest, @Nullable Object> find) {
        Map<Class<?>, Optional<Overloads>> byClass = new ConcurrentHashMap<>();
        return request -> {
            Object receiver = find.apply(request);
            if (receiver == null) {
                return null;
            }
            Class<?> type = SpringProxies.unwrap(receiver).getClass();
            Optional<Overloads> overloads = byClass.get(type);
            if (overloads == null) {
                overloads = Optional.ofNullable(
                        target.optionally(key, () -> new Overloads(type, name, target, true, false)));
                byClass.put(type, overloads);
            }
            return overloads.isPresent() ? overloads.get().choose(request, receiver) : null;
        };
    }

    /** Initialises the class, and makes its instance, when a fallback is first needed. A failure is tried again. */
    private static final class Singleton {
        private final Class<?> type;
        private final Lock lock = new ReentrantLock();
        private volatile boolean initialised;
        private volatile @Nullable Object instance;

        Singleton(Class<?> type) {
            this.type = type;
        }

        Constructor<?> constructor() {
            try {
                if (!Modifier.isAbstract(type.getModifiers())) {
                    return type.getDeclaredConstructor();
                }
            } catch (NoSuchMethodException none) {
                // Reported below, with the same message as an abstract class.
            }
            throw new LinkException(
                    "expected a static method, or a constructor without arguments, in " + type.getName());
        }

        @Nullable
        Object prepare(boolean instantiate) {
            if (instance != null || (initialised && !instantiate)) {
                return instance;
            }
            lock.lock();
            try {
                Class.forName(type.getName(), true, type.getClassLoader());
                initialised = true;
                if (instantiate && instance == null) {
                    instance = Internals.lookup()
                            .unreflectConstructor(constructor())
                            .invoke();
                }
                return instance;
            } catch (Throwable failed) {
                throw new LinkException(type.getName() + " could not be set up: " + Causes.describe(failed));
            } finally {
                lock.unlock();
            }
        }
    }
}
