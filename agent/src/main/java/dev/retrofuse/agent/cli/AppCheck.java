package dev.retrofuse.agent.cli;

import static java.util.Objects.requireNonNull;

import dev.retrofuse.agent.config.Config;
import dev.retrofuse.agent.config.Mode;
import dev.retrofuse.agent.config.RuleSpec;
import dev.retrofuse.agent.config.Selector;
import dev.retrofuse.agent.config.expr.NamePattern;
import dev.retrofuse.agent.guard.concurrent.Scheduler;
import dev.retrofuse.agent.jvm.ClassFiles;
import dev.retrofuse.agent.link.Rules;
import dev.retrofuse.agent.status.AgentRegistry;
import dev.retrofuse.agent.status.RuleStatus;
import dev.retrofuse.agent.status.WovenMethod;
import dev.retrofuse.agent.weave.Matching;
import dev.retrofuse.internal.Causes;
import dev.retrofuse.internal.DaemonThreads;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.bytebuddy.jar.asm.Type;

/** Tries a config on an app's files, with the agent's own matching and linking. */
final class AppCheck {
    private final App app;
    private final Config config;
    private final List<Selector> selectors;
    private final Rules rules;
    private final Matching matching;
    private final Set<String> classNames;
    private final Map<String, Findings> byRule = new LinkedHashMap<>();

    /** The classes that some rule might concern. */
    private final Set<String> candidates = new TreeSet<>();

    /** Those that have a method, even if an earlier rule takes it or its class does not load. */
    private final Set<Selector> matched = new HashSet<>();

    AppCheck(App app, Config config) {
        this.app = app;
        this.config = config;
        selectors = Selector.allOf(config.rules);
        rules = new Rules(
                new AgentRegistry("", Paths.get(""), () -> {}, DaemonThreads::new),
                Scheduler.ofThisJvm(DaemonThreads::new));
        rules.apply(config);
        matching = new Matching(selectors, rules::status);
        classNames = new TreeSet<>(app.classNames());
        config.rules.forEach(rule -> byRule.put(rule.name, new Findings("rule " + rule.name, rule.optional)));
    }

    /** One for each rule, in the order of the file, and a last one for {@code fallback-classpath}. */
    List<Findings> run() throws IOException {
        findCandidates();
        // Looking at a class adds to what is wanted of its ancestors, so only now are the matches complete.
        Map<WovenMethod, List<Selector>> matches = new LinkedHashMap<>();
        for (String className : candidates) {
            matches.putAll(match(className));
        }
        config.rules.forEach(rule -> noteWeavingProblems(rule.name));

        // The linker looks there for the names in a rule on a JDK class.
        ClassLoader context = Thread.currentThread().getContextClassLoader();
        Thread.currentThread().setContextClassLoader(app.loader());
        try {
            matches.forEach(this::link);
            for (Selector ofOneType : matching.ofAnnotatedTypes()) {
                if (!ofOneType.off) {
                    linkAbstractMethods(ofOneType);
                }
            }
            for (Selector selector : selectors) {
                if (!selector.off && !matched.contains(selector) && matching.fitsLibrary(app.loader(), selector)) {
                    explainUnmatched(selector);
                }
            }
        } finally {
            Thread.currentThread().setContextClassLoader(context);
        }
        config.rules.forEach(this::conclude);

        List<Findings> all = new ArrayList<>(byRule.values());
        Findings classpath = new Findings("fallback-classpath", false);
        config.fallbackClasspath.stream()
                .filter(entry -> !Files.exists(entry))
                .forEach(entry -> classpath.errors.add(entry + " does not exist"));
        all.add(classpath);
        return all;
    }

    private void findCandidates() throws IOException {
        if (matching.mayMatchJdk()) {
            classNames.addAll(JdkClasses.names());
        }
        for (String className : classNames) {
            byte[] classFile = app.read(className);
            try {
                if (classFile != null && matching.mightConcern(app.loader(), className, classFile)) {
                    candidates.add(className);
                    matching.match(app.loader(), classFile);
                }
            } catch (RuntimeException notAClassFile) {
                candidates.remove(className);
            }
        }
        // An app's class may inherit its method from the JDK.
        for (Selector selector : selectors) {
            for (Class<?> named : namedBy(selector)) {
                ClassFiles.supertypes(named).forEach(supertype -> candidates.add(supertype.getName()));
            }
        }
    }

    private Map<WovenMethod, List<Selector>> match(String className) throws IOException {
        byte[] classFile = app.read(className);
        return classFile == null ? Collections.emptyMap() : matching.match(app.loader(), classFile);
    }

    /** Matching fails a rule for what leaves a method unprotected, and only remarks on the rest. */
    private void noteWeavingProblems(String rule) {
        RuleStatus status = requireNonNull(rules.status(rule));
        Findings findings = findingsOf(rule);
        (status.status() == RuleStatus.Status.FAILED ? findings.misfits : findings.warnings).addAll(status.problems());
    }

    private void link(WovenMethod method, List<Selector> claims) {
        for (Selector claim : claims) {
            matched.add(claim.asWritten());
            if (claim.off) {
                continue;
            }
            Findings findings = findingsOf(claim.rule);
            try {
                Class<?> declaring = app.find(method.className);
                if (declaring == null) {
                    throw new NoClassDefFoundError(method.className);
                }
                for (Class<?> receiver : receivers(declaring, method, claim)) {
                    rules.check(method, claim, receiver);
                    findings.methods.add(method.toString());
                }
            } catch (LinkageError e) {
                // Libraries are full of adapters for other libraries that the app does not have.
                (claim.pattern.type.matches(method.className) ? findings.misfits : findings.warnings)
                        .add(method + " cannot be checked: " + whyUnloadable(e));
            }
        }
    }

    /** A rule is linked for the class of the object that is called, which may have what the declaring class lacks. */
    private List<Class<?>> receivers(Class<?> declaring, WovenMethod method, Selector claim) {
        boolean covered = claim.covers(ClassFiles.supertypes(declaring));
        if (covered && (Modifier.isStatic(method.modifiers) || !Modifier.isAbstract(declaring.getModifiers()))) {
            return Collections.singletonList(declaring);
        }
        List<Class<?>> heirs = loadable(candidates.stream())
                .filter(type -> declaring.isAssignableFrom(type) && claim.covers(ClassFiles.supertypes(type)))
                .collect(Collectors.toList());
        List<Class<?>> concrete = heirs.stream()
                .filter(type -> !Modifier.isAbstract(type.getModifiers()))
                .collect(Collectors.toList());
        return concrete.isEmpty() ? heirs : concrete;
    }

    private void explainUnmatched(Selector selector) {
        Findings findings = findingsOf(selector.rule);
        NamePattern type = selector.pattern.type;
        RuleSpec rule = specOf(selector.rule);
        // A preset lists the methods of several versions of its library.
        if (rule.effective.containsKey("preset") && !findings.methods.isEmpty()) {
            return;
        }
        if (classNames.stream().noneMatch(type::matches)) {
            if (!rule.optional) {
                findings.errors.add(new MissingNames(classNames).type(type.text));
            }
        } else if (selector.annotation != null) {
            if (findings.methods.isEmpty()) {
                new MissingNames(app.classNames()).annotation(selector.annotation, rule.optional, findings);
            }
        } else if (!linkAbstractMethods(selector) && findings.misfits.isEmpty()) {
            findings.misfits.add(selector.pattern + " matches no method, or none that an earlier rule leaves to it");
        }
    }

    /** Feign and Spring Data implement an interface only when the app runs. */
    private boolean linkAbstractMethods(Selector selector) {
        Findings findings = findingsOf(selector.rule);
        boolean any = false;
        for (Class<?> named : namedBy(selector)) {
            boolean implemented = loadable(candidates.stream())
                    .anyMatch(type -> named.isAssignableFrom(type) && !Modifier.isAbstract(type.getModifiers()));
            for (Method method : implemented ? new Method[0] : publicMethods(named)) {
                if (Modifier.isAbstract(method.getModifiers())
                        && (selector.annotation == null
                                ? selector.pattern.matches(method.getName(), Arrays.asList(method.getParameterTypes()))
                                : matching.wants(app.loader(), selector, method))) {
                    WovenMethod declared = new WovenMethod(
                            app.loader(),
                            method.getDeclaringClass().getName(),
                            method.getName(),
                            Type.getMethodDescriptor(method),
                            method.getModifiers(),
                            false);
                    rules.check(declared, selector, named);
                    findings.methods.add(declared.toString());
                    findings.warnings.add("no class in the app implements " + named.getName()
                            + ", so the rule protects only a proxy that is made at run time");
                    any = true;
                }
            }
        }
        return any;
    }

    private void conclude(RuleSpec rule) {
        Findings findings = findingsOf(rule.name);
        RuleStatus status = requireNonNull(rules.status(rule.name));
        for (String problem : status.problems()) {
            if (!findings.warnings.contains(problem)) {
                boolean warning = status.isWarning(problem);
                (warning ? findings.warnings : findings.errors).add(problem);
            }
        }
        if (rule.mode != Mode.OFF && !rule.optional && findings.methods.isEmpty() && findings.errors.isEmpty()) {
            findings.errors.add("none of its methods could be checked");
        }
        if (status.isInjecting()) {
            findings.warnings.add("inject is on, and makes calls slow or fail on purpose");
        }
    }

    private List<Class<?>> namedBy(Selector selector) {
        return loadable(candidates.stream().filter(selector.pattern.type::matches))
                .collect(Collectors.toList());
    }

    private Stream<Class<?>> loadable(Stream<String> names) {
        return names.flatMap(name -> {
            try {
                Class<?> type = app.find(name);
                return type == null ? Stream.empty() : Stream.<Class<?>>of(type);
            } catch (LinkageError reportedIfItHasAMatch) {
                return Stream.empty();
            }
        });
    }

    private RuleSpec specOf(String rule) {
        return config.rules.stream()
                .filter(spec -> spec.name.equals(rule))
                .findFirst()
                .get();
    }

    private Findings findingsOf(String rule) {
        return requireNonNull(byRule.get(rule));
    }

    private static Method[] publicMethods(Class<?> type) {
        try {
            return type.getMethods();
        } catch (LinkageError absentType) {
            return new Method[0];
        }
    }

    private static String whyUnloadable(LinkageError error) {
        return error instanceof UnsupportedClassVersionError
                ? "it is compiled for a later Java; run check with the app's own"
                : Causes.describe(error) + "; if a server provides that, add its jars with another --app";
    }
}
