# Apache HttpAsyncClient 4, and the async API of HttpClient 5. A path that ends in ? fits only one of them.
name: apache-httpasyncclient
method:
  - org.apache.http.nio.client.HttpAsyncClient#execute(HttpAsyncRequestProducer, HttpAsyncResponseConsumer, HttpContext, FutureCallback)
  # This step leases a connection, and sees the status whatever the app makes of the response.
  - org.apache.hc.client5.http.impl.async.AsyncConnectExec#execute
callback:
  - {type: org.apache.http.concurrent.FutureCallback, success: completed, failure: failed, cancelled: cancelled}
  - {type: org.apache.hc.client5.http.async.AsyncExecCallback, success: handleResponse, failure: failed}
key: args[0].target.toHostString.hostAndPort? or args[2].route.targetHost.toHostString.hostAndPort?
record-exceptions: java.io.IOException
ignore-exceptions:
  - java.util.concurrent.TimeoutException   # the app's own pool is used up
  - java.lang.IllegalStateException         # it has closed the client
  - java.io.FileNotFoundException
  - java.nio.file.FileSystemException
  - {type: java.lang.Exception, when: {"args[2].cancellableDependency.isCancelled?": true}}
  # A malformed request, a redirect loop, or a response over the app's own limit. By name, since it has one version.
  - type: java.lang.Exception
    when:
      exception.class.name:
        - org.apache.http.ProtocolException
        - org.apache.http.ContentTooLongException
        - "org.apache.http.client.*"
        - org.apache.http.conn.UnsupportedSchemeException
        - org.apache.hc.core5.http.ProtocolException
        - org.apache.hc.client5.http.UnsupportedSchemeException
record-results:
  - {"result.statusLine.statusCode?": [429, 500..599]}
  - {"args[2].response.statusLine.statusCode?": [429, 500..599], "result.statusLine?": null}
  - {"args[2].route?": "*", "result.code?": [429, 500..599]}
# HttpClient 5 would try any other IOException again.
reject-with: java.net.ConnectException

--- # The rule ends here. The rest is what the agent knows of the client.
suggest:
  library:
    - org.apache.http.nio.client.HttpAsyncClient
    - org.apache.hc.client5.http.impl.async.CloseableHttpAsyncClient
  calls:
    - org.apache.http.(impl.)?nio.client.\w*HttpAsyncClient#execute
    - org.apache.hc.client5.http.(impl.)?async.\w*HttpAsyncClient#execute
