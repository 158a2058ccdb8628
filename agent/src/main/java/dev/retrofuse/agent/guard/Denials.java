package dev.retrofuse.agent.guard;

import dev.retrofuse.agent.jvm.ClassFiles;
import dev.retrofuse.internal.Causes;
import java.util.regex.Pattern;

/** Knows the exceptions by which an app refuses a caller access. */
final class Denials {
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

    private Denials() {}

    static boolean isDenial(Throwable thrown) {
        return Causes.find(thrown, cause -> IS_DENIAL.get(cause.getClass())) != null;
    }
}
