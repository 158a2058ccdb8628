# HttpURLConnection and HttpsURLConnection. Whatever the app asks of a response, getInputStream fetches it.
name: http-url-connection
method: sun.net.www.protocol.http.HttpURLConnection#getInputStream
set-up:
  - sun.net.www.protocol.http.HttpURLConnection#connect()
  - sun.net.www.protocol.http.HttpURLConnection#getOutputStream
once-per: this
key: this.url.hostAndPort
record-exceptions:
  - java.net.SocketException
  - java.net.SocketTimeoutException
  - java.net.UnknownHostException
  - javax.net.ssl.SSLException
  # A 400 and a 503 differ only in the message. Asking the connection for its status could send the request again.
  - type: java.io.IOException
    when:
      exception.message:
        - "Server returned HTTP response code: 429*"
        - "Server returned HTTP response code: 5*"
        - "Error writing*"
        - "Invalid Http response*"
        - "Premature EOF*"
        - "Unable to tunnel through proxy*"
  # The answer to "Expect: 100-continue". Once a status line and headers have come, asking for the status sends nothing.
  - type: java.net.ProtocolException
    when:
      exception.message: Server rejected operation
      this.responses.nkeys: 2..1000000
      this.responseCode: [429, 500..599]
ignore-exceptions:
  # The app has called disconnect.
  - {type: java.net.SocketException, when: {exception.message: [Socket closed, socket closed]}}
reject-with: java.io.IOException

--- # The rule ends here. The rest is what the agent knows of the client.
suggest:
  calls:
    - java.net.URL#(openStream|getContent)
    - javax?.net.(ssl.)?(Https?)?URLConnection#(connect|getInputStream|getResponseCode)
