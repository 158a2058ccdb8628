# OkHttp 3 to 5, blocking and async, and so Retrofit.
name: okhttp
method:
  - okhttp3.Call#execute
  - okhttp3.Call#enqueue
callback: {type: okhttp3.Callback, success: onResponse, failure: onFailure}
key: this.request.url.toString.hostAndPort
record-exceptions: java.io.IOException
ignore-exceptions:
  # The app has cancelled it. OkHttp's own callTimeout cancels too, and says so.
  - type: java.io.IOException
    when: {this.isCanceled: true}
    unless: {exception.class.name: java.io.InterruptedIOException, exception.message: timeout}
  # The app's own file, a cleartext request that its settings forbid, a call that it has used, its stopped executor.
  - java.io.FileNotFoundException
  - java.nio.file.FileSystemException
  - java.net.UnknownServiceException
  - {type: java.lang.IllegalStateException, when: {exception.message: Already Executed}}
  - java.util.concurrent.RejectedExecutionException
  # A redirect loop, or a body of another length than it declared.
  - {type: java.net.ProtocolException, when: {exception.message: ["Too many follow-up requests*", "expected *"]}}
record-results: {result.code: [429, 500..599]}
reject-with: java.io.IOException

--- # The rule ends here. The rest is what the agent knows of the client.
suggest:
  library: okhttp3.OkHttpClient
  calls: (okhttp3|retrofit2).Call#(execute|enqueue)
  used-if-present: true
