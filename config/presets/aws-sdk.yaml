# The AWS SDK for Java 2, sync and async. A call of the API counts once, with the SDK's retries inside it.
name: aws-sdk
method:
  - software.amazon.awssdk.awscore.client.handler.AwsSyncClientHandler#execute
  - software.amazon.awssdk.awscore.client.handler.AwsAsyncClientHandler#execute
key: args[0].input.class.parentPackage   # the "sqs" of services.sqs.model
long-poll:
  - args[0].input.class.simpleName:
      - ReceiveMessageRequest   # always, since the wait may be set on the queue
      - GetActivityTaskRequest
      - PollForActivityTaskRequest
      - PollForDecisionTaskRequest
      # S3 answers these when it has moved the data.
      - CopyObjectRequest
      - UploadPartCopyRequest
      - CompleteMultipartUploadRequest
  # An event stream, or a download that ends with its last byte. One that gives the app a stream ends at the headers.
  - args[0].isFullDuplex: true
  - args[1].needsConnectionLeftOpen?: false
  - {"args[1].class?": "*", this.class.simpleName: AwsAsyncClientHandler}
  # An upload of a megabyte or more, or of unknown size. Older versions have no optionalContentLength.
  - args[0].requestBody.optionalContentLength.isPresent?: false
  - args[0].requestBody.contentLength: &large 1000000..999999999999999999
  - args[0].asyncRequestBody.class.simpleName: FileAsyncRequestBody   # asking for its size may read the disk
  - args[0].asyncRequestBody.contentLength.isPresent: false
  - args[0].asyncRequestBody.contentLength.get: *large
record-exceptions:
  - java.io.IOException
  - software.amazon.awssdk.core.exception.ApiCallTimeoutException
  - software.amazon.awssdk.core.exception.ApiCallAttemptTimeoutException
  - {type: software.amazon.awssdk.core.exception.SdkServiceException, when: {exception.statusCode: [429, 500..599]}}
  - {type: software.amazon.awssdk.core.exception.SdkServiceException, when: {exception.isThrottlingException: true}}
  # Not every HTTP client reports its trouble as an IOException.
  - {type: java.lang.RuntimeException, when: {exception.class.name: "io.netty.handler.timeout.*"}}
  - type: software.amazon.awssdk.core.exception.SdkClientException
    when: {exception.message: "Unable to execute HTTP request*"}
ignore-exceptions:
  # The app's own file.
  - java.nio.file.FileSystemException
  - java.io.FileNotFoundException
  - {type: java.io.IOException, when: {exception.message: "No space left on device*"}}
  # The SDK's own pool is used up. These go by name, since the app may have neither Apache client.
  - type: java.io.InterruptedIOException
    when:
      exception.class.simpleName: [ConnectionPoolTimeoutException, ConnectionRequestTimeoutException]
  - {type: java.util.concurrent.TimeoutException, when: {exception.message: "Acquire operation took longer*"}}
  - {type: java.lang.IllegalStateException, when: {exception.message: "Too many outstanding acquire operations*"}}
  # The app has closed the client.
  - java.util.concurrent.RejectedExecutionException
  - {type: java.lang.IllegalStateException, when: {exception.message: ["Connection pool shut down*", "executor not accepting a task*"]}}
  # The request was never sent.
  - type: software.amazon.awssdk.core.exception.SdkClientException
    when:
      exception.message:
        - "Unable to load credentials*"
        - "Failed to load credentials*"
        - "Unable to contact EC2 metadata service*"
        - "Unable to load token*"
        - "Unable to marshall request*"
  # It is the service that issues the credentials that has failed.
  - type: software.amazon.awssdk.core.exception.SdkServiceException
    when: {exception.class.parentPackage: [sts, sso, ssooidc]}
    unless: {"args[0].input.class.parentPackage": [sts, sso, ssooidc]}
reject-with: software.amazon.awssdk.core.exception.SdkClientException

--- # The rule ends here. The rest is what the agent knows of the client.
suggest:
  library: software.amazon.awssdk.core.SdkClient
  calls: software\.amazon\.awssdk\.services\.\w+\.\w+Client#(?!builder|create$|close|serviceName|utilities|waiter)\w+
  used-if-present: true
exceptions:
  software.amazon.awssdk.core.exception.SdkClientException: builder().message(message).cause(cause).build()
