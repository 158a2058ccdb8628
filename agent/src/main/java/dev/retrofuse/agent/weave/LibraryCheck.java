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
    private final Map<@Nullable ClassLoader, Map<String, Boolean>> fitsByRule = new WeakHashMap<>();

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

    /** The first answer of no is reported on the rule. */
    boolean fits(@Nullable ClassLoader loader, Selector selector) {
        RequiresSpec requires = selector.requires;
        if (requires == null || requires.needs.isEmpty() || selector.off) {
            return true;
        }
        Map<String, Boolean> known = answersFor(loader);
        Boolean fits = known.get(selector.rule);
        if (fits == null) {
            // Outside any lock of ours, since reading runs the loader's code.
            String misfit = misfit(requires, loader);
            RuleStatus status = statuses.apply(selector.rule);
            if (misfit != null && status != null) {
                status.failure("it stays off: " + misfit);
            }
            fits = misfit == null;
            known.put(selector.rule, fits);
        }
        return fits;
    }

    private synchronized Map<String, Boolean> answersFor(@Nullable ClassLoader loader) {
        fitsByRule.putIfAbsent(loader, new ConcurrentHashMap<>());
        return requireNonNull(fitsByRule.get(loader));
    }

    /** Null if the library fits, or if the loader has no class file of it to judge by. */
    private static @Nullable String misfit(RequiresSpec requires, @Nullable ClassLoader loader) {
        try {
            if (read(loader, requires.library) == null) {
                return null;
            }
            for (RequiresSpec.Need need : requires.needs) {
                byte[] classFile = read(loader, need.className);
                if (classFile == null || (need.member != null && !declares(classFile, need.member))) {
                    return "it is for " + requires.versions + ", and the app's version has no " + need
                            + ", which its \"" + need.key + "\" needs";
                }
            }
            return null;
        } catch (IOException unreadable) {
            return "the class files of its library cannot be read: " + unreadable;
        }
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
