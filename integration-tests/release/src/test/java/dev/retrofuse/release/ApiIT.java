package dev.retrofuse.release;

import static org.assertj.core.api.Assertions.assertThat;

import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.config.Options;
import japicmp.filter.JavadocLikePackageFilter;
import japicmp.model.AccessModifier;
import japicmp.model.JApiClass;
import japicmp.output.stdout.StdoutOutputGenerator;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** japicmp on the package {@code dev.retrofuse}, of which both jars have a copy. */
class ApiIT {
    @Test
    void theApiJarIsSourceAndBinaryCompatible() {
        assertCompatible(Version.TODAY.apiJar());
    }

    @Test
    void soIsTheCopyInTheAgentJar() {
        assertCompatible(Version.TODAY.agentJar());
    }

    private static void assertCompatible(Path today) {
        JarArchiveComparatorOptions options = new JarArchiveComparatorOptions();
        options.setAccessModifier(AccessModifier.PROTECTED);
        options.getFilters().getIncludes().add(new JavadocLikePackageFilter("dev.retrofuse", true));
        List<JApiClass> classes = new JarArchiveComparator(options)
                .compare(archive(Version.RELEASED.apiJar(), "0.1.0"), archive(today, "today"));

        assertThat(classes).extracting(JApiClass::getFullyQualifiedName).contains("dev.retrofuse.CircuitBreaker");
        List<JApiClass> broken = classes.stream()
                .filter(type -> !type.isBinaryCompatible() || !type.isSourceCompatible())
                .collect(Collectors.toCollection(ArrayList::new));
        assertThat(broken.size()).as(() -> report(broken)).isZero();
    }

    private static JApiCmpArchive archive(Path jar, String version) {
        return new JApiCmpArchive(jar.toFile(), version);
    }

    private static String report(List<JApiClass> broken) {
        Options options = Options.newDefault();
        options.setOutputOnlyModifications(true);
        return new StdoutOutputGenerator(options, new ArrayList<>(broken)).generate();
    }
}
