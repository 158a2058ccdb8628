package dev.retrofuse.agent.link.fallback;

import dev.retrofuse.agent.config.error.Spelling;
import dev.retrofuse.agent.guard.call.Invoker;
import dev.retrofuse.agent.guard.fallback.FallbackRequest;
import dev.retrofuse.agent.link.argument.OneShot;
import dev.retrofuse.agent.link.argument.UsedArguments;
import dev.retrofuse.agent.link.library.SpringBeans;
import dev.retrofuse.agent.link.method.Returned;
import dev.retrofuse.agent.link.method.Target;
import dev.retrofuse.agent.link.reflect.LinkException;
import dev.retrofuse.agent.link.reflect.Member;
import dev.retrofuse.agent.proxy.SpringProxies;
import dev.retrofuse.internal.Causes;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The methods of one name, in one class, that can stand in for the protected method; the most specific comes first. */
final class Overloads {
    private static final Object[] NO_ARGUMENTS = {};

    private final Target target;
    private final boolean mayGetUsedArguments;
    private final boolean mayMeetProxy;
    private final List<Overload> fitting = new ArrayList<>();

    /**
     * @param elsewhere whether this is another class than the protected one, so that it may take the protected object
     * @param staticOnly whether there is no object to call a method on
     * @throws LinkException if none fits
     */
    Overloads(Class<?> owner, String name, Target target, boolean elsewhere, boolean staticOnly) {
        this.target = target;
        this.mayGetUsedArguments = UsedArguments.arePossible(target);
        this.mayMeetProxy = target.woven.onSpringProxy || SpringProxies.isProxy(target.subject);
        List<Member> members = Member.named(owner, name, elsewhere ? owner : target.method.owner);
        if (members.isEmpty()) {
            throw new LinkException(
                    owner.getName() + " has no method " + name + Spelling.suggestion(name, Member.allNames(owner)));
        }
        List<String> found = new ArrayList<>();
        Map<Optional<Class<?>>, List<Overload>> byCause = new LinkedHashMap<>();
        for (Member member : members) {
            try {
                if (staticOnly && !member.isStatic()) {
                    throw new LinkException("is not static, as the fallback of a static method must be");
                }
                Overload overload = fit(member, elsewhere && !target.method.isStatic());
                byCause.computeIfAbsent(Optional.ofNullable(overload.causeType), cause -> new ArrayList<>())
                        .add(overload);
            } catch (LinkException e) {
                found.add(member + ", which " + e.getMessage());
            }
        }
        if (byCause.isEmpty()) {
            throw new LinkException("expected a method like " + target.method + " in " + owner.getName()
                    + ", with those arguments or none and optionally the cause last; found "
                    + String.join("; and ", found));
        }
        byCause.values().forEach(rivals -> fitting.add(mostSpecific(rivals)));
        fitting.sort(Comparator.comparingInt((Overload overload) -> overload.specificity)
                .reversed());
        if (!target.live) {
            for (Class<?> argument : UsedArguments.declared(target)) {
                fitting.forEach(overload -> overload.warnIfGiven(argument));
            }
        }
    }

    boolean needsInstance() {
        return fitting.stream().anyMatch(overload -> !overload.member.isStatic());
    }

    /** The call to make on this receiver; null if every overload is for another kind of cause. */
    @Nullable
    Invoker choose(FallbackRequest request, @Nullable Object receiver) {
        for (Overload overload : fitting) {
            Class<?> causeType = overload.causeType;
            Throwable cause =
                    causeType == null ? null : Causes.find(request.cause(), each -> suitsAnyAsNarrow(overload, each));
            if (causeType == null || causeType.isInstance(cause)) {
                overload.warnOfUsedArguments(request);
                Object on = receiver == null ? null : SpringBeans.receiverFor(overload.member, receiver);
                return (self, arguments) -> overload.invoker.invoke(
                        on, overload.arguments(request.self, request.argumentsIn(arguments), cause));
            }
        }
        return null;
    }

    /**
     * Like {@link #choose}, where the receiver is the same for every call or is the protected object itself.
     *
     * @param receiver null for the protected object
     */
    @Nullable
    Invoker chooseOnFixed(FallbackRequest request, @Nullable Object receiver) {
        Overload best = fitting.get(0);
        if (best.causeType != null || mayMeetProxy) {
            return choose(request, receiver == null ? request.self : receiver);
        }
        best.warnOfUsedArguments(request);
        Object on = receiver == null ? request.self : receiver;
        return (self, arguments) ->
                best.invoker.invoke(on, best.arguments(request.self, request.argumentsIn(arguments), null));
    }

    /** Whether an equally specific overload takes this cause. Among such overloads, the outermost cause decides. */
    private boolean suitsAnyAsNarrow(Overload overload, Throwable cause) {
        for (Overload other : fitting) {
            if (other.specificity == overload.specificity
                    && other.causeType != null
                    && other.causeType.isInstance(cause)) {
                return true;
            }
        }
        return false;
    }

    /** Chooses among overloads for one kind of cause. A tie is reported, and always goes the same way. */
    private Overload mostSpecific(List<Overload> rivals) {
        List<Overload> best = rivals.stream()
                .filter(overload -> rivals.stream().noneMatch(other -> other.beats(overload)))
                .sorted(Comparator.comparing(overload -> overload.member.toString()))
                .collect(Collectors.toList());
        if (best.size() > 1) {
            target.problem(
                    "fallbacks",
                    best.stream().map(overload -> overload.member.toString()).collect(Collectors.joining(" and "))
                            + " fit " + target.woven + " equally well, and the first is called; name a method that has"
                            + " no such overloads, if need be in a class on fallback-classpath");
        }
        return best.get(0);
    }

    private Overload fit(Member member, boolean mayTakeSelf) {
        Overload overload = matchParameters(member, mayTakeSelf);
        if (overload == null) {
            throw new LinkException("takes other arguments");
        }
        if (target.returned.callback != null && !overload.takesArguments) {
            throw new LinkException("does not take the callback to answer through");
        }
        for (Class<?> exception : member.exceptions) {
            if (!target.mayThrow(exception)) {
                throw new LinkException(
                        "throws " + exception.getName() + ", and the protected method does not declare that");
            }
        }
        return overload;
    }

    private @Nullable Overload matchParameters(Member member, boolean mayTakeSelf) {
        List<Class<?>> parameters = member.type.parameterList();
        for (boolean takesArguments : new boolean[] {true, false}) {
            for (boolean takesSelf : mayTakeSelf ? new boolean[] {false, true} : new boolean[] {false}) {
                List<Class<?>> offered =
                        new ArrayList<>(takesSelf ? Collections.singleton(target.subject) : Collections.emptySet());
                offered.addAll(takesArguments ? target.method.type.parameterList() : Collections.emptyList());
                int extra = parameters.size() - offered.size();
                Class<?> cause = extra == 1 ? parameters.get(offered.size()) : null;
                if ((extra == 0 || (cause != null && Throwable.class.isAssignableFrom(cause)))
                        && accepts(parameters, offered)) {
                    return new Overload(member, takesSelf, takesArguments, cause);
                }
            }
        }
        return null;
    }

    private static boolean accepts(List<Class<?>> parameters, List<Class<?>> offered) {
        for (int i = 0; i < offered.size(); i++) {
            if (!Returned.boxed(parameters.get(i)).isAssignableFrom(Returned.boxed(offered.get(i)))) {
                return false;
            }
        }
        return true;
    }

    private final class Overload {
        final Member member;
        final Invoker invoker;
        final @Nullable Class<?> causeType;
        final int specificity;
        private final boolean takesSelf;
        private final boolean takesArguments;

        Overload(Member member, boolean takesSelf, boolean takesArguments, @Nullable Class<?> causeType) {
            Class<?> returning = target.returned.accept(member);
            if (returning == null) {
                throw new LinkException("returns " + member.genericReturn.getTypeName() + " rather than "
                        + target.returned.generic.getTypeName());
            }
            this.member = member;
            this.invoker = member.invoker(returning);
            this.takesSelf = takesSelf;
            this.takesArguments = takesArguments;
            this.causeType = causeType;
            this.specificity = rank();
        }

        /** A narrower cause counts most, then taking the arguments, then how exactly their types match. */
        private int rank() {
            int causeDepth = 0;
            for (Class<?> type = causeType; type != null; type = type.getSuperclass()) {
                causeDepth++;
            }
            List<Class<?>> exactly = target.method.type.parameterList();
            boolean exact = Collections.indexOfSubList(member.type.parameterList(), exactly) >= 0;
            return causeDepth * 8 + (takesArguments ? 4 : 0) + (exact ? 2 : 0) + (takesSelf ? 1 : 0);
        }

        /** At equal rank, as javac has it: no boxing comes before boxing, and then subtypes before supertypes. */
        boolean beats(Overload other) {
            if (specificity != other.specificity) {
                return specificity > other.specificity;
            }
            if (boxes() != other.boxes()) {
                return other.boxes();
            }
            return this != other
                    && IntStream.range(0, member.type.parameterCount())
                            .allMatch(i ->
                                    other.member.type.parameterType(i).isAssignableFrom(member.type.parameterType(i)));
        }

        private boolean boxes() {
            MethodType given = target.method.type;
            return takesArguments
                    && IntStream.range(0, given.parameterCount())
                            .anyMatch(i -> given.parameterType(i).isPrimitive()
                                    != member.type
                                            .parameterType(takesSelf ? i + 1 : i)
                                            .isPrimitive());
        }

        void warnOfUsedArguments(FallbackRequest request) {
            if (takesArguments && mayGetUsedArguments) {
                OneShot.among(request.arguments).forEach(argument -> warnIfGiven(argument.getClass()));
            }
        }

        void warnIfGiven(Class<?> oneShot) {
            if (takesArguments) {
                UsedArguments.warnOfFallback(member, oneShot, target);
            }
        }

        @Nullable
        Object[] arguments(@Nullable Object self, @Nullable Object[] original, @Nullable Throwable cause) {
            @Nullable Object[] passed = takesArguments ? original : NO_ARGUMENTS;
            if (!takesSelf && cause == null) {
                return passed;
            }
            @Nullable Object[] all = new Object[member.type.parameterCount()];
            System.arraycopy(passed, 0, all, takesSelf ? 1 : 0, passed.length);
            if (takesSelf) {
                all[0] = target.realSelf(self);
            }
            if (cause != null) {
                all[all.length - 1] = cause;
            }
            return all;
        }
    }
}
