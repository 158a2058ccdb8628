# java.net.http.HttpClient, blocking and async.
name: jdk-httpclient
method:
  - java.net.http.HttpClient#send
  - java.net.http.HttpClient#sendAsync
key: args[0].uri.hostAndPort
record-exceptions: java.io.IOException
ignore-exceptions: java.nio.file.FileSystemException   # the app's own file, for a body
record-results: {result.statusCode: [429, 500..599]}
reject-with: java.io.IOException

--- # The rule ends here. The rest is what the agent knows of the client.
suggest:
  calls: java.net.http.HttpClient#send.*
