package dev.retrofuse.agent.weave;

import dev.retrofuse.agent.bridge.Activation;
import dev.retrofuse.agent.bridge.Bridge;
import dev.retrofuse.agent.bridge.Orphan;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.implementation.bytecode.assign.Assigner;
import org.jspecify.annotations.Nullable;

/**
 * The code that is copied into each protected method. It adds no member to the class and names only the bridge. Byte
 * Buddy builds the argument array, and boxes the result, at the place where each is read, so a healthy call does neither.
 */
@SuppressWarnings({"UnusedVariable", "UnusedMethod"}) // Assigning to a parameter here writes to the woven method.
final class GuardAdvice {
    private GuardAdvice() {}

    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(
            @SiteId int site,
            @Advice.This(optional = true, typing = Assigner.Typing.DYNAMIC) @Nullable Object self,
            @Advice.Argument(value = 0, optional = true, typing = Assigner.Typing.DYNAMIC) @Nullable Object first,
            @Advice.Argument(value = 1, optional = true, typing = Assigner.Typing.DYNAMIC) @Nullable Object second,
            @Advice.Argument(value = 2, optional = true, typing = Assigner.Typing.DYNAMIC) @Nullable Object third,
            @Advice.AllArguments @Nullable Object[] arguments,
            @Advice.Local("call") @Nullable Activation call) {
        call = Bridge.enter(site);
        if (call == Activation.NEEDS_LEADING_ARGUMENTS) {
            call = Bridge.enter(site, self, first, second, third);
        }
        if (call == Activation.NEEDS_ARGUMENTS) {
            call = Bridge.enter(site, self, arguments);
        }
        return call != null && call.skipsBody;
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class)
    static void exit(
            @Advice.This(optional = true, typing = Assigner.Typing.DYNAMIC) @Nullable Object self,
            @Advice.AllArguments @Nullable Object[] arguments,
            @Advice.Local("call") @Nullable Activation call,
            @Advice.Return(readOnly = false, typing = Assigner.Typing.DYNAMIC) @Nullable Object result,
            @Advice.Thrown(readOnly = false) @Nullable Throwable thrown) {
        if (call != null) {
            try {
                if (thrown != null || !(call.trySucceed() || call.trySucceed(self, result))) {
                    Object answer = call.finish(self, arguments, result, thrown);
                    if (answer != Activation.UNTOUCHED) {
                        result = answer;
                        thrown = null;
                    }
                }
            } catch (Throwable replacement) {
                thrown = replacement;
            }
            call.running = false;
            Orphan orphan = call.holdsLease ? call.orphan : null;
            if (orphan != null) {
                synchronized (Orphan.LOCK) {
                    orphan.next = Orphan.first;
                    Orphan.first = orphan;
                }
            }
        }
    }

    /** The woven method's place in the bridge's table. */
    @Retention(RetentionPolicy.RUNTIME)
    @interface SiteId {}
}
