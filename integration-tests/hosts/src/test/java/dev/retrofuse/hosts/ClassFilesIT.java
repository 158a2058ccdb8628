package dev.retrofuse.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.objectweb.asm.Opcodes.*;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Needs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

/** Class files that today's javac would not write, or that the JVM can only partly resolve. */
class ClassFilesIT {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(ints = {8, 25})
    void oddClassesAreProtectedOrReportedAndKeepTheirMembers(int release) throws Exception {
        Path classes = Apps.compile("odd", folder);
        Files.delete(classes.resolve("odd/Main$Absent.class"));
        Files.write(classes.resolve("odd/Java1.class"), withSubroutine("odd/Java1", V1_1));
        Files.write(classes.resolve("odd/Java4.class"), withSubroutine("odd/Java4", V1_4));
        Files.write(classes.resolve("odd/Java6.class"), withSubroutine("odd/Java6", V1_6));
        Files.write(classes.resolve("odd/Huge.class"), atTheSizeLimit());
        Files.move(classes.resolve("odd/Nameless.class"), folder.resolve("nameless.bin"));

        // Its stdout lists a protected class's members and serialVersionUID.
        Trial trial = Trial.of(Jvm.in(folder).jdk(Needs.jdk(release)).classPath(classes), Trial.AGENT, "odd.Main");

        assertThat(trial.seen())
                .as(trial.err())
                .containsExactly(
                        "Java1 -1", "Java4 -1", "Java6 -1", "Huge failed", "Nameless -1", "Partial -2", "Stored -1");
        assertThat(trial.warnings()).anyMatch(line -> line.contains("odd.Huge#divide(int) cannot be woven"));
    }

    @Test
    void aClassWhoseLoaderBreaksMatchingRunsAndIsThenProtectedOrReported() throws Exception {
        Path classes = Apps.compile("secretive", folder);
        for (String name : new String[] {"Prices", "Base", "Rates"}) {
            Files.move(classes.resolve("secretive/" + name + ".class"), folder.resolve(name + ".bin"));
        }

        try (Child app = Jvm.in(folder).options(Trial.AGENT).classPath(classes).start("secretive.Main")) {
            await().atMost(Duration.ofMinutes(1))
                    .untilAsserted(() -> assertThat(app.err())
                            .contains(
                                    "rule Prices.get protects",
                                    "rule Rates.get: secretive.Rates cannot be woven",
                                    "no files here"));
            assertThat(app.finish().assertSucceeded().out().lines()).containsExactly("price", "rate");
        }
    }

    /** With {@code jsr} and {@code ret}, as old compilers wrote {@code finally}, and without stack map frames. */
    private static byte[] withSubroutine(String name, int version) {
        return divider(name, version, code -> {
            Label subroutine = new Label();
            Label rest = new Label();
            code.visitJumpInsn(JSR, subroutine);
            code.visitJumpInsn(GOTO, rest);
            code.visitLabel(subroutine);
            code.visitVarInsn(ASTORE, 1);
            code.visitVarInsn(RET, 1);
            code.visitLabel(rest);
        });
    }

    private static byte[] atTheSizeLimit() {
        return divider("odd/Huge", V1_8, code -> IntStream.range(0, 65_530).forEach(i -> code.visitInsn(NOP)));
    }

    /** A class whose {@code static int divide(int by)} runs the prelude, and returns {@code 6 / by}. */
    private static byte[] divider(String name, int version, Consumer<MethodVisitor> prelude) {
        ClassWriter type = new ClassWriter(0);
        type.visit(version, ACC_PUBLIC, name, null, "java/lang/Object", null);
        MethodVisitor code = type.visitMethod(ACC_PUBLIC | ACC_STATIC, "divide", "(I)I", null, null);
        code.visitCode();
        prelude.accept(code);
        code.visitIntInsn(BIPUSH, 6);
        code.visitVarInsn(ILOAD, 0);
        code.visitInsn(IDIV);
        code.visitInsn(IRETURN);
        code.visitMaxs(2, 2);
        return type.toByteArray();
    }
}
