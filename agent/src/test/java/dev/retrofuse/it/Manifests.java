package dev.retrofuse.it;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.retrofuse.testing.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.yaml.snakeyaml.Yaml;

/** Reads the Kubernetes manifests that users copy. */
final class Manifests {
    static final Path FOLDER = Jvm.CHECKOUT.resolve("config/kubernetes");

    private Manifests() {}

    /** The file's object of this kind, or a missing node. */
    static JsonNode object(String file, String kind) throws IOException {
        for (Object document : new Yaml().loadAll(Files.readString(FOLDER.resolve(file)))) {
            JsonNode object = new ObjectMapper().valueToTree(document);
            if (object.path("kind").asText().equals(kind)) {
                return object;
            }
        }
        return MissingNode.getInstance();
    }
}
