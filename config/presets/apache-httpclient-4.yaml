# Apache HttpClient 4.3 to 4.5. Every form of execute ends in doExecute.
name: apache-httpclient-4
method: org.apache.http.impl.client.CloseableHttpClient#doExecute
key: args[0].toHostString.hostAndPort
record-exceptions: java.io.IOException
ignore-exceptions:
  - org.apache.http.client.ClientProtocolException            # a malformed request, or a redirect loop
  - org.apache.http.conn.ConnectionPoolTimeoutException       # the app's own pool is used up
  - org.apache.http.impl.execchain.RequestAbortedException
record-results: {result.statusLine.statusCode: [429, 500..599]}
reject-with: java.io.IOException
requires:
  library: org.apache.http.client.HttpClient
  versions: Apache HttpClient 4.3 or later
  needs:
    method: org.apache.http.impl.client.CloseableHttpClient#doExecute

--- # The rule ends here. The rest is what the agent knows of the client.
suggest:
  library: org.apache.http.impl.client.CloseableHttpClient
  calls:
    - org.apache.http.(impl.)?client.\w*HttpClient#execute
    - org.apache.http.client.fluent.\w+#execute
