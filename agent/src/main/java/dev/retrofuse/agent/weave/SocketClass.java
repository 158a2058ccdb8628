package dev.retrofuse.agent.weave;

import static dev.retrofuse.agent.bridge.SocketOperation.CONNECT;
import static dev.retrofuse.agent.bridge.SocketOperation.POLL;
import static dev.retrofuse.agent.bridge.SocketOperation.TRANSFER;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.net.Socket;
import java.net.SocketImpl;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.description.field.FieldDescription;
import net.bytebuddy.implementation.bytecode.StackManipulation;
import net.bytebuddy.implementation.bytecode.member.FieldAccess;
import net.bytebuddy.implementation.bytecode.member.MethodVariableAccess;
import net.bytebuddy.jar.asm.Type;

/** One of the JDK's classes in which a thread blocks on a socket, and the methods in which it does. */
final class SocketClass {
    private static final String PLAIN = "java.net.AbstractPlainSocketImpl";
    private static final String NIO = "sun.nio.ch.NioSocketImpl";
    private static final String CHANNEL = "sun.nio.ch.SocketChannelImpl";

    private final Class<?> type;

    /** By name and descriptor. */
    private final Map<String, Integer> kinds = new HashMap<>();

    private SocketClass(Class<?> type) {
        this.type = type;
    }

    /**
     * Loads those that this JDK has, without initialising them. TLS needs none of its own, since it runs on these.
     *
     * @throws ReflectiveOperationException if its sockets are not built in any known way
     */
    static Map<Class<?>, SocketClass> ofThisJdk() throws ReflectiveOperationException {
        Map<Class<?>, SocketClass> all = new LinkedHashMap<>();
        // Java 13 to 17 have both implementations, and a system property picks one.
        if (exists(PLAIN)) {
            add(all, PLAIN).require("doConnect(", CONNECT);
            add(all, "java.net.SocketInputStream").require("read([BIII)", TRANSFER);
            add(all, "java.net.SocketOutputStream").require("socketWrite(", TRANSFER);
        }
        if (exists(NIO) || all.isEmpty()) {
            add(all, NIO)
                    .require("connect(Ljava/net/SocketAddress;", CONNECT)
                    .require("read([BII)", TRANSFER)
                    .require("write([BII)", TRANSFER);
            // Only these know the Socket, whose isClosed() must tell the truth. A SOCKS handshake bypasses them.
            add(all, "java.net.Socket$SocketInputStream").require("read([BII)", TRANSFER);
            add(all, "java.net.Socket$SocketOutputStream").require("write([BII)", TRANSFER);
        }
        add(all, CHANNEL)
                .require("connect(", CONNECT)
                .require("finishConnect(", TRANSFER)
                .require("read(", TRANSFER)
                .require("write(", TRANSFER)
                // What its socket adaptor calls: poll, pollRead and pollConnected up to Java 12, and then the others.
                .include("poll", POLL)
                .include("blockingConnect(", CONNECT)
                .include("blockingRead(", TRANSFER)
                .include("blockingWriteFully(", TRANSFER);
        return all;
    }

    byte[] weave(byte[] classFile) throws NoSuchFieldException {
        Advice advice = Advice.withCustomMapping()
                .bind(SocketAdvice.TheSocket.class, loadSocket(), Object.class)
                .bind(SocketAdvice.Kind.class, AdviceWriter.METHODS_NUMBER)
                .to(SocketAdvice.class);
        return AdviceWriter.weave(classFile, advice, kinds);
    }

    /** A stream has its socket in a field. The other classes are sockets themselves. */
    private StackManipulation loadSocket() throws NoSuchFieldException {
        if (!type.getName().endsWith("Stream")) {
            return MethodVariableAccess.loadThis();
        }
        for (Class<?> wanted : Arrays.asList(Socket.class, SocketImpl.class)) {
            for (Field field : type.getDeclaredFields()) {
                if (wanted.isAssignableFrom(field.getType())) {
                    return new StackManipulation.Compound(
                            MethodVariableAccess.loadThis(),
                            FieldAccess.forField(new FieldDescription.ForLoadedField(field))
                                    .read());
                }
            }
        }
        throw new NoSuchFieldException("the socket of " + type.getName());
    }

    private SocketClass require(String prefix, int kind) throws NoSuchMethodException {
        int before = kinds.size();
        if (include(prefix, kind).kinds.size() == before) {
            throw new NoSuchMethodException(type.getName() + "#" + prefix);
        }
        return this;
    }

    /** Takes the methods whose name and descriptor start in this way. */
    private SocketClass include(String prefix, int kind) {
        for (Method method : type.getDeclaredMethods()) {
            String nameAndDescriptor = method.getName() + Type.getMethodDescriptor(method);
            if (nameAndDescriptor.startsWith(prefix)) {
                kinds.put(nameAndDescriptor, kind);
            }
        }
        return this;
    }

    private static SocketClass add(Map<Class<?>, SocketClass> all, String name) throws ClassNotFoundException {
        SocketClass added = new SocketClass(Class.forName(name, false, null));
        all.put(added.type, added);
        return added;
    }

    private static boolean exists(String name) {
        try {
            Class.forName(name, false, null);
            return true;
        } catch (ClassNotFoundException notInThisRelease) {
            return false;
        }
    }
}
