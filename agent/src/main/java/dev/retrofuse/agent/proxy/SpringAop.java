package dev.retrofuse.agent.proxy;

import static java.lang.invoke.MethodType.methodType;
import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.jvm.ClassFiles;
import dev.retrofuse.agent.jvm.Internals;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The few members of the app's Spring AOP that are needed to read a proxy's chain and run it. They date from Spring 2. */
final class SpringAop {
    private static final String FRAMEWORK = "org.springframework.aop.framework.";

    private final ClassLoader loader;
    private final Class<?> interceptorType;
    private final MethodHandle handlerOf;
    private final MethodHandle configOf;
    private final MethodHandle chainOf;
    private final MethodHandle targetSourceOf;
    private final MethodHandle advisorsOf;
    private final MethodHandle adviceOf;
    private final MethodHandle isStatic;
    private final MethodHandle targetOf;
    private final MethodHandle targetClassOf;
    private final MethodHandle exposesProxy;
    private final MethodHandle setCurrentProxy;
    private final MethodHandle newInvocation;
    private final MethodHandle proceed;
    private final MethodHandle argumentsOf;

    SpringAop(Class<?> proxyClass) throws ReflectiveOperationException {
        loader = requireNonNull(ClassFiles.supertype(proxyClass, "org.springframework.aop.SpringProxy"))
                .getClassLoader();
        MethodHandles.Lookup lookup = Internals.lookup();
        Class<?> config = load(FRAMEWORK + "AdvisedSupport");
        Class<?> source = load("org.springframework.aop.TargetSource");
        Class<?> invocation = load(FRAMEWORK + "ReflectiveMethodInvocation");
        boolean jdk = Proxy.isProxyClass(proxyClass);
        interceptorType = load("org.aopalliance.intercept.MethodInterceptor");
        handlerOf = jdk
                ? lookup.findGetter(Proxy.class, "h", InvocationHandler.class)
                : lookup.unreflectGetter(proxyClass.getDeclaredField("CGLIB$CALLBACK_0"));
        configOf = lookup.findGetter(
                load(FRAMEWORK + (jdk ? "JdkDynamicAopProxy" : "CglibAopProxy$DynamicAdvisedInterceptor")),
                "advised",
                config);
        chainOf = lookup.findVirtual(
                config,
                "getInterceptorsAndDynamicInterceptionAdvice",
                methodType(List.class, Method.class, Class.class));
        // A proxy and its config are both Advised.
        Class<?> advised = load(FRAMEWORK + "Advised");
        targetSourceOf = lookup.findVirtual(advised, "getTargetSource", methodType(source));
        advisorsOf = lookup.unreflect(advised.getMethod("getAdvisors"));
        adviceOf = lookup.unreflect(load("org.springframework.aop.Advisor").getMethod("getAdvice"));
        isStatic = lookup.findVirtual(source, "isStatic", methodType(boolean.class));
        targetOf = lookup.findVirtual(source, "getTarget", methodType(Object.class));
        targetClassOf = lookup.findVirtual(config, "getTargetClass", methodType(Class.class));
        exposesProxy = lookup.findVirtual(config, "isExposeProxy", methodType(boolean.class));
        setCurrentProxy = lookup.findStatic(
                load(FRAMEWORK + "AopContext"), "setCurrentProxy", methodType(Object.class, Object.class));
        newInvocation = lookup.findConstructor(
                invocation,
                methodType(
                        void.class, Object.class, Object.class, Method.class, Object[].class, Class.class, List.class));
        Class<?> joinPoint = load("org.aopalliance.intercept.MethodInvocation");
        proceed = lookup.findVirtual(joinPoint, "proceed", methodType(Object.class));
        argumentsOf = lookup.findVirtual(joinPoint, "getArguments", methodType(Object[].class));
    }

    /** The proxy's {@code AdvisedSupport}. */
    Object config(Object proxy) throws Throwable {
        return configOf.invoke(handlerOf.invoke(proxy));
    }

    /** False if each call borrows, creates or looks up its target. */
    boolean hasFixedTarget(Object config) throws Throwable {
        return (boolean) isStatic.invoke(targetSourceOf.invoke(config));
    }

    @Nullable
    Object fixedTarget(Object config) throws Throwable {
        return targetOf.invoke(targetSourceOf.invoke(config));
    }

    /** Spring's own list, which must not be changed. */
    List<?> chain(Object config, Method method, @Nullable Object target) throws Throwable {
        return (List<?>)
                chainOf.invoke(config, method, target != null ? target.getClass() : targetClassOf.invoke(config));
    }

    /** For all the proxy's methods. */
    List<Object> allAdvice(Object proxy) throws Throwable {
        List<Object> advice = new ArrayList<>();
        for (Object advisor : (Object[]) advisorsOf.invoke(proxy)) {
            advice.add(adviceOf.invoke(advisor));
        }
        return advice;
    }

    boolean exposesProxy(Object config) throws Throwable {
        return (boolean) exposesProxy.invoke(config);
    }

    /** Returns the one before. */
    @Nullable
    Object setCurrentProxy(@Nullable Object proxy) throws Throwable {
        return setCurrentProxy.invoke(proxy);
    }

    Object invocation(Object proxy, @Nullable Object target, Method method, @Nullable Object[] arguments, List<?> chain)
            throws Throwable {
        return newInvocation.invoke(proxy, target, method, arguments, target == null ? null : target.getClass(), chain);
    }

    @Nullable
    Object proceed(Object invocation) throws Throwable {
        return proceed.invoke(invocation);
    }

    @Nullable
    Object[] arguments(Object invocation) throws Throwable {
        return (Object[]) argumentsOf.invoke(invocation);
    }

    /** The advice as a {@code MethodInterceptor}. Spring calls nothing on those but {@code invoke}. */
    Object interceptor(Advice advice) {
        return Proxy.newProxyInstance(
                loader, new Class<?>[] {interceptorType}, (self, method, arguments) -> advice.around(arguments[0]));
    }

    private Class<?> load(String name) throws ClassNotFoundException {
        return Class.forName(name, false, loader);
    }

    interface Advice {
        @Nullable
        Object around(Object invocation) throws Throwable;
    }
}
