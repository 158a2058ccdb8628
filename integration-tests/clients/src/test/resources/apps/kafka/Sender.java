import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.StringSerializer;

/** Sends to a topic that is named after its port. */
public class Sender {
    final String topic;
    private final int port;
    private final Producer<String, Object> producer;
    private Producer<String, Object> small;

    public Sender(int port) {
        this.port = port;
        topic = "orders-" + port;
        producer = producer();
    }

    public Future<?> byFuture() {
        return producer.send(record("a"));
    }

    public Future<?> byCallback() {
        CompletableFuture<RecordMetadata> told = new CompletableFuture<>();
        producer.send(record("a"), (metadata, error) -> {
            if (error == null) {
                told.complete(metadata);
            } else {
                told.completeExceptionally(error);
            }
        });
        return told;
    }

    /** All that the callback and the future are told of one send. */
    public String bothWays() throws InterruptedException {
        StringBuffer heard = new StringBuffer();
        Future<?> future = producer.send(
                record("a"),
                (metadata, error) -> heard.append(metadata.topic() + " offset " + metadata.hasOffset() + " " + nameOf(error)));
        producer.flush();
        try {
            future.get();
            return heard + ", future none";
        } catch (ExecutionException e) {
            return heard + ", future " + nameOf(e.getCause());
        }
    }

    /** Far faster than the broker, so that the buffer is full for most of the time. */
    public int burst() {
        AtomicInteger failures = new AtomicInteger();
        try (Producer<String, Object> fast = producer("buffer.memory", 65536)) {
            for (int i = 0; i < 50_000; i++) {
                fast.send(record("a record of some thirty letters"), (metadata, error) -> {
                    if (error != null) {
                        failures.incrementAndGet();
                    }
                });
            }
        }
        return failures.get();
    }

    public Future<?> tooLarge() {
        return producer.send(record(new String(new char[2 << 20])));
    }

    public void notSerializable() {
        producer.send(record(1));
    }

    public Future<?> badTopic() {
        return producer.send(new ProducerRecord<>("no spaces", "a"));
    }

    public void closedProducer() {
        Producer<String, Object> closed = producer("max.block.ms", 100);
        closed.close();
        closed.send(record("a"));
    }

    public void connectWithASmallBuffer() {
        small = producer("buffer.memory", 2000, "batch.size", 2000, "max.block.ms", 5000);
        small.partitionsFor(topic);
    }

    /** For a broker that hangs. The first record stays in the buffer, which has room for no other. */
    public void fullBuffer() throws Exception {
        small.send(record(new String(new char[1200])));
        small.send(record(new String(new char[1200]))).get();
    }

    public void noBroker() throws Exception {
        try (Producer<String, Object> impatient = producer("max.block.ms", 100)) {
            impatient.send(record("a")).get();
        }
    }

    public void wrongPassword() throws Exception {
        try (Producer<String, Object> stranger = producer("sasl.jaas.config", login("not-hunter2"))) {
            stranger.send(record("a")).get();
        }
    }

    public void inTransaction() {
        try (Producer<String, Object> transactional = producer("transactional.id", UUID.randomUUID().toString())) {
            transactional.initTransactions();
            transactional.beginTransaction();
            transactional.send(record("a"));
            transactional.commitTransaction();
        }
    }

    Map<String, Object> settings(Object... pairs) {
        Map<String, Object> settings = new HashMap<>();
        settings.put("bootstrap.servers", "127.0.0.1:" + port);
        settings.put("security.protocol", "SASL_PLAINTEXT");
        settings.put("sasl.mechanism", "PLAIN");
        settings.put("sasl.jaas.config", login("hunter2"));
        settings.put("enable.metrics.push", false);
        settings.put("reconnect.backoff.max.ms", 200);
        settings.put("key.serializer", StringSerializer.class);
        settings.put("value.serializer", StringSerializer.class);
        for (int i = 0; i < pairs.length; i += 2) {
            settings.put((String) pairs[i], pairs[i + 1]);
        }
        return settings;
    }

    Producer<String, Object> producer(Object... pairs) {
        return new KafkaProducer<>(settings(pairs));
    }

    private ProducerRecord<String, Object> record(Object value) {
        return new ProducerRecord<>(topic, value);
    }

    private static String login(String password) {
        return "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"shop\" password=\"" + password + "\";";
    }

    private static String nameOf(Throwable error) {
        return error == null ? "none" : error.getClass().getSimpleName();
    }
}
