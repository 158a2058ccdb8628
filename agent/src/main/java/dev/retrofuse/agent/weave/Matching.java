package dev.retrofuse.agent.weave;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.config.MethodPattern;
import dev.retrofuse.agent.config.NamePattern;
import dev.retrofuse.agent.config.Selector;
import dev.retrofuse.agent.jvm.ClassFiles;
import dev.retrofuse.agent.status.RuleStatus;
import dev.retrofuse.agent.status.WovenMethod;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Decides which methods one config's rules match. The agent and {@code check} both use it.
 *
 * <p>A method that a rule's type only inherits is woven where it is declared, and the linker then limits the rule to that
 * type's instances. So looking at one class can add to what is wanted of its ancestors.
 */
public final class Matching {
    private static final String SPRING_PROXY = "org.springframework.aop.SpringProxy";

    final List<Selector> selectors;
    private final Function<String, @Nullable RuleStatus> statuses;
    private final Outlines outlines = new Outlines();
    private final MethodNames methodNames = new MethodNames();
    private final Map<String, List<Selector>> byExactType = new HashMap<>();
    private final List<Selector> wildcardTypes = new ArrayList<>();
    private final boolean mayMatchJdk;

    /** By declaring class, and then by signature. */
    private final Map<String, Map<String, Set<Selector>>> inherited = new ConcurrentHashMap<>();

    private final AtomicInteger inheritedCount = new AtomicInteger();
    private final Map<@Nullable ClassLoader, Set<String>> namesLookedInto =
            Collections.synchronizedMap(new WeakHashMap<>());

    public Matching(List<Selector> selectors, Function<String, @Nullable RuleStatus> statuses) {
        this.selectors = selectors;
        this.statuses = statuses;
        boolean jdk = false;
        for (Selector selector : selectors) {
            NamePattern type = selector.pattern.type;
            methodNames.add(selector);
            if (type.isExact()) {
                byExactType.putIfAbsent(NamePattern.dotted(type.text), new ArrayList<>());
                requireNonNull(byExactType.get(NamePattern.dotted(type.text))).add(selector);
            } else {
                wildcardTypes.add(selector);
            }
            jdk |= ClassFiles.isJdkName(type.text) || type.text.startsWith("*");
        }
        mayMatchJdk = jdk;
    }

    /** The methods to weave in a class that is about to be defined, each with the rules that claim it, first to last. */
    public Map<WovenMethod, List<Selector>> match(@Nullable ClassLoader loader, byte[] classFile) {
        return match(loader, lineage(loader, new Outline(classFile), null));
    }

    /** Whether any rule could concern this class. It is asked of every class that loads, and is nearly always no. */
    public boolean mightConcern(@Nullable ClassLoader loader, String className, byte[] classFile) {
        if (inherited.containsKey(className) || namesType(className)) {
            return true;
        }
        if (!mayMatchJdk && loader == null) {
            return false;
        }
        ClassScan scan = new ClassScan(classFile);
        for (String lambdaType : scan.lambdaTypes(methodNames)) {
            reportLambda(loader, lambdaType, className);
        }
        return scan.declaresAny(methodNames) || scan.extendsAny(this::namesType);
    }

    /** The same question for a class that has loaded, which knows its supertypes. */
    boolean mightConcern(Class<?> loaded) {
        if (inherited.containsKey(loaded.getName())) {
            return true;
        }
        for (Class<?> supertype : ClassFiles.supertypes(loaded)) {
            if (namesType(supertype.getName()) || supertype.getName().equals(SPRING_PROXY)) {
                return true;
            }
        }
        return false;
    }

    boolean mayMatchJdk() {
        return mayMatchJdk;
    }

    /** Grows whenever more is wanted of some ancestor, which may already have loaded. */
    int inheritedCount() {
        return inheritedCount.get();
    }

    int inheritedCount(String className) {
        int count = 0;
        for (Set<Selector> claims :
                inherited.getOrDefault(className, Collections.emptyMap()).values()) {
            count += claims.size();
        }
        return count;
    }

    @Nullable
    Outline outlineOf(Class<?> loaded) {
        return outlines.find(loaded.getClassLoader(), loaded.getName());
    }

    /** @param loaded the class itself if it has loaded, so that each supertype is read from its own loader */
    Lineage lineage(@Nullable ClassLoader loader, Outline outline, @Nullable Class<?> loaded) {
        outlines.remember(loader, outline);
        return new Lineage(outline, name -> {
            Class<?> supertype = loaded == null ? null : ClassFiles.supertype(loaded, name);
            return outlines.find(supertype == null ? loader : supertype.getClassLoader(), name);
        });
    }

    Map<WovenMethod, List<Selector>> match(@Nullable ClassLoader loader, Lineage lineage) {
        Outline self = lineage.self;
        Map<String, SortedSet<Selector>> claims = new HashMap<>();
        claim(lineage, claims);
        boolean springProxy = lineage.names().contains(SPRING_PROXY);
        Map<WovenMethod, List<Selector>> matches = new LinkedHashMap<>();
        for (Outline.Method method : self.methods) {
            SortedSet<Selector> rules =
                    new TreeSet<>(claims.getOrDefault(method.signature, Collections.emptySortedSet()));
            if (method.isInheritable() && methodNames.matches(method.name)) {
                lookIntoHeirs(loader, method.name);
                rules.addAll(inherited
                        .getOrDefault(self.name, Collections.emptyMap())
                        .getOrDefault(method.signature, Collections.emptySet()));
                if (springProxy && lineage.names().contains("java.lang.reflect.Proxy")) {
                    claimForBeanBehind(loader, lineage, method, rules);
                }
            }
            List<Selector> contenders = contenders(rules, lineage);
            if (!contenders.isEmpty() && !Modifier.isAbstract(method.access)) {
                WovenMethod woven =
                        new WovenMethod(loader, self.name, method.name, method.descriptor, method.access, springProxy);
                if (Weavable.check(woven, statuses.apply(contenders.get(0).rule))) {
                    matches.put(woven, contenders);
                }
            }
        }
        return matches;
    }

    /** Drops the rules that can never have the method, and all of them if the rest are off. */
    private static List<Selector> contenders(SortedSet<Selector> rules, Lineage lineage) {
        List<Selector> contenders = new ArrayList<>();
        boolean allOff = true;
        for (Selector selector : rules) {
            contenders.add(selector);
            allOff &= selector.off;
            if (lineage.isA(selector.pattern.type)) {
                break;
            }
        }
        return allOff ? Collections.emptyList() : contenders;
    }

    /** Collects the claims on the class's own methods, and notes those on the methods that it inherits. */
    private void claim(Lineage lineage, Map<String, SortedSet<Selector>> own) {
        for (Selector selector : selectorsFor(lineage)) {
            MethodPattern pattern = selector.pattern;
            Set<String> wanted = lineage.signaturesOf(pattern);
            boolean named = pattern.type.matches(lineage.self.name);
            if (named && wanted.isEmpty() && pattern.type.isExact() && lineage.complete && !selector.off) {
                Weavable.reportNoSuchMethod(pattern, lineage, statuses.apply(selector.rule));
            }
            for (Outline.Method method : lineage.self.methods) {
                boolean overrides =
                        wanted.contains(method.signature) || (pattern.hasParameters() && method.matches(pattern));
                if (overrides && (named || method.isInheritable())) {
                    own.putIfAbsent(method.signature, new TreeSet<>());
                    requireNonNull(own.get(method.signature)).add(selector);
                }
            }
            claimInherited(lineage, selector, wanted);
        }
    }

    private void claimInherited(Lineage lineage, Selector selector, Set<String> wanted) {
        Set<String> unresolved = new HashSet<>(wanted);
        // A wildcard on an app's class is not meant for all that it inherits from Thread or ArrayList.
        boolean sparesJdk = !selector.pattern.name.isExact() && !ClassFiles.isJdkName(selector.pattern.type.text);
        for (Outline ancestor : lineage.outlines()) {
            for (Outline.Method method : ancestor.methods) {
                if (!method.isInheritable() || !unresolved.contains(method.signature)) {
                    continue;
                }
                if (!ancestor.isInterface) {
                    unresolved.remove(method.signature);
                }
                if (!Modifier.isAbstract(method.access)
                        && !(sparesJdk && ClassFiles.isJdkName(ancestor.name))
                        && !lineage.from(ancestor).isA(selector.pattern.type)) {
                    noteInherited(ancestor.name, method.signature, selector);
                }
            }
        }
    }

    private void noteInherited(String className, String signature, Selector selector) {
        inherited.putIfAbsent(className, new ConcurrentHashMap<>());
        Map<String, Set<Selector>> bySignature = requireNonNull(inherited.get(className));
        bySignature.putIfAbsent(signature, ConcurrentHashMap.newKeySet());
        if (requireNonNull(bySignature.get(signature)).add(selector)) {
            inheritedCount.incrementAndGet();
        }
    }

    /** A rule's type may inherit this method and load much later. Reading it now saves weaving this class twice. */
    private void lookIntoHeirs(@Nullable ClassLoader loader, String methodName) {
        namesLookedInto.putIfAbsent(loader, ConcurrentHashMap.newKeySet());
        Set<String> done = requireNonNull(namesLookedInto.get(loader));
        if (!done.contains(methodName)) {
            for (Selector selector : methodNames.selectorsFor(methodName)) {
                Lineage named = done.add("#" + selector.pattern.text) ? namedLineage(loader, selector) : null;
                if (named != null) {
                    claimInherited(named, selector, named.signaturesOf(selector.pattern));
                }
            }
            done.add(methodName);
        }
    }

    /** Spring's JDK proxy is no subtype of its bean's class, yet a rule on that class must run at the proxy. */
    private void claimForBeanBehind(
            @Nullable ClassLoader loader, Lineage proxy, Outline.Method method, Set<Selector> rules) {
        for (Selector selector : methodNames.selectorsFor(method.name)) {
            Lineage bean = namedLineage(loader, selector);
            for (Outline implemented : proxy.outlines()) {
                boolean isBeans = implemented.isInterface
                        && (selector.pattern.type.isExact()
                                ? bean != null && bean.names().contains(implemented.name)
                                : !implemented.name.startsWith("org.springframework."));
                if (isBeans
                        && method.matches(selector.pattern)
                        && implemented.methods.stream()
                                .anyMatch(declared -> declared.signature.equals(method.signature))) {
                    rules.add(selector);
                }
            }
        }
    }

    private @Nullable Lineage namedLineage(@Nullable ClassLoader loader, Selector selector) {
        NamePattern type = selector.pattern.type;
        for (String name : type.isExact() ? NamePattern.binaryNames(type.text) : Collections.<String>emptyList()) {
            Outline outline = outlines.find(loader, name);
            if (outline != null) {
                return lineage(loader, outline, null);
            }
        }
        return null;
    }

    private void reportLambda(@Nullable ClassLoader loader, String interfaceName, String maker) {
        Outline implemented = outlines.find(loader, interfaceName);
        if (implemented != null) {
            Lineage lineage = lineage(loader, implemented, null);
            for (Selector selector : selectorsFor(lineage)) {
                RuleStatus status = statuses.apply(selector.rule);
                if (status != null
                        && !selector.off
                        && !lineage.signaturesOf(selector.pattern).isEmpty()) {
                    status.weavingProblem(
                            maker + " implements " + interfaceName + " with a lambda, which cannot be woven");
                }
            }
        }
    }

    private SortedSet<Selector> selectorsFor(Lineage lineage) {
        SortedSet<Selector> found = new TreeSet<>();
        for (String name : lineage.names()) {
            found.addAll(byExactType.getOrDefault(NamePattern.dotted(name), Collections.emptyList()));
        }
        for (Selector selector : wildcardTypes) {
            if (lineage.isA(selector.pattern.type)) {
                found.add(selector);
            }
        }
        return found;
    }

    private boolean namesType(String className) {
        if (byExactType.containsKey(NamePattern.dotted(className))) {
            return true;
        }
        for (Selector selector : wildcardTypes) {
            if (selector.pattern.type.matches(className)) {
                return true;
            }
        }
        return false;
    }
}
