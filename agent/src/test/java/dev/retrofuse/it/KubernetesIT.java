package dev.retrofuse.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.retrofuse.testing.Child;
import dev.retrofuse.testing.Needs;
import dev.retrofuse.testing.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A real API server on loopback judges the manifests. It has no node, so no pod runs. */
class KubernetesIT {
    private static final List<Child> SERVERS = new ArrayList<>();

    @TempDir
    static Path folder;

    private static Path programs;
    private static int port;

    @BeforeAll
    static void startApiServer() throws Exception {
        programs = Needs.fromTools("RETROFUSE_KUBERNETES", "a Kubernetes API server");
        port = Ports.unused();
        String store = "http://127.0.0.1:" + Ports.unused();
        String peer = "http://127.0.0.1:" + Ports.unused();
        Files.writeString(folder.resolve("tokens.csv"), "test-token,test,test\n");
        Files.writeString(folder.resolve("kubeconfig"), "");
        start(Needs.program("openssl"), "genrsa -out accounts.key 2048")
                .awaitExit()
                .assertSucceeded();
        SERVERS.add(start(programs.resolve("etcd"), """
                --listen-client-urls=%1$s --advertise-client-urls=%1$s
                --listen-peer-urls=%2$s --initial-advertise-peer-urls=%2$s --initial-cluster=default=%2$s
                """.formatted(store, peer)));
        SERVERS.add(start(programs.resolve("kube-apiserver"), """
                --etcd-servers=%s --secure-port=%d --bind-address=127.0.0.1 --advertise-address=127.0.0.1
                --endpoint-reconciler-type=none --cert-dir=. --token-auth-file=tokens.csv --service-account-issuer=test
                --service-account-key-file=accounts.key --service-account-signing-key-file=accounts.key
                """.formatted(store, port)));
        await().atMost(Duration.ofMinutes(1))
                .pollInterval(Duration.ofMillis(500))
                .untilAsserted(() -> assertThat(kubectl("get namespace default").exitStatus())
                        .as("%s", SERVERS)
                        .isZero());
    }

    @AfterAll
    static void stop() {
        SERVERS.forEach(Child::close);
    }

    @Test
    void everyManifestIsValid() throws Exception {
        Child applied = apply(Manifests.FOLDER, "default").assertSucceeded();

        assertThat(applied.out()).contains("deployment.apps/shop created", "configmap/retrofuse created");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            initContainers:     | initContainer:      | unknown field "spec.template.spec.initContainer"
            runAsNonRoot: true  | runAsNonRoot: maybe | runAsNonRoot of type bool
            jar, emptyDir       | jars, emptyDir      | Not found: "retrofuse-jar"
            """)
    void aBrokenOneIsRefused(String right, String wrong, String reason) throws Exception {
        String manifest = Files.readString(Manifests.FOLDER.resolve("auto.yaml"));

        Child applied = apply(Files.writeString(folder.resolve("bad.yaml"), manifest.replace(right, wrong)), "default");

        assertThat(applied.exitStatus()).isNotZero();
        assertThat(applied.err()).contains(reason);
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "with-config"})
    void theInitContainerMeetsTheRestrictedPodSecurityStandard(String name) throws Exception {
        kubectl("create namespace " + name).assertSucceeded();
        kubectl("label namespace " + name + " pod-security.kubernetes.io/warn=restricted")
                .assertSucceeded();
        JsonNode deployment = Manifests.object(name + ".yaml", "Deployment");
        // What the app's own container may do is for its owner to say.
        ObjectNode pod = (ObjectNode) deployment.at("/spec/template/spec");
        pod.set("containers", pod.remove("initContainers"));
        Path file = folder.resolve(name + ".json");

        apply(Files.writeString(file, deployment.toString()), name).assertSucceeded();

        ((ObjectNode) pod.at("/containers/0/securityContext")).remove("runAsNonRoot");
        assertThat(apply(Files.writeString(file, deployment.toString()), name).err())
                .contains("runAsNonRoot != true");
    }

    private static Child apply(Path manifests, String namespace) throws Exception {
        return kubectl(
                "create --dry-run=server --validate=strict --warnings-as-errors --namespace=" + namespace,
                "--filename=" + manifests);
    }

    /** With a config of its own, so that it can never reach the developer's cluster. */
    private static Child kubectl(String arguments, String... more) throws Exception {
        String connection = """
                --kubeconfig=kubeconfig --cache-dir=cache --server=https://127.0.0.1:%d
                --certificate-authority=apiserver.crt --token=test-token
                """.formatted(port);
        return start(programs.resolve("kubectl"), connection + arguments, more).awaitExit();
    }

    private static Child start(Path program, String arguments, String... more) throws IOException {
        List<String> command = new ArrayList<>(List.of(program.toString()));
        command.addAll(List.of(arguments.strip().split("\\s+", -1)));
        command.addAll(List.of(more));
        return Child.start(command, folder, Map.of());
    }
}
