import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProviderChain;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.auth.credentials.SystemPropertyCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.async.AsyncRequestBody;
import software.amazon.awssdk.core.async.AsyncResponseTransformer;
import software.amazon.awssdk.core.client.config.ClientOverrideConfiguration;
import software.amazon.awssdk.core.retry.RetryPolicy;
import software.amazon.awssdk.core.retry.backoff.FixedDelayBackoffStrategy;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.core.sync.ResponseTransformer;
import software.amazon.awssdk.http.apache.ApacheHttpClient;
import software.amazon.awssdk.http.nio.netty.NettyNioAsyncHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.s3.S3AsyncClient;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3Configuration;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.sfn.SfnAsyncClient;
import software.amazon.awssdk.services.sqs.SqsClient;

/** Every client has its endpoint, region and credentials set, so that the SDK looks for none of them. */
public class Aws {
    private static final GetObjectRequest GET = GetObjectRequest.builder().bucket("shop").key("a").build();
    private static final PutObjectRequest PUT = PutObjectRequest.builder().bucket("shop").key("a").build();
    private static final S3Configuration BY_PATH = S3Configuration.builder().pathStyleAccessEnabled(true).checksumValidationEnabled(false).build();

    private final URI endpoint;
    private DynamoDbClient dynamo;
    private SfnAsyncClient steps;
    private S3Client s3;
    private S3AsyncClient asyncS3;

    public Aws(int port) {
        endpoint = URI.create("http://127.0.0.1:" + port);
    }

    public Object sync() {
        return dynamo().listTables();
    }

    public Future<?> async() {
        return steps().listActivities();
    }

    public void apiTimeout() {
        dynamo().listTables(r -> r.overrideConfiguration(o -> o.apiCallTimeout(Duration.ofMillis(300))));
    }

    public Future<?> asyncAttemptTimeout() {
        return steps().listActivities(r -> r.overrideConfiguration(o -> o.apiCallAttemptTimeout(Duration.ofMillis(100))));
    }

    public Future<?> asyncReadTimeout() {
        return local(SfnAsyncClient.builder())
                .httpClientBuilder(NettyNioAsyncHttpClient.builder().readTimeout(Duration.ofSeconds(1)))
                .overrideConfiguration(retries(0))
                .build()
                .listActivities();
    }

    /** The properties that it reads are not set. */
    public void noCredentials() {
        local(DynamoDbClient.builder())
                .credentialsProvider(AwsCredentialsProviderChain.of(SystemPropertyCredentialsProvider.create()))
                .build()
                .listTables();
    }

    /** A stream that is still open holds the only connection. */
    public void fullPool() throws IOException {
        try (S3Client small = local(S3Client.builder())
                        .serviceConfiguration(BY_PATH)
                        .httpClientBuilder(ApacheHttpClient.builder()
                                .maxConnections(1)
                                .connectionAcquisitionTimeout(Duration.ofMillis(50)))
                        .build();
                ResponseInputStream<?> held = small.getObject(GET)) {
            small.listBuckets();
        }
    }

    /** For a server that hangs. One call gets the connection, one a place in the queue, and one neither. */
    public Future<?> asyncFullPool() {
        SfnAsyncClient small = local(SfnAsyncClient.builder())
                .httpClientBuilder(NettyNioAsyncHttpClient.builder()
                        .maxConcurrency(1)
                        .maxPendingConnectionAcquires(1)
                        .readTimeout(Duration.ofMinutes(10))
                        .connectionAcquisitionTimeout(Duration.ofSeconds(3)))
                .overrideConfiguration(retries(0))
                .build();
        return CompletableFuture.anyOf(small.listActivities(), small.listActivities(), small.listActivities());
    }

    public void closedClient() {
        DynamoDbClient closed = local(DynamoDbClient.builder()).build();
        closed.close();
        closed.listTables();
    }

    public void downloadToMissingFolder() {
        s3().getObject(GET, ResponseTransformer.toFile(Paths.get("missing", "a")));
    }

    public Future<?> asyncDownloadToMissingFolder() {
        return asyncS3().getObject(GET, AsyncResponseTransformer.toFile(Paths.get("missing", "a")));
    }

    public void receiveMessage() {
        local(SqsClient.builder()).build().receiveMessage(r -> r.queueUrl(endpoint + "/1/orders"));
    }

    public Future<?> pollForTask() {
        return steps().getActivityTask(r -> r.activityArn("arn"));
    }

    public void openStream() throws IOException {
        s3().getObject(GET).close();
    }

    public void download() {
        s3().getObjectAsBytes(GET);
    }

    public Future<?> asyncDownload() {
        return asyncS3().getObject(GET, AsyncResponseTransformer.toBytes());
    }

    public void smallUpload() {
        s3().putObject(PUT, RequestBody.fromString("a"));
    }

    public void largeUpload() {
        s3().putObject(PUT, RequestBody.fromBytes(new byte[1 << 20]));
    }

    public Future<?> asyncSmallUpload() {
        return asyncS3().putObject(PUT, AsyncRequestBody.fromString("a"));
    }

    public Future<?> asyncLargeUpload() {
        return asyncS3().putObject(PUT, AsyncRequestBody.fromBytes(new byte[1 << 20]));
    }

    public Future<?> asyncFileUpload() throws IOException {
        Path file = Files.write(Paths.get("upload"), new byte[1]);
        return asyncS3().putObject(PUT, AsyncRequestBody.fromFile(file));
    }

    private synchronized DynamoDbClient dynamo() {
        return dynamo == null ? dynamo = local(DynamoDbClient.builder()).build() : dynamo;
    }

    private synchronized SfnAsyncClient steps() {
        return steps == null ? steps = local(SfnAsyncClient.builder()).build() : steps;
    }

    private synchronized S3Client s3() {
        return s3 == null ? s3 = local(S3Client.builder()).serviceConfiguration(BY_PATH).build() : s3;
    }

    private synchronized S3AsyncClient asyncS3() {
        return asyncS3 == null ? asyncS3 = local(S3AsyncClient.builder()).serviceConfiguration(BY_PATH).build() : asyncS3;
    }

    private <B extends AwsClientBuilder<B, ?>> B local(B builder) {
        return builder.endpointOverride(endpoint)
                .region(Region.US_EAST_1)
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create("hunter2-id", "hunter2")))
                .overrideConfiguration(retries(2));
    }

    private static ClientOverrideConfiguration retries(int count) {
        FixedDelayBackoffStrategy soon = FixedDelayBackoffStrategy.create(Duration.ofMillis(1));
        return ClientOverrideConfiguration.builder()
                .retryPolicy(RetryPolicy.builder()
                        .numRetries(count)
                        .backoffStrategy(soon)
                        .throttlingBackoffStrategy(soon)
                        .build())
                .build();
    }
}
