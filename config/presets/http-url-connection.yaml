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
reject-with: java.io.IOException
