package dev.retrofuse.agent.weave;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.config.RequiresSpec;
import dev.retrofuse.agent.config.Selector;
import dev.retrofuse.agent.config.expr.MethodPattern;
import dev.retrofuse.agent.config.expr.NamePattern;
import dev.retrofuse.agent.jvm.ClassFiles;
import dev.retrofuse.agent.status.RuleStatus;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.utility.OpenedClassReader;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a rule off, as a whole, in each class loader whose version of a library lacks something that the rule {@code
 * requires}. Half a preset is worse than none: it may see every failure and no success. It loads no class.
 */
final class LibraryCheck {
    private final Function<String, @Nullable RuleStatus> statuses;
    private final Map<String, List<Selector>> byLibrary = new HashMap<>();

    /** For each loader, by a rule's name or by a need under {@code only-with}. */
    private final Map<@Nullable ClassLoader, Map<Object, Boolean>> answers = new WeakHashMap<>();

    LibraryCheck(List<Selector> selectors, Function<String, @Nullable RuleStatus> statuses) {
        this.statuses = statuses;
        for (Selector selector : selectors) {
            if (selector.requires != null) {
                byLibrary.putIfAbsent(selector.requires.library, new ArrayList<>());
                requireNonNull(byLibrary.get(selector.requires.library)).add(selector);
            }
        }
    }

    /** Such a class is looked at even if no rule matches it, or a version too old to match at all would go unreported. */
    boolean isLibrary(String className) {
        return byLibrary.containsKey(className);
    }

    void checkIfLibrary(@Nullable ClassLoader loader, String className) {
        for (Selector selector : byLibrary.getOrDefault(className, Collections.emptyList())) {
            fits(loader, selector);
        }
    }

    void removeUnfit(@Nullable ClassLoader loader, Collection<Selector> selectors) {
        for (Iterator<Selector> each = selectors.iterator(); each.hasNext(); ) {
            if (!fits(loader, each.next())) {
                each.remove();
            }
        }
    }

    /** Whether it is for a type under {@code only-with}, whose methods differ from one version to the next. */
    static boolean isForSomeVersions(Selector selector) {
        return conditionOf(selector) != null;
    }

    boolean fits(@Nullable ClassLoader loader, Selector selector) {
        return ruleFits(loader, selector) && typeFits(loader, selector);
    }

    private static RequiresSpec.@Nullable Need conditionOf(Selector selector) {
        return selector.requires == null ? null : selector.requires.conditionOf(selector.asWritten().pattern);
    }

    private boolean typeFits(@Nullable ClassLoader loader, Selector selector) {
        RequiresSpec.Need condition = conditionOf(selector);
        if (condition == null) {
            return true;
        }
        Map<Object, Boolean> known = answersFor(loader);
        Boolean fits = known.get(condition);
        if (fits == null) {
            try {
                fits = has(loader, condition);
            } catch (IOException unreadable) {
                fits = false;
                stayOff(selector, cannotRead(unreadable));
            }
            known.put(condition, fits);
        }
        return fits;
    }

    /** The first answer of no is reported on the rule. */
    private boolean ruleFits(@Nullable ClassLoader loader, Selector selector) {
        RequiresSpec requires = selector.requires;
        if (requires == null || requires.needs.isEmpty() || selector.off) {
            return true;
        }
        Map<Object, Boolean> known = answersFor(loader);
        Boolean fits = known.get(selector.rule);
        if (fits == null) {
            // Outside any lock of ours, since reading runs the loader's code.
            String misfit = misfit(requires, loader);
            if (misfit != null) {
                stayOff(selector, misfit);
            }
            fits = misfit == null;
            known.put(selector.rule, fits);
        }
        return fits;
    }

    private void stayOff(Selector selector, String why) {
        RuleStatus status = statuses.apply(selector.rule);
        if (status != null) {
            status.failure("it stays off: " + why);
        }
    }

    private synchronized Map<Object, Boolean> answersFor(@Nullable ClassLoader loader) {
        answers.putIfAbsent(loader, new ConcurrentHashMap<>());
        return requireNonNull(answers.get(loader));
    }

    /** Null if the library fits, or if the loader has no class file of it to judge by. */
    private static @Nullable String misfit(RequiresSpec requires, @Nullable ClassLoader loader) {
        try {
            if (read(loader, requires.library) == null) {
                return null;
            }
            for (RequiresSpec.Need need : requires.needs) {
                if (!has(loader, need)) {
                    return "it is for " + requires.versions + ", and the app's version has no " + need
                            + ", which its \"" + need.key + "\" needs";
                }
            }
            return null;
        } catch (IOException unreadable) {
            return cannotRead(unreadable);
        }
    }

    private static String cannotRead(IOException why) {
        return "the class files of its library cannot be read: " + why;
    }

    private static boolean has(@Nullable ClassLoader loader, RequiresSpec.Need need) throws IOException {
        for (RequiresSpec.Part part : need.anyOf) {
            byte[] classFile = read(loader, part.className);
            if (classFile != null && (part.member == null || declares(classFile, part.member))) {
                return true;
            }
        }
        return false;
    }

    private static byte @Nullable [] read(@Nullable ClassLoader loader, String typeName) throws IOException {
        for (String className : NamePattern.binaryNames(typeName)) {
            byte[] classFile = ClassFiles.read(loader, className);
            if (classFile != null) {
                return classFile;
            }
        }
        return null;
    }

    private static boolean declares(byte[] classFile, MethodPattern member) {
        boolean[] found = {false};
        ClassVisitor search = new ClassVisitor(OpenedClassReader.ASM_API) {
            @Override
            public @Nullable MethodVisitor visitMethod(
                    int access, String name, String descriptor, @Nullable String generic, String @Nullable [] thrown) {
                found[0] |= member.name.matches(name.equals("<init>") ? "new" : name)
                        && member.matchesParameters(Outline.parameterTypes(descriptor));
                return null;
            }
        };
        OpenedClassReader.of(classFile, true).accept(search, ClassReader.SKIP_CODE);
        return found[0];
    }
}
