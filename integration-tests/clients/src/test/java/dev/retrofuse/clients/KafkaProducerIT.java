package dev.retrofuse.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retrofuse.testing.TcpProxy;
import java.util.List;
import org.junit.jupiter.api.Test;

class KafkaProducerIT {
    private static final String PRESET = "kafka-producer";
    private static final String REJECTION = "org.apache.kafka.common.errors.TimeoutException";
    private static final Servers.Shared<Kafka> BROKER = new Servers.Shared<>(Kafka::new);

    @Test
    void guardsTheOldestProducer() throws Exception {
        try (App app = App.of("kafka/Sender.java")
                .libraries("org.apache.kafka:kafka-clients:1.1.1")
                .jdk(8)
                .start()) {
            scenario().run(app);
            judgesEachSend(app);
        }
    }

    @Test
    void guardsTheNewestProducer() throws Exception {
        try (App app = App.of("kafka/NewSender.java", "kafka/Sender.java")
                .libraries("org.apache.kafka:kafka-clients:4.4.0", "org.springframework.kafka:spring-kafka:4.2.0")
                .jdk(17)
                .start()) {
            scenario()
                    .style("bySpring", "org.springframework.kafka.KafkaException")
                    .run(app);

            int port = BROKER.get().port();
            assertThat(app.assertCounts("denied", port, PRESET, Counts.ignored(1)))
                    .matches(call -> call.text().contains("TopicAuthorizationException"));
            // The oldest waits for a broker in both cases, and so cannot tell them from an outage.
            app.assertCounts("badTopic", port, PRESET, Counts.ignored(1));
            app.assertCounts("closedProducer", port, PRESET, Counts.ignored(1));
            judgesEachSend(app);
        }
    }

    private static Scenario scenario() throws Exception {
        return new Scenario(PRESET, BROKER.get())
                .key(port -> "orders-" + port)
                .style("byFuture", REJECTION)
                .style("byCallback", REJECTION);
    }

    private static void judgesEachSend(App app) throws Exception {
        int port = BROKER.get().port();
        String topic = "orders-" + port;
        assertThat(app.assertCounts("bothWays", port, PRESET, Counts.successful(1))
                        .text())
                .isEqualTo(topic + " offset true none, future none");
        app.assertCounts("burst", port, PRESET, Counts.successful(50_000));

        for (String mistake : List.of("tooLarge", "notSerializable", "wrongPassword")) {
            app.assertCounts(mistake, port, PRESET, Counts.ignored(1));
        }
        try (TcpProxy slow = BROKER.get().proxy()) {
            assertThat(app.call("connectWithASmallBuffer", slow.port())).matches(Outcome::succeeded);
            slow.freeze();
            app.assertCounts("fullBuffer", slow.port(), PRESET, Counts.ignored(1));
            Counts before = app.status().total(PRESET);
            slow.restore();
            app.await(
                    "the record in the buffer to be sent",
                    () -> app.status().total(PRESET).minus(before),
                    Counts.successful(1)::equals);
        }
        try (TcpProxy gone = BROKER.get().proxy()) {
            gone.cut();
            app.assertCounts("noBroker", gone.port(), PRESET, Counts.failed(1));
        }

        app.operate(PRESET + "[" + topic + "]", "forceOpen");
        assertThat(app.assertCounts("bothWays", port, PRESET, Counts.rejected(1))
                        .text())
                .isEqualTo(topic + " offset false TimeoutException, future TimeoutException");
        assertThat(app.assertCounts("inTransaction", port, PRESET, Counts.NONE)).matches(Outcome::succeeded);

        app.configure("""
                protect:
                  - preset: kafka-producer
                    unless: [{"args[1]": null}, {this.transactionManager.isTransactional: true}]
                """);
        assertThat(app.call("byFuture", port)).as("a send with no callback").matches(Outcome::succeeded);
        assertThat(app.call("byCallback", port)).matches(call -> call.rejectedWith(REJECTION));
        assertThat(app.status().problems()).isEmpty();
        app.assertNoCredentialShows();
    }
}
