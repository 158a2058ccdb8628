package dev.retrofuse.agent.weave;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.config.Selector;
import dev.retrofuse.agent.config.expr.MethodPattern;
import dev.retrofuse.agent.config.expr.NamePattern;
import dev.retrofuse.agent.jvm.ClassFiles;
import dev.retrofuse.agent.status.RuleStatus;
import dev.retrofuse.agent.status.WovenMethod;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/**
 * Decides which methods one config's rules match. The agent and {@code check} both use it.
 *
 * <p>Looking at one class can add to what is wanted of its ancestors: see {@link InheritedClaims}.
 */
public final class Matching {
    final List<Selector> selectors;
    final InheritedClaims inherited = new InheritedClaims();
    final ClassFilter filter;
    private final Function<String, @Nullable RuleStatus> statuses;
    private final SelectorIndex index;
    private final Outlines outlines;
    private final LibraryCheck libraries;
    private final BeansBehindProxies beansBehind;

    public Matching(List<Selector> selectors, Function<String, @Nullable RuleStatus> statuses) {
        this.selectors = selectors;
        this.statuses = statuses;
        this.index = new SelectorIndex(selectors);
        this.outlines = new Outlines(index.looksForAnnotations());
        this.beansBehind = new BeansBehindProxies(index, outlines);
        this.libraries = new LibraryCheck(selectors, statuses);
        this.filter = new ClassFilter(index, outlines, libraries, inherited, this::reportLambda);
    }

    /** The methods to weave in a class that is about to be defined, each with the rules that claim it, first to last. */
    public Map<WovenMethod, List<Selector>> match(@Nullable ClassLoader loader, byte[] classFile) {
        return match(loader, hierarchy(loader, outlines.of(classFile), null));
    }

    /** Whether any rule could concern this class. It is asked of every class that loads, and is nearly always no. */
    public boolean mightConcern(@Nullable ClassLoader loader, String className, byte[] classFile) {
        return filter.mightConcern(loader, className, classFile);
    }

    Outline outlineOf(byte[] classFile) {
        return outlines.of(classFile);
    }

    /** False if the rule {@code requires} what this loader's version of its library lacks. */
    public boolean fitsLibrary(@Nullable ClassLoader loader, Selector selector) {
        return libraries.fits(loader, selector);
    }

    /** A selector for each type that has been found to have a rule's annotation. */
    public Set<Selector> ofAnnotatedTypes() {
        return index.ofAnnotatedTypes;
    }

    /** Whether the selector for an annotated type covers this method, which may be abstract. */
    public boolean wants(ClassLoader loader, Selector selector, Method method) {
        TypeHierarchy type = outlines.hierarchyOf(loader, selector.pattern.type);
        return type != null
                && type.signaturesOf(selector)
                        .contains(Outline.signature(method.getName(), Type.getMethodDescriptor(method)));
    }

    public boolean mayMatchJdk() {
        return !index.jdkMethodNames.isEmpty();
    }

    /** Whether a rule could match a class that Byte Buddy itself loads. It uses neither the network nor a database. */
    boolean mayMatchWhatWeavingUses() {
        for (Selector selector : selectors) {
            String type = selector.pattern.type.text;
            if (SelectorIndex.mayNameJdkClass(type)
                    && !type.matches("(javax|java\\.sql|java\\.net\\.[Hh]ttp|sun\\.net).*")) {
                return true;
            }
        }
        return false;
    }

    @Nullable
    Outline outlineOf(Class<?> loaded) {
        return outlines.find(loaded.getClassLoader(), loaded.getName());
    }

    /** @param loaded the class itself if it has loaded, so that each supertype is read from its own loader */
    TypeHierarchy hierarchy(@Nullable ClassLoader loader, Outline outline, @Nullable Class<?> loaded) {
        Outline fromFile = loaded != null && index.looksForAnnotations() ? outlineOf(loaded) : null;
        if (fromFile != null) {
            outline.takeAnnotationsOf(fromFile);
        }
        outlines.remember(loader, outline);
        return new TypeHierarchy(outline, name -> {
            Class<?> supertype = loaded == null ? null : ClassFiles.supertype(loaded, name);
            return outlines.find(supertype == null ? loader : supertype.getClassLoader(), name);
        });
    }

    Map<WovenMethod, List<Selector>> match(@Nullable ClassLoader loader, TypeHierarchy hierarchy) {
        Outline self = hierarchy.self;
        Map<String, SortedSet<Selector>> claims = new HashMap<>();
        SortedSet<Selector> ofType = index.selectorsFor(hierarchy);
        libraries.checkIfLibrary(loader, self.name);
        libraries.removeUnfit(loader, ofType);
        for (Selector selector : ofType) {
            claim(loader, hierarchy, selector, claims);
        }
        filter.noteWhatItPassesOn(loader, self);
        boolean springProxy = hierarchy.names().contains(SupertypeFilter.SPRING_PROXY);
        Map<WovenMethod, List<Selector>> matches = new LinkedHashMap<>();
        for (Outline.Method method : self.methods) {
            SortedSet<Selector> rules =
                    new TreeSet<>(claims.getOrDefault(method.signature, Collections.emptySortedSet()));
            if (method.isInheritable() && index.methodNames.matches(method)) {
                rules.addAll(inherited.on(self.name, method.signature));
                if (springProxy && hierarchy.names().contains("java.lang.reflect.Proxy")) {
                    rules.addAll(beansBehind.claimsOn(loader, hierarchy, method));
                }
                libraries.removeUnfit(loader, rules);
            }
            List<Selector> contenders = contenders(rules, hierarchy);
            if (!contenders.isEmpty() && !Modifier.isAbstract(method.access)) {
                WovenMethod woven =
                        new WovenMethod(loader, self.name, method.name, method.descriptor, method.access, springProxy);
                if (Weavable.check(woven, method, contenders, statuses)) {
                    matches.put(woven, contenders);
                }
            }
        }
        if (!ofType.isEmpty() && !self.isFinal) {
            filter.noteRuleType(self.name);
        }
        for (Selector selector : ofType) {
            if (namesExactly(selector, self.name)) {
                Weavable.reportIfAllSuspend(selector, hierarchy, statuses.apply(selector.rule));
                Weavable.reportIfOutranked(selector, self, claims, statuses.apply(selector.rule));
            }
        }
        return matches;
    }

    /** Drops the rules that can never have the method, and all of them if the rest are off. */
    private static List<Selector> contenders(SortedSet<Selector> rules, TypeHierarchy hierarchy) {
        List<Selector> contenders = new ArrayList<>();
        boolean allOff = true;
        for (Selector selector : rules) {
            contenders.add(selector);
            allOff &= selector.off;
            if (selector.covers(hierarchy::isA)) {
                break;
            }
        }
        return allOff ? Collections.emptyList() : contenders;
    }

    /** Collects the selector's claims on the class's own methods, and notes those on the methods that it inherits. */
    private void claim(
            @Nullable ClassLoader loader,
            TypeHierarchy hierarchy,
            Selector selector,
            Map<String, SortedSet<Selector>> own) {
        MethodPattern pattern = selector.pattern;
        Set<String> wanted = hierarchy.signaturesOf(selector);
        if (wanted.isEmpty() && !LibraryCheck.isForSomeVersions(selector)) {
            reportIfNoSuchMethod(loader, hierarchy, selector.asWritten());
        }
        boolean named = pattern.type.matches(hierarchy.self.name);
        for (Outline.Method method : hierarchy.self.methods) {
            boolean overrides =
                    wanted.contains(method.signature) || (pattern.hasParameters() && method.matches(pattern));
            if (overrides && (named ? !method.forwards() : method.isInheritable()) && !method.isSkippedBy(pattern)) {
                own.putIfAbsent(method.signature, new TreeSet<>());
                requireNonNull(own.get(method.signature)).add(selector);
            }
        }
        inherited.note(hierarchy, selector, wanted);
    }

    /** The method may be in the type that the selector names, or in that type's companion. This is either. */
    private void reportIfNoSuchMethod(@Nullable ClassLoader loader, TypeHierarchy met, Selector selector) {
        Outline self = met.self;
        boolean isNamed = namesExactly(selector, self.name);
        if (isNamed || (self.companionOf != null && namesExactly(selector, self.companionOf))) {
            List<TypeHierarchy> searched = new ArrayList<>(Collections.singletonList(met));
            String otherName = isNamed ? self.companion : self.companionOf;
            Outline other = otherName == null ? null : outlines.find(loader, otherName);
            if (other != null) {
                searched.add(hierarchy(loader, other, null));
            }
            Weavable.reportIfNoSuchMethod(selector, searched, statuses.apply(selector.rule));
        }
    }

    /** Only then is it a problem if the rule gets nothing of this class. */
    private static boolean namesExactly(Selector selector, String className) {
        NamePattern type = selector.asWritten().pattern.type;
        return !selector.off && type.isExact() && type.matches(className);
    }

    private void reportLambda(@Nullable ClassLoader loader, String interfaceName, String maker) {
        Outline implemented = outlines.find(loader, interfaceName);
        if (implemented != null) {
            TypeHierarchy hierarchy = hierarchy(loader, implemented, null);
            for (Selector selector : index.selectorsFor(hierarchy)) {
                RuleStatus status = statuses.apply(selector.rule);
                if (status != null
                        && !selector.off
                        && !hierarchy.signaturesOf(selector).isEmpty()) {
                    status.weavingProblem(
                            maker + " implements " + interfaceName + " with a lambda, which cannot be woven");
                }
            }
        }
    }
}
