# Spring's RestTemplate and RestClient, over any of their transports.
name: spring-rest
# Below the interceptors, so that one which fetches a token from a sick host is not held against a healthy one.
method:
  - org.springframework.http.client.AbstractStreamingClientHttpRequest#executeInternal
  # Before Spring 6.1 the transports had no base class of their own.
  - org.springframework.http.client.Simple*ClientHttpRequest#executeInternal
  - org.springframework.http.client.HttpComponents*ClientHttpRequest#executeInternal
  - org.springframework.http.client.OkHttp*ClientHttpRequest#executeInternal
key: this.getURI.hostAndPort
record-exceptions: java.io.IOException
ignore-exceptions:
  - org.springframework.http.converter.HttpMessageConversionException   # the app's object cannot be written
  # The app's own pool is used up. These go by name, since the app may have neither Apache client.
  - type: java.io.InterruptedIOException
    when:
      exception.class.name:
        - org.apache.hc.core5.http.ConnectionRequestTimeoutException
        - org.apache.http.conn.ConnectionPoolTimeoutException
record-results:
  - {result.statusCode.value: [429, 500..599]}
  # Spring 5 has only a raw status for a code that it does not know. Over HttpURLConnection the answer to a POST is read
  # only now, and there is no status of either kind if that fails.
  - {result.statusCode.value: null, result.getRawStatusCode: [429, 500..599, null]}
# Spring hands it on as a ResourceAccessException.
reject-with: java.io.IOException
