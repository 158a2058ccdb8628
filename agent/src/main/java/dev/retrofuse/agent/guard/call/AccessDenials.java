package dev.retrofuse.agent.guard.call;

import dev.retrofuse.agent.jvm.ClassFiles;
import dev.retrofuse.internal.Causes;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Knows the exceptions by which an app refuses a caller access, and whether one method's body has thrown any. If the
 * body checks access, a fallback or a cache would bypass that check.
 */
public final class AccessDenials {
    private static final Pattern DENIAL = Pattern.compile("java\\.lang\\.SecurityException"
            + "|org\\.springframework\\.security\\.(access\\.AccessDenied|core\\.Authentication)Exception"
            + "|(javax|jakarta)\\.ejb\\.(EJBAccess|AccessLocal)Exception"
            + "|org\\.apache\\.shiro\\.authz\\.AuthorizationException");

    /** A subtype of one of the above which says that the user store is down, and nothing about the caller. */
    private static final String OUTAGE = "org.springframework.security.authentication.AuthenticationServiceException";

    private static final ClassValue<Boolean> IS_DENIAL = new ClassValue<Boolean>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return ClassFiles.isA(type, name -> DENIAL.matcher(name).matches())
                    && !ClassFiles.isA(type, OUTAGE::equals);
        }
    };

    private final AtomicBoolean seenInBody;
    private final Consumer<Throwable> report;

    /** @param seenInBody outlasts a reload */
    public AccessDenials(AtomicBoolean seenInBody, Consumer<Throwable> report) {
        this.seenInBody = seenInBody;
        this.report = report;
    }

    public static boolean isDenial(Throwable thrown) {
        return Causes.find(thrown, cause -> IS_DENIAL.get(cause.getClass())) != null;
    }

    boolean seenInBody() {
        return seenInBody.get();
    }

    void noteInBody(Throwable denial) {
        seenInBody.set(true);
        report.accept(denial);
    }
}
