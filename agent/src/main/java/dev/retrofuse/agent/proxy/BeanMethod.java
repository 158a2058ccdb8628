package dev.retrofuse.agent.proxy;

import dev.retrofuse.agent.jvm.ClassFiles;
import dev.retrofuse.agent.jvm.Log;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What a method's annotations ask of a framework. They are gathered from all its declarations, from their classes and
 * from the annotations' own, and known by simple name, since each framework has its own package for the same idea.
 */
final class BeanMethod {
    private static final Pattern ACCESS_CHECK =
            Pattern.compile("(Pre|Post)(Authorize|Filter)|Secured|RolesAllowed|DenyAll"
                    + "|Authenticated|PermissionsAllowed|Requires(Roles|Permissions|Authentication|User|Guest)");
    private static final Pattern TRANSACTION = Pattern.compile("Transactional");
    private static final Pattern RETRY = Pattern.compile("Retry|Retryable");
    private static final Pattern CACHE = Pattern.compile("Cacheable|CacheResult");
    private static final Pattern ASYNC = Pattern.compile("Async|Asynchronous");

    private final Set<Class<?>> annotations = new HashSet<>();

    BeanMethod(Class<?> subject, String name, int parameterCount) {
        Deque<AnnotatedElement> unread = new ArrayDeque<>();
        for (Class<?> type : ClassFiles.supertypes(subject)) {
            unread.add(type);
            try {
                // By count, since an override of a generic method has other parameter types.
                Arrays.stream(type.getDeclaredMethods())
                        .filter(method -> method.getName().equals(name) && method.getParameterCount() == parameterCount)
                        .forEach(unread::add);
            } catch (LinkageError absentType) {
                Log.debug("no framework can read the methods of " + type.getName() + " either: " + absentType);
            }
        }
        while (!unread.isEmpty()) {
            for (Annotation annotation : unread.remove().getDeclaredAnnotations()) {
                if (annotations.add(annotation.annotationType())) {
                    unread.add(annotation.annotationType());
                }
            }
        }
    }

    boolean checksAccess() {
        return has(ACCESS_CHECK);
    }

    boolean filtersResult() {
        return has(Pattern.compile("PostFilter"));
    }

    boolean isTransactional() {
        return has(TRANSACTION);
    }

    boolean isRetried() {
        return has(RETRY);
    }

    boolean isCached() {
        return has(CACHE);
    }

    boolean onlyEvicts() {
        return has(Pattern.compile("CacheEvict|CacheRemove(All)?"))
                && !has(Pattern.compile("Cacheable|CacheResult|CachePut|Caching"));
    }

    boolean isOfDecorator() {
        return has(Pattern.compile("Decorator"));
    }

    boolean runsOnAnotherThread() {
        return has(ASYNC);
    }

    /** Whether CDI or Micronaut runs an interceptor for it that might refuse a caller. */
    boolean mayBeRefused() {
        return checksAccess()
                || has(Pattern.compile("Interceptors"))
                || annotations.stream()
                        .filter(type -> !is(type, TRANSACTION)
                                && !is(type, CACHE)
                                && !type.getName().startsWith("io.micronaut."))
                        .flatMap(type -> Arrays.stream(type.getDeclaredAnnotations()))
                        .anyMatch(meta -> is(meta.annotationType(), Pattern.compile("InterceptorBinding|Around")));
    }

    private boolean has(Pattern simpleName) {
        return annotations.stream().anyMatch(type -> is(type, simpleName));
    }

    private static boolean is(Class<?> type, Pattern simpleName) {
        String name = type.getName();
        return simpleName.matcher(name.substring(name.lastIndexOf('.') + 1)).matches();
    }
}
