package dev.retrofuse.agent.link.reflect;

import dev.retrofuse.agent.guard.call.Exemption;
import dev.retrofuse.agent.guard.call.Invoker;
import dev.retrofuse.agent.jvm.Internals;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/** Calls a method through a handle, which is made on first use: most rules never call their body or fallbacks. */
final class HandleInvoker implements Invoker {
    private static final MethodType SHAPE = MethodType.methodType(Object.class, Object.class, Object[].class);

    private final Member member;
    private final boolean exactly;
    private final Class<?> returning;

    /** Handles are immutable, so a race only makes a second one. */
    private @Nullable MethodHandle handle;

    HandleInvoker(Member member, boolean exactly, Class<?> returning) {
        this.member = member;
        this.exactly = exactly;
        this.returning = returning;
    }

    @Override
    public @Nullable Object invoke(@Nullable Object self, @Nullable Object[] arguments) throws Throwable {
        MethodHandle known = handle;
        if (known == null) {
            known = Exemption.asAgent(this::find);
            handle = known;
        }
        return (Object) known.invokeExact(self, arguments);
    }

    private MethodHandle find() {
        MethodHandles.Lookup lookup = Internals.lookup();
        MethodHandle found;
        try {
            if (member.isStatic()) {
                found = lookup.findStatic(member.owner, member.name, member.type)
                        .asFixedArity();
                found = MethodHandles.dropArguments(found, 0, Object.class);
            } else if (exactly) {
                found = lookup.findSpecial(member.owner, member.name, member.type, member.owner)
                        .asFixedArity();
            } else {
                found = lookup.findVirtual(member.owner, member.name, member.type)
                        .asFixedArity();
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot call " + member, e);
        }
        return found.asType(found.type().changeReturnType(returning))
                .asSpreader(Object[].class, member.type.parameterCount())
                .asType(SHAPE);
    }
}
