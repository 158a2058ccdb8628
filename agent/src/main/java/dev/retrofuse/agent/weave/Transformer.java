package dev.retrofuse.agent.weave;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.config.Selector;
import dev.retrofuse.agent.jvm.ClassFiles;
import dev.retrofuse.agent.jvm.Stacks;
import dev.retrofuse.agent.status.RuleStatus;
import dev.retrofuse.agent.status.WovenMethod;
import dev.retrofuse.internal.Causes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** Weaves classes as they load or are retransformed, under one version of the rules' method patterns. */
final class Transformer {
    private static volatile boolean hasWoven;

    final Matching matching;
    private final Sites sites;
    private final Weaver.Linker linker;
    private final Runnable needsSweep;

    /** For each class that has been looked at in full, how much was wanted of it for its heirs at that time. */
    private final Map<@Nullable ClassLoader, Map<String, Integer>> examined = new WeakHashMap<>();

    /** @param needsSweep is run for a class of some rule's type, since subclasses may have loaded unseen before it */
    Transformer(Matching matching, Sites sites, Weaver.Linker linker, Runnable needsSweep) {
        this.needsSweep = needsSweep;
        this.matching = matching;
        this.sites = sites;
        this.linker = linker;
    }

    /**
     * A JDK class that the transformer needs for the first time while it is transforming that very class would fail to
     * load, for the app too. So whatever may run for JDK classes runs once beforehand.
     */
    void warmUp() {
        try {
            byte[] sample = requireNonNull(ClassFiles.read(Weaver.class.getClassLoader(), Weavable.class.getName()));
            matching.mightConcern(Weaver.class.getClassLoader(), "", sample);
            if (matching.mayMatchJdk()) {
                byte[] jdkSample = requireNonNull(ClassFiles.read(null, "java.util.Observable"));
                new Matching(Collections.emptyList(), rule -> null).match(null, jdkSample);
                // Looking for a class file that is not there takes another road through the JDK.
                ClassFiles.read(null, "absent.Class");
            }
            if (matching.mayMatchWhatWeavingUses()) {
                AdvicePreload.await();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Null leaves the class as it is. */
    byte @Nullable [] transform(
            @Nullable ClassLoader loader, String className, @Nullable Class<?> loaded, byte[] classFile) {
        if (!hasWoven) {
            Stacks.requireRoom();
        }
        // It counts as examined only once all has gone well, so a sweep takes up whatever is cut short here.
        forget(loader, className);
        Outline outline = loaded == null
                ? matching.filter.outlineIfWanted(loader, className, classFile)
                : matching.outlineOf(classFile);
        if (outline == null) {
            return null;
        }
        needsSweep.run();
        TypeHierarchy hierarchy = matching.hierarchy(loader, outline, loaded);
        Map<WovenMethod, List<Selector>> matches = weavableMatches(loader, hierarchy);
        byte[] woven = matches.isEmpty() ? null : weave(loader, classFile, matches);
        sites.set(loader, className, matches);
        if (hierarchy.complete || loaded != null) {
            noteExamined(loader, className);
        }
        if (matches.isEmpty()) {
            return null;
        }
        hasWoven = true;
        return woven;
    }

    /** None if the loader could not resolve woven code. */
    private Map<WovenMethod, List<Selector>> weavableMatches(@Nullable ClassLoader loader, TypeHierarchy hierarchy) {
        Map<WovenMethod, List<Selector>> matches = matching.match(loader, hierarchy);
        String obstacle = matches.isEmpty() ? null : BridgeAccess.obstacle(loader);
        if (obstacle != null) {
            for (Map.Entry<WovenMethod, List<Selector>> match : matches.entrySet()) {
                reportUnwoven(match.getKey(), match.getValue(), obstacle);
            }
            matches.clear();
        }
        return matches;
    }

    /** Whether a loaded class is not yet woven as the rules ask. Finding out from its file spares most a retransformation. */
    boolean isOutOfDate(Class<?> loaded, Map<Class<?>, Boolean> ofRuleType) {
        try {
            return needsWeaving(loaded, ofRuleType);
        } catch (OutOfMemoryError tryAgainLater) {
            throw tryAgainLater;
        } catch (Throwable fault) {
            giveUp(loaded, fault);
            return false;
        }
    }

    /** Leaves a class that cannot even be matched as it is, and tells the rules on its types. */
    void giveUp(Class<?> loaded, Throwable why) {
        noteExamined(loaded.getClassLoader(), loaded.getName());
        for (Class<?> supertype : ClassFiles.supertypes(loaded)) {
            for (Selector selector : matching.selectors) {
                RuleStatus status = linker.status(selector.rule);
                if (status != null && !selector.off && selector.pattern.type.matches(supertype.getName())) {
                    status.failure(loaded.getName() + " cannot be woven: " + Causes.describe(why));
                }
            }
        }
    }

    private boolean needsWeaving(Class<?> loaded, Map<Class<?>, Boolean> ofRuleType) {
        ClassLoader loader = loaded.getClassLoader();
        String name = loaded.getName();
        if (wasExamined(loader, name)) {
            return false;
        }
        if (sites.isWoven(loader, name)) {
            return true;
        }
        if (!matching.filter.mightConcern(loaded, ofRuleType)) {
            return false;
        }
        Outline outline = matching.outlineOf(loaded);
        TypeHierarchy hierarchy = outline == null ? null : matching.hierarchy(loader, outline, loaded);
        if (hierarchy == null
                || !hierarchy.complete
                || !weavableMatches(loader, hierarchy).isEmpty()) {
            return true;
        }
        noteExamined(loader, name);
        return false;
    }

    /** The JVM has refused the woven class, and kept the one that it had. */
    void retransformationFailed(Class<?> loaded, Throwable why) {
        noteExamined(loaded.getClassLoader(), loaded.getName());
        Outline outline = matching.outlineOf(loaded);
        if (outline != null) {
            matching.match(loaded.getClassLoader(), matching.hierarchy(loaded.getClassLoader(), outline, loaded))
                    .forEach((method, claims) -> reportUnwoven(method, claims, Causes.describe(why)));
        }
        sites.set(loaded.getClassLoader(), loaded.getName(), Collections.emptyMap());
    }

    /** Removes from the matches any method that cannot take the advice, such as one already near the size limit. */
    private byte[] weave(@Nullable ClassLoader loader, byte[] classFile, Map<WovenMethod, List<Selector>> matches) {
        AdvicePreload.await();
        Map<String, Integer> ids = new HashMap<>();
        for (WovenMethod method : matches.keySet()) {
            ids.put(method.nameAndDescriptor, sites.idOf(loader, method));
        }
        try {
            return AdviceWriter.weave(classFile, ids);
        } catch (RuntimeException | LinkageError someMethodIsUnfit) {
            byte[] woven = classFile;
            for (WovenMethod method : new ArrayList<>(matches.keySet())) {
                try {
                    woven = AdviceWriter.weave(
                            woven, Collections.singletonMap(method.nameAndDescriptor, sites.idOf(loader, method)));
                } catch (RuntimeException | LinkageError why) {
                    reportUnwoven(method, requireNonNull(matches.remove(method)), Causes.describe(why));
                }
            }
            return woven;
        }
    }

    private void reportUnwoven(WovenMethod method, List<Selector> claims, String why) {
        for (Selector claim : claims) {
            RuleStatus status = linker.status(claim.rule);
            if (status != null && !claim.off) {
                status.failure(method + " cannot be woven: " + why);
            }
        }
    }

    /** The next sweep is to look at the class again. */
    synchronized void forget(@Nullable ClassLoader loader, String className) {
        Map<String, Integer> ofLoader = examined.get(loader);
        if (ofLoader != null) {
            ofLoader.remove(className);
        }
    }

    private synchronized void noteExamined(@Nullable ClassLoader loader, String className) {
        examined.putIfAbsent(loader, new HashMap<>());
        requireNonNull(examined.get(loader)).put(className, matching.inherited.count(className));
    }

    private synchronized boolean wasExamined(@Nullable ClassLoader loader, String className) {
        Integer wantedThen =
                examined.getOrDefault(loader, Collections.emptyMap()).get(className);
        return wantedThen != null && wantedThen == matching.inherited.count(className);
    }
}
