package dev.retrofuse.agent.weave;

import dev.retrofuse.agent.jvm.ClassFiles;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Dismisses the classes that no rule can match, by ever dearer tests: the names in the class file, then its methods'
 * parameters, and then its supertypes. Every class that the app loads comes through here.
 */
final class ClassFilter {
    /** No loader has this hash. */
    private static final int SEVERAL_LOADERS = -1;

    private final SelectorIndex index;
    private final Outlines outlines;
    private final LibraryCheck libraries;
    private final InheritedClaims inherited;
    private final LambdaListener lambdas;
    private final SupertypeFilter supertypeFilter;
    private final WantedSignatures signatures;

    /** Classes that pass on a rule's type or a wanted method, so that a subclass may match while declaring nothing. */
    private final Set<String> passingOn = ConcurrentHashMap.newKeySet();

    /**
     * The classes that declare a wanted name and were dismissed, each with its loader's hash. An heir in another loader still
     * gets a look, since that loader may have a rule's type that this one lacks.
     */
    private final Map<String, Integer> dismissedIn = new ConcurrentHashMap<>();

    ClassFilter(
            SelectorIndex index,
            Outlines outlines,
            LibraryCheck libraries,
            InheritedClaims inherited,
            LambdaListener lambdas) {
        this.index = index;
        this.outlines = outlines;
        this.libraries = libraries;
        this.inherited = inherited;
        this.lambdas = lambdas;
        this.supertypeFilter = new SupertypeFilter(index, outlines);
        this.signatures = new WantedSignatures(index, outlines, libraries, inherited);
    }

    /** The first test, which goes by names alone. */
    boolean mightConcern(@Nullable ClassLoader loader, String className, byte[] classFile) {
        if (isOfInterest(className) || index.namesType(className)) {
            return true;
        }
        if (loader == null && index.jdkMethodNames.isEmpty()) {
            return false;
        }
        MethodNames wanted = loader == null ? index.jdkMethodNames : index.methodNames;
        ClassScan scan = new ClassScan(classFile);
        for (String lambdaType : scan.lambdaTypes(wanted)) {
            lambdas.onLambda(loader, lambdaType, className);
        }
        return scan.declaresAny(wanted) || scan.extendsAny(supertype -> passesOn(supertype, loader));
    }

    /** The same question for a class that has loaded, which knows its supertypes. */
    boolean mightConcern(Class<?> loaded, Map<Class<?>, Boolean> ofRuleType) {
        return isOfInterest(loaded.getName()) || supertypeFilter.isOfRuleType(loaded, ofRuleType);
    }

    /** Whether a class may matter without being of any rule's type. */
    private boolean isOfInterest(String className) {
        return inherited.concern(className) || libraries.isLibrary(className) || index.mayBeCompanion(className);
    }

    /**
     * A closer look at a class that is about to be defined, which may read other class files.
     *
     * @return null if it merely has a method of a wanted name
     */
    @Nullable
    Outline outlineIfWanted(@Nullable ClassLoader loader, String className, byte[] classFile) {
        ClassScan scan = new ClassScan(classFile);
        boolean mayBeWanted = scan.declaresAny(
                        index.methodNames, (name, descriptor) -> signatures.mayInclude(loader, name, descriptor))
                || scan.extendsAny(
                        supertype -> passesOn(supertype, loader) || supertype.equals(SupertypeFilter.SPRING_PROXY))
                || isOfInterest(className)
                || index.namesType(className);
        // Without class files, a rule's type only seems absent, and this class could not be read when an heir comes.
        if (!mayBeWanted && outlines.servesClassFiles(loader, className)) {
            noteDismissed(loader, className);
            return null;
        }
        Outline self = outlines.of(classFile);
        outlines.remember(loader, self);
        if (index.namesExactly(className)) {
            signatures.forget(loader);
        }
        noteWhatItPassesOn(loader, self);
        return isOfInterest(className) || supertypeFilter.mayBeOfRuleType(loader, self) ? self : null;
    }

    void noteRuleType(String className) {
        passingOn.add(className);
    }

    void noteWhatItPassesOn(@Nullable ClassLoader loader, Outline self) {
        for (Outline.Method method : self.methods) {
            if (!self.isFinal && method.isInheritable() && index.methodNames.matches(method.name)) {
                signatures.readTypesThatWant(loader, method.name);
                if (!ClassFiles.isJdkName(self.name)) {
                    passingOn.add(self.name);
                }
            }
        }
    }

    private void noteDismissed(@Nullable ClassLoader loader, String className) {
        int hash = System.identityHashCode(loader);
        Integer earlier = dismissedIn.putIfAbsent(className, hash);
        if (earlier != null && earlier != hash) {
            dismissedIn.put(className, SEVERAL_LOADERS);
        }
    }

    private boolean passesOn(String supertype, @Nullable ClassLoader heirsLoader) {
        Integer itsLoader = dismissedIn.get(supertype);
        return passingOn.contains(supertype)
                || index.namesType(supertype)
                || (itsLoader != null && itsLoader != System.identityHashCode(heirsLoader));
    }

    /** Hears of a class that makes a lambda whose method has a wanted name. */
    interface LambdaListener {
        void onLambda(@Nullable ClassLoader loader, String interfaceName, String maker);
    }
}
