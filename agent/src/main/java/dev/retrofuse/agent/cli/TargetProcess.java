package dev.retrofuse.agent.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retrofuse.internal.Causes;
import java.io.IOException;
import java.lang.reflect.Method;
import java.math.BigInteger;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.attribute.FileOwnerAttributeView;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.bytebuddy.agent.ByteBuddyAgent;
import org.jspecify.annotations.Nullable;

/**
 * The process that a command names. Attaching starts with a {@code SIGQUIT}, which kills most programs, and the JDK
 * sends it to any process id that it is given. So an instance exists only for a JVM that is known to handle it.
 */
final class TargetProcess {
    private static final int SIGQUIT = 3;

    final long pid;

    /** Its folder in Linux's {@code /proc}; null on other systems. */
    private final @Nullable Path proc;

    private TargetProcess(long pid, @Nullable Path proc) {
        this.pid = pid;
        this.proc = proc;
    }

    static TargetProcess find(long pid) throws CommandFailure, IOException {
        if (pid <= 0) {
            throw new CommandFailure(CommandFailure.BAD_INPUT, "a process id is a positive number, not " + pid);
        }
        if (!Files.exists(Paths.get("/proc/self/maps"))) {
            TargetProcess process = new TargetProcess(pid, null);
            process.demandListed();
            return process;
        }
        Path proc = Paths.get("/proc", Long.toString(pid));
        TargetProcess process = new TargetProcess(pid, proc);
        try {
            process.demandJvm(proc);
        } catch (NoSuchFileException e) {
            throw process.failure("there is no such process");
        } catch (AccessDeniedException e) {
            throw process.failure("it belongs to another user; run this command as that user");
        }
        return process;
    }

    CommandFailure failure(String reason) {
        return new CommandFailure(CommandFailure.FAILED, "process " + pid + ": " + reason);
    }

    /** A temporary folder, by the name that the process knows. */
    Path temporaryFolder() {
        Path usual = Paths.get("/tmp");
        return proc != null && Files.isWritable(reach(usual))
                ? usual
                : Paths.get(System.getProperty("java.io.tmpdir")).toAbsolutePath();
    }

    /** Our way to one of its files. They differ in a container, and under systemd's {@code PrivateTmp}. */
    Path reach(Path absolute) {
        return proc == null ? absolute : Paths.get(proc + "/root" + absolute);
    }

    /** Root may attach to any user's JVM, which must then be able to open the file. */
    void handOver(Path file) throws IOException {
        if (proc != null && !Files.getOwner(proc).equals(Files.getOwner(file))) {
            Files.getFileAttributeView(file, FileOwnerAttributeView.class, LinkOption.NOFOLLOW_LINKS)
                    .setOwner(Files.getOwner(proc));
        }
    }

    private void demandJvm(Path folder) throws CommandFailure, IOException {
        String status = read(folder.resolve("status"));
        String process = field(status, "Tgid");
        if (process != null && !process.equals(Long.toString(pid))) {
            throw failure("that is a thread of process " + process);
        }
        if (!read(folder.resolve("maps")).contains("/libjvm.so")) {
            throw failure("it is not a JVM");
        }
        if (read(folder.resolve("cmdline")).contains("\0-XX:+DisableAttachMechanism\0")) {
            throw failure("it forbids attaching, with -XX:+DisableAttachMechanism");
        }
        String caught = field(status, "SigCgt");
        String innerPid = field(status, "NSpid");
        Path socket = reach(Paths.get("/tmp", ".java_pid" + (innerPid == null ? Long.toString(pid) : innerPid)));
        // With -Xrs a JVM handles no signal, and listens from the start instead.
        if (caught != null && !new BigInteger(caught, 16).testBit(SIGQUIT - 1) && !Files.exists(socket)) {
            throw failure("it does not listen for attaching; it may still be starting");
        }
    }

    /** Without {@code /proc}, the JDK's own list, as in {@code jps}, is all that there is to go by. */
    private void demandListed() throws CommandFailure {
        try {
            List<?> jvms = (List<?>) attachApi().getMethod("list").invoke(null);
            for (Object jvm : jvms) {
                Method id = attachApi()
                        .getClassLoader()
                        .loadClass("com.sun.tools.attach.VirtualMachineDescriptor")
                        .getMethod("id");
                if (Long.toString(pid).equals(id.invoke(jvm))) {
                    return;
                }
            }
        } catch (ReflectiveOperationException e) {
            throw failure("the JVMs cannot be listed: " + Causes.describe(e));
        }
        throw failure("it is not among the JVMs that this user may attach to, which jps lists");
    }

    /** @throws CommandFailure on a runtime without it */
    static Class<?> attachApi() throws CommandFailure {
        ByteBuddyAgent.AttachmentProvider.Accessor api = ByteBuddyAgent.AttachmentProvider.DEFAULT.attempt();
        if (!api.isAvailable()) {
            throw new CommandFailure(
                    CommandFailure.FAILED,
                    "this Java runtime has no attach API (jdk.attach, or tools.jar); run this command with a JDK");
        }
        return api.getVirtualMachineType();
    }

    /** The last value on a line of {@code /proc/PID/status}. */
    private static @Nullable String field(String status, String name) {
        Matcher line = Pattern.compile("(?m)^" + name + ":.*?(\\w+)$").matcher(status);
        return line.find() ? line.group(1) : null;
    }

    private static String read(Path file) throws IOException {
        return new String(Files.readAllBytes(file), UTF_8);
    }
}
