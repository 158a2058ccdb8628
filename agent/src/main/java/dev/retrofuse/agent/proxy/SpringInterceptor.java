package dev.retrofuse.agent.proxy;

import dev.retrofuse.agent.jvm.ClassFiles;
import java.util.regex.Pattern;

/** The kinds of interceptor in a Spring proxy's chain, by the names of their classes and supertypes. */
enum SpringInterceptor {
    /** Publishes the invocation to the aspects after it, so every part of a chain that has aspects needs it. */
    EXPOSE("aop\\.interceptor\\.ExposeInvocationInterceptor"),
    TRANSACTION("transaction\\.interceptor\\..*|dao\\.support\\.PersistenceExceptionTranslationInterceptor"),
    RETRY("(resilience\\.)?retry\\..*"),
    CACHE("cache\\..*"),
    ASYNC("aop\\.interceptor\\.AsyncExecutionInterceptor"),
    VALIDATION("validation\\..*"),
    ACCESS_CHECK("security\\..*"),
    /** The app's own advice, which may be an access check too. */
    ASPECT("aop\\.(aspectj|framework\\.adapter)\\..*|aop\\.framework\\.InterceptorAndDynamicMethodMatcher"),
    /** Likewise. In a proxy with no bean behind it, these do the method's work. */
    OTHER("");

    private static final ClassValue<SpringInterceptor> KINDS = new ClassValue<SpringInterceptor>() {
        @Override
        protected SpringInterceptor computeValue(Class<?> type) {
            for (SpringInterceptor kind : values()) {
                if (ClassFiles.isA(type, name -> kind.name.matcher(name).matches())) {
                    return kind;
                }
            }
            return type.getName().startsWith("org.apache.shiro.") ? ACCESS_CHECK : OTHER;
        }
    };

    private final Pattern name;

    SpringInterceptor(String name) {
        this.name = Pattern.compile("org\\.springframework\\.(" + name + ")");
    }

    static SpringInterceptor of(Object interceptor) {
        return KINDS.get(interceptor.getClass());
    }

    /** Whether it should end before the rule judges, retries or falls back. */
    boolean belongsInside() {
        return this == TRANSACTION || this == RETRY;
    }

    boolean mayCheckAccess() {
        return this == ACCESS_CHECK || this == ASPECT || this == OTHER;
    }
}
