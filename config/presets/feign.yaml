# OpenFeign, over any blocking client.
name: feign
method: feign.Client#execute
key: args[0].url.hostAndPort
record-exceptions: java.io.IOException
ignore-exceptions:
  # The app's own pool is used up. These go by name, since the app may have neither Apache client.
  - type: java.io.InterruptedIOException
    when:
      exception.class.name:
        - org.apache.hc.core5.http.ConnectionRequestTimeoutException
        - org.apache.http.conn.ConnectionPoolTimeoutException
  # HttpURLConnection cannot send a PATCH, or a streamed body again after a 401 or a redirect.
  - {type: java.net.ProtocolException, when: {exception.message: "Invalid HTTP method*"}}
  - java.net.HttpRetryException
record-results: {result.status: [429, 500..599]}
# Feign would answer an IOException or a RetryableException by sleeping and trying again.
reject-with: feign.FeignException

--- # The rule ends here. The rest is what the agent knows of the client.
suggest:
  library: feign.Client
  used-if-present: true
exceptions:
  feign.FeignException:
    - new(-1, message, cause)   # Feign's status for a request that got no response
    - new(message, cause)       # before 10.2
