package dev.retrofuse.agent.telemetry;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.jvm.ClassFiles;
import dev.retrofuse.agent.jvm.Fields;
import dev.retrofuse.agent.jvm.SpringFactories;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Lists the beans that Spring has made. Asking a context for a bean by its type could make one. */
final class SpringSingletons {
    private SpringSingletons() {}

    /** Those of the contexts that have finished starting, so that their registries are configured. */
    static List<Object> of(Class<?> factoryType) throws ReflectiveOperationException {
        Method names = factoryType.getMethod("getSingletonNames");
        Method isMade = factoryType.getMethod("containsSingleton", String.class);
        Method singleton = factoryType.getMethod("getSingleton", String.class);
        List<Object> beans = new ArrayList<>();
        for (Object factory : SpringFactories.of(factoryType)) {
            for (String name : isRunning(factory, factoryType) ? (String[]) names.invoke(factory) : new String[0]) {
                Object bean = (Boolean) isMade.invoke(factory, name) ? singleton.invoke(factory, name) : null;
                if (bean != null) {
                    beans.add(bean);
                }
            }
        }
        return beans;
    }

    /** A factory knows its context only as something that beans may have injected. */
    private static boolean isRunning(Object factory, Class<?> factoryType) throws ReflectiveOperationException {
        Object injectable = new Fields.Reader(factoryType.getDeclaredField("resolvableDependencies")).read(factory);
        for (Object candidate : ((Map<?, ?>) requireNonNull(injectable)).values()) {
            Class<?> context = ClassFiles.supertype(
                    candidate.getClass(), "org.springframework.context.ConfigurableApplicationContext");
            if (context != null) {
                return (Boolean) context.getMethod("isRunning").invoke(candidate);
            }
        }
        return false;
    }
}
