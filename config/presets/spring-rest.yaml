# Spring's RestTemplate and RestClient, over any of their transports.
name: spring-rest
# Below the interceptors, so that one which fetches a token from a sick host is not held against a healthy one.
method:
  - org.springframework.http.client.AbstractStreamingClientHttpRequest#executeInternal
  # Before Spring 6.1 the transports had no base class of their own. A wildcard would take in AsyncRestTemplate's.
  - org.springframework.http.client.SimpleBufferingClientHttpRequest#executeInternal
  - org.springframework.http.client.SimpleStreamingClientHttpRequest#executeInternal
  - org.springframework.http.client.HttpComponentsClientHttpRequest#executeInternal
  - org.springframework.http.client.HttpComponentsStreamingClientHttpRequest#executeInternal
  - org.springframework.http.client.OkHttpClientHttpRequest#executeInternal
  - org.springframework.http.client.OkHttp3ClientHttpRequest#executeInternal
key: this.getURI.hostAndPort
record-exceptions: java.io.IOException
ignore-exceptions:
  - org.springframework.http.converter.HttpMessageConversionException   # the app's object cannot be written
  # The app's own pool is used up. These go by name, since the app may have another transport.
  - type: java.lang.Exception
    when:
      exception.class.name:
        - "reactor.netty.internal.shaded.reactor.pool.Pool*"
        - org.apache.hc.core5.http.ConnectionRequestTimeoutException
        - org.apache.http.conn.ConnectionPoolTimeoutException
  # HttpURLConnection cannot send a PATCH, or a streamed body again after a 401 or a redirect.
  - {type: java.net.ProtocolException, when: {exception.message: "Invalid HTTP method*"}}
  - java.net.HttpRetryException
record-results:
  # Before 6, Spring has only a raw status for a code that it does not know. Spring 7 has none.
  - {"result.getRawStatusCode?": [429, 500..599]}
  - {"result.getRawStatusCode?": null, result.statusCode.value: [429, 500..599]}
  # Over HttpURLConnection the answer to a POST is read only now, and there is no status of either kind if that fails.
  - result.class.name: org.springframework.http.client.SimpleClientHttpResponse
    result.getRawStatusCode?: null
    result.statusCode.value: null
# Spring hands it on as a ResourceAccessException.
reject-with: java.io.IOException

--- # The rule ends here. The rest is what the agent knows of the client.
suggest:
  library: org.springframework.web.client.RestTemplate
  calls:
    - org.springframework.web.client.Rest(Template|Operations)#(\w+For\w+|exchange|execute|put|delete)
    - org.springframework.web.client.RestClient\$\w+#(retrieve|exchange)
exceptions:
  # For a rule of the app's own, so that Spring answers 503 rather than 500.
  org.springframework.web.server.ResponseStatusException:
    new(org.springframework.http.HttpStatus.SERVICE_UNAVAILABLE, "A dependency is unavailable", cause)
