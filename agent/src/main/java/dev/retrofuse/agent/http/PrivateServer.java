package dev.retrofuse.agent.http;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.spi.HttpServerProvider;
import dev.retrofuse.agent.jvm.ClassFiles;
import dev.retrofuse.agent.jvm.Internals;
import dev.retrofuse.agent.jvm.Log;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.net.InetSocketAddress;
import java.nio.channels.Selector;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import net.bytebuddy.utility.OpenedClassReader;

/**
 * Loads the JDK's HTTP server a second time, for the agent alone. Starting the shared one before {@code main} would
 * settle things that the app has yet to choose: its {@code HttpServerProvider}, the {@code sun.net.httpserver.*}
 * properties, which are read once, and its {@code LogManager}, which the server's logger starts. The copy gets a
 * silent logger, and a limit on its connections.
 */
public final class PrivateServer extends ClassLoader {
    private static final String PACKAGE = "sun.net.httpserver.";
    private static final int MAX_CONNECTIONS = 128;
    private static final PrivateServer LOADER = new PrivateServer();

    private PrivateServer() {
        super(PrivateServer.class.getClassLoader());
    }

    static HttpServer create(InetSocketAddress address) throws IOException {
        try {
            return LOADER.loadClass(PACKAGE + "DefaultHttpServerProvider")
                    .asSubclass(HttpServerProvider.class)
                    .getConstructor()
                    .newInstance()
                    .createHttpServer(address, 0);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("this JDK's HTTP server is not laid out like OpenJDK's", e);
        }
    }

    /** A stopped server keeps its port until its selector is closed, which a dispatcher that died has not done. */
    static void closeSelector(HttpServer server) {
        try {
            ((Selector) field(field(server, "server"), "selector")).close();
        } catch (ReflectiveOperationException | IOException e) {
            Log.fault("releasing the HTTP port", e);
        }
    }

    private static Object field(Object owner, String name) throws ReflectiveOperationException {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field.get(owner);
    }

    /** The copy's {@code jdk.httpserver.maxConnections}. Each connection takes one of the app's file descriptors. */
    public static int connectionLimit(int configured) {
        return configured > 0 ? configured : MAX_CONNECTIONS;
    }

    /** What the copy calls in place of {@code getLogger}. */
    public static Object silentLogger(Class<?> type) throws ReflectiveOperationException {
        if (type.isInterface()) {
            return Proxy.newProxyInstance(
                    LOADER,
                    new Class<?>[] {type},
                    (logger, method, arguments) -> method.getName().equals("isLoggable") ? Boolean.FALSE : null);
        }
        // On Java 8 it is a class, whose every constructor starts the LogManager.
        Object logger = Internals.allocate(type);
        Field level = type.getDeclaredField("levelValue");
        level.setAccessible(true);
        level.setInt(logger, Integer.MAX_VALUE);
        return logger;
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith(PACKAGE)) {
            return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : findClass(name);
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        try {
            byte[] original =
                    name.startsWith(PACKAGE) ? ClassFiles.read(HttpServer.class.getClassLoader(), name) : null;
            if (original == null) {
                throw new ClassNotFoundException(name);
            }
            ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
            OpenedClassReader.of(original, true).accept(new Adapter(writer), 0);
            byte[] copy = writer.toByteArray();
            return defineClass(name, copy, 0, copy.length, PrivateServer.class.getProtectionDomain());
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    private static final class Adapter extends ClassVisitor {
        Adapter(ClassVisitor next) {
            super(OpenedClassReader.ASM_API, next);
        }

        @Override
        public MethodVisitor visitMethod(int access, String name, String descriptor, String generic, String[] thrown) {
            return new MethodVisitor(api, super.visitMethod(access, name, descriptor, generic, thrown)) {
                @Override
                public void visitMethodInsn(int opcode, String owner, String called, String type, boolean onInterface) {
                    if (owner.equals("java/lang/Thread") && called.equals("start")) {
                        // Java 8 leaves the dispatcher unnamed, and Endpoint finds it by its name.
                        super.visitInsn(Opcodes.DUP);
                        super.visitLdcInsn("HTTP-Dispatcher");
                        super.visitMethodInsn(opcode, owner, "setName", "(Ljava/lang/String;)V", false);
                    }
                    if (opcode != Opcodes.INVOKESTATIC || !called.equals("getLogger") || !owner.startsWith("java/")) {
                        super.visitMethodInsn(opcode, owner, called, type, onInterface);
                        if (called.equals("getMaxConnections") && type.equals("()I")) {
                            super.visitMethodInsn(
                                    Opcodes.INVOKESTATIC,
                                    Type.getInternalName(PrivateServer.class),
                                    "connectionLimit",
                                    "(I)I",
                                    false);
                        }
                        return;
                    }
                    Type logger = Type.getReturnType(type);
                    super.visitInsn(Opcodes.POP);
                    super.visitLdcInsn(logger);
                    super.visitMethodInsn(
                            opcode,
                            Type.getInternalName(PrivateServer.class),
                            "silentLogger",
                            "(Ljava/lang/Class;)Ljava/lang/Object;",
                            false);
                    super.visitTypeInsn(Opcodes.CHECKCAST, logger.getInternalName());
                }
            };
        }
    }
}
