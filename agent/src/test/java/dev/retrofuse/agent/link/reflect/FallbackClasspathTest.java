package dev.retrofuse.agent.link.reflect;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FallbackClasspathTest {
    @Test
    void aFolderIsLoadedAfreshOnlyWhenOneOfItsClassesHasChanged(@TempDir Path folder) throws IOException {
        Path inPackage = Files.createDirectories(folder.resolve("com/acme"));
        Path type = Files.createFile(inPackage.resolve("Extra.class"));
        Path log = Files.createFile(inPackage.resolve("app.log"));
        FileTime later =
                FileTime.from(Files.getLastModifiedTime(log).toInstant().plusSeconds(60));
        FallbackClasspath first = FallbackClasspath.of(List.of(folder));

        Files.setLastModifiedTime(log, later);
        assertThat(FallbackClasspath.of(List.of(folder))).isSameAs(first);

        Files.setLastModifiedTime(type, later);
        assertThat(FallbackClasspath.of(List.of(folder))).isNotSameAs(first);
    }
}
