import java.util.Collections;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaTemplate;

/** Adds Spring Kafka, and a topic that the app may not use. */
public class NewSender extends Sender {
    private final KafkaTemplate<String, Object> template;

    public NewSender(int port) {
        super(port);
        template = new KafkaTemplate<>(new DefaultKafkaProducerFactory<>(settings()));
    }

    /** The template throws, and returns no future, for any send that has failed at once. */
    public Object bySpring() throws Exception {
        return template.send(topic, "a").get();
    }

    public void denied() throws Exception {
        try (Admin admin = Admin.create(settings());
                Producer<String, Object> producer = producer()) {
            admin.createAcls(Collections.singleton(new AclBinding(
                            new ResourcePattern(ResourceType.TOPIC, "secrets", PatternType.LITERAL),
                            new AccessControlEntry("User:shop", "*", AclOperation.ALL, AclPermissionType.DENY))))
                    .all()
                    .get();
            while (admin.describeAcls(AclBindingFilter.ANY).values().get().isEmpty()) {
                Thread.sleep(20);
            }
            producer.send(new ProducerRecord<>("secrets", "a")).get();
        }
    }
}
