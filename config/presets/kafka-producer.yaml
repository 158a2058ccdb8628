# Kafka's producer. A send ends when the broker has answered, and not when the method returns.
name: kafka-producer
method: org.apache.kafka.clients.producer.KafkaProducer#send(ProducerRecord, Callback)
callback: {type: org.apache.kafka.clients.producer.Callback, success: onCompletion, failure: onCompletion}
key: args[0].topic
unless:
  # The transaction would commit without the refused record.
  - this.transactionManager.isTransactional: true
  # Streams and Connect wait out an outage, but end their task when a send fails.
  - args[1].class.name: ["org.apache.kafka.streams.*", "org.apache.kafka.connect.*"]
# Whatever error the broker gives, or the client for want of an answer, unless it is listed below.
record-exceptions: org.apache.kafka.common.errors.ApiException
ignore-exceptions:
  - org.apache.kafka.common.errors.AuthenticationException
  - org.apache.kafka.common.errors.AuthorizationException
  - org.apache.kafka.common.errors.SerializationException
  # The record's own fault. These go by name, since they differ between versions.
  - type: org.apache.kafka.common.errors.ApiException
    when:
      exception.class.simpleName:
        - RecordTooLargeException
        - RecordBatchTooLargeException
        - InvalidRecordException
        - CorruptRecordException
        - InvalidTimestampException
        - InvalidTopicException
        - InvalidRequiredAcksException
        - UnsupportedForMessageFormatException
        - UnsupportedVersionException
  # A full buffer may only mean a fast app. If the broker is down, the records in the buffer count for that.
  - type: org.apache.kafka.common.errors.TimeoutException
    when: {exception.message: ["Failed to allocate*", "Partition * with partition count*"]}
  # No word from a broker: the producer is closed, or the app's serializer or partitioner has thrown.
  - {type: java.lang.RuntimeException, unless: {exception.class.name: "org.apache.kafka.common.errors.*"}}
# What a send fails with when no broker answers.
reject-with: org.apache.kafka.common.errors.TimeoutException
requires:
  library: org.apache.kafka.clients.producer.KafkaProducer
  versions: Kafka's clients 1.1 or later
  needs:
    # Any class that is new in 1.1 would do. Before that, apps may take a RecordMetadata to mean success.
    callback: org.apache.kafka.common.errors.GroupIdNotFoundException

--- # The rule ends here. The rest is what the agent knows of the client.
suggest:
  library: org.apache.kafka.clients.producer.KafkaProducer
  calls:
    - org\.apache\.kafka\.clients\.producer\.(Kafka)?Producer#send
    - org\.springframework\.kafka\.core\.Kafka(Template|Operations)#send\w*
  used-if-present: true
exceptions:
  # What the callback gets beside a rejection, as it does beside any failure.
  org.apache.kafka.clients.producer.RecordMetadata:
    - new(org.apache.kafka.common.TopicPartition.new(args[0].topic, -1),
      java.lang.Long.valueOf("-1"), -1, java.lang.Long.valueOf("-1"), -1, -1)
    # Before 3.0.
    - new(org.apache.kafka.common.TopicPartition.new(args[0].topic, -1),
      java.lang.Long.valueOf("-1"), java.lang.Long.valueOf("-1"), java.lang.Long.valueOf("-1"), null, -1, -1)
