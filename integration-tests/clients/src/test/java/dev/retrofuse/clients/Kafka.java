package dev.retrofuse.clients;

import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Folders;
import dev.retrofuse.testing.Jvm;
import dev.retrofuse.testing.Ports;
import dev.retrofuse.testing.Server;
import dev.retrofuse.testing.TcpProxy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * One Kafka broker, which is its own controller. A client goes on to the address that the broker names, so each proxy
 * has a listener of its own that names the proxy.
 */
final class Kafka implements Server, AutoCloseable {
    /** The last release that still serves clients from before 2.1. */
    private static final String BROKER = "org.apache.kafka:kafka_2.13:3.9.1";

    private static final int PROXIES = 20;

    private final int port = Ports.unused();
    private final Queue<TcpProxy> unused = new ConcurrentLinkedQueue<>();
    private final Path folder = Files.createTempDirectory("retrofuse-kafka");
    private final Child process;

    Kafka() throws IOException, InterruptedException {
        Files.writeString(folder.resolve("server.properties"), settings());
        Files.writeString(folder.resolve("jaas.conf"), """
                KafkaServer {
                  org.apache.kafka.common.security.plain.PlainLoginModule required user_%s="%s";
                };
                """.formatted(USER, PASSWORD));
        String classPath = Libraries.classPath(BROKER, "org.slf4j:slf4j-simple:1.7.36");
        Jvm jvm = Jvm.in(folder)
                .options("-Xmx384m", "-Djava.security.auth.login.config=jaas.conf")
                .classPath(classPath);
        jvm.run("kafka.tools.StorageTool", "format", "--cluster-id=retrofuse", "--config=server.properties")
                .assertSucceeded();
        process = jvm.start("kafka.Kafka", "server.properties").awaitLog("Kafka Server started");
    }

    @Override
    public int port() {
        return port;
    }

    @Override
    public TcpProxy proxy() {
        return unused.remove();
    }

    @Override
    public void close() throws IOException {
        process.close();
        unused.forEach(TcpProxy::close);
        Folders.delete(folder);
    }

    private String settings() throws IOException {
        StringBuilder listeners = new StringBuilder();
        StringBuilder advertised = new StringBuilder();
        StringBuilder protocols = new StringBuilder();
        for (int i = 0; i < PROXIES; i++) {
            int behind = Ports.unused();
            TcpProxy proxy = new TcpProxy(behind);
            unused.add(proxy);
            listeners.append(",P%d://127.0.0.1:%d".formatted(i, behind));
            advertised.append(",P%d://127.0.0.1:%d".formatted(i, proxy.port()));
            protocols.append(",P%d:SASL_PLAINTEXT".formatted(i));
        }
        return """
                process.roles=broker,controller
                node.id=1
                log.dirs=data
                controller.quorum.voters=1@127.0.0.1:%1$d
                controller.listener.names=CONTROLLER
                inter.broker.listener.name=INTERNAL
                listeners=CONTROLLER://127.0.0.1:%1$d,INTERNAL://127.0.0.1:%2$d,APPS://127.0.0.1:%3$d%4$s
                advertised.listeners=INTERNAL://127.0.0.1:%2$d,APPS://127.0.0.1:%3$d%5$s
                listener.security.protocol.map=CONTROLLER:PLAINTEXT,INTERNAL:PLAINTEXT,APPS:SASL_PLAINTEXT%6$s
                sasl.enabled.mechanisms=PLAIN
                authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer
                allow.everyone.if.no.acl.found=true
                num.network.threads=1
                num.io.threads=2
                log.cleaner.enable=false
                log.index.size.max.bytes=65536
                broker.session.timeout.ms=600000
                transaction.state.log.num.partitions=1
                transaction.state.log.replication.factor=1
                transaction.state.log.min.isr=1
                """.formatted(Ports.unused(), Ports.unused(), port, listeners, advertised, protocols);
    }
}
