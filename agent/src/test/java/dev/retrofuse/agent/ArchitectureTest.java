package dev.retrofuse.agent;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.lang.management.ManagementFactory;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the dependencies that {@code docs/architecture.md} draws. */
class ArchitectureTest {
    private static final JavaClasses AGENT = new ClassFileImporter().importPath("target/classes");

    @ParameterizedTest(name = "{0} uses only [{1}]")
    @CsvSource({
        "boot, ''",
        "config, ''",
        "jvm, api",
        "status, api jvm",
        "guard, api jvm status bridge",
        "weave, api jvm status bridge config",
        "proxy, api jvm status bridge guard",
        "link, api jvm status guard proxy config",
        "link.value, jvm config",
        "link.reflect, jvm status guard.call",
        "link.library, jvm guard proxy link.reflect",
        "link.method, api jvm status guard.call proxy config link.reflect link.library",
        "jmx, api jvm status",
        "http, api jvm status",
        "fleet, api jvm status",
        "telemetry, api jvm status",
        "cli, api jvm status config weave link guard",
    })
    void dependenciesPointOneWay(String part, String allowed) {
        String[] packages = Stream.of((part + " " + allowed).trim().split(" "))
                .flatMap(name -> switch (name) {
                    case "api" -> Stream.of("dev.retrofuse", "dev.retrofuse.internal");

                    default -> Stream.of("dev.retrofuse.agent." + name + "..");
                })
                .toArray(String[]::new);

        noClasses()
                .that()
                .resideInAPackage("dev.retrofuse.agent." + part + "..")
                .should()
                .dependOnClassesThat(resideInAnyPackage("dev.retrofuse..", "java.retrofuse")
                        .and(com.tngtech.archunit.base.DescribedPredicate.not(resideInAnyPackage(packages))))
                .check(AGENT);
    }

    @Test
    void noPackagesDependOnEachOtherInACircle() {
        slices().matching("dev.retrofuse.agent.(**)").should().beFreeOfCycles().check(AGENT);
    }

    @Test
    void theKernelKnowsNoPolicy() {
        String[] kernel = {
            "..guard.concurrent",
            "..guard.pool",
            "..guard.auto",
            "..guard.limit",
            "..guard.breaker",
            "..guard.call",
            "..guard.dispatch"
        };

        noClasses()
                .that()
                .resideInAnyPackage(kernel)
                .should()
                .dependOnClassesThat(resideInAnyPackage("..guard..")
                        .and(com.tngtech.archunit.base.DescribedPredicate.not(resideInAnyPackage(kernel))))
                .check(AGENT);
    }

    @Test
    void theBridgeNamesOnlyTheJdk() {
        noClasses()
                .that()
                .resideInAnyPackage("..bridge", "java.retrofuse")
                .should()
                .dependOnClassesThat()
                .resideOutsideOfPackages("..bridge", "java..", "org.jspecify..")
                .check(AGENT);
    }

    @Test
    void theCallPathKnowsNeitherByteBuddyNorJackson() {
        noClasses()
                .that()
                .resideInAPackage("..guard..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("net.bytebuddy..", "com.fasterxml..")
                .check(AGENT);
    }

    /** From JDK 26 on, these warn if the field is final. The private server's one field is not. */
    @Test
    void nothingSetsAFieldByReflection() {
        noClasses()
                .that()
                .doNotHaveSimpleName("PrivateServer")
                .should()
                .callMethodWhere(describe(
                        "a reflective setter",
                        call -> call.getTarget()
                                .getFullName()
                                .matches("java.lang.reflect.Field.set(?!Accessible).*|.*Lookup.unreflectSetter.*")))
                .check(AGENT);
    }

    @Test
    void nothingStartsTheAppsLoggingOrItsMBeanServer() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAPackage("java.util.logging")
                .orShould()
                .callMethod(ManagementFactory.class, "getPlatformMBeanServer")
                .check(AGENT);
    }
}
