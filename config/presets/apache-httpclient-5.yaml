# Apache HttpClient 5, the classic API. Every form of execute ends in doExecute.
name: apache-httpclient-5
method: org.apache.hc.client5.http.impl.classic.CloseableHttpClient#doExecute
# Spring passes no target host, and a relative request has no authority.
key: args[0].toHostString.hostAndPort or args[1].authority.toString.hostAndPort
record-exceptions: java.io.IOException
ignore-exceptions:
  - org.apache.hc.client5.http.ClientProtocolException        # a malformed request, or a redirect loop
  - org.apache.hc.core5.http.ConnectionRequestTimeoutException  # the app's own pool is used up
  - org.apache.hc.client5.http.impl.classic.RequestFailedException  # aborted by the app
  - {type: java.lang.IllegalStateException, when: {exception.message: "Endpoint not acquired*"}}   # before it began
record-results: {result.code: [429, 500..599]}
reject-with: java.io.IOException

--- # The rule ends here. The rest is what the agent knows of the client.
suggest:
  library: org.apache.hc.client5.http.impl.classic.CloseableHttpClient
  calls:
    - org.apache.hc.client5.http.(impl.)?classic.\w*HttpClient#execute.*
    - org.apache.hc.client5.http.fluent.\w+#execute
