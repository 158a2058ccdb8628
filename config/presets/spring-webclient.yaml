# Spring's WebClient, over any connector.
name: spring-webclient
method: org.springframework.web.reactive.function.client.ExchangeFunctions$DefaultExchangeFunction#exchange
key: args[0].url.hostAndPort
# Spring wraps whatever the connector fails with in a WebClientRequestException, but only from 5.3.
record-exceptions: java.lang.Exception
ignore-exceptions:
  # The app's object cannot be written, or the request whose response it passes on has failed.
  - org.springframework.core.codec.CodecException
  - org.springframework.web.reactive.function.UnsupportedMediaTypeException
  - org.springframework.web.reactive.function.client.WebClientResponseException
  # The app's own pool is used up or closed. These go by name, since the app may have another connector.
  - type: java.lang.Exception
    when:
      exception.class.name:
        - "reactor.netty.internal.shaded.reactor.pool.Pool*"
        - org.apache.hc.core5.util.DeadlineTimeoutException
        - org.apache.hc.core5.http.ConnectionRequestTimeoutException
  - {type: java.util.concurrent.RejectedExecutionException, when: {exception.message: "Max requests *"}}   # Jetty's
  - type: java.lang.Exception   # Reactor Netty 0.8's
    when: {exception.message: ["Acquire operation took longer*", Too many outstanding acquire operations]}
record-results:
  # Spring 5 has only a raw status for a code that it does not know, and Spring 7 has none.
  - {"result.rawStatusCode?": [429, 500..599]}
  - {"result.rawStatusCode?": null, result.statusCode.value: [429, 500..599]}
reject-with: org.springframework.web.reactive.function.client.WebClientRequestException or java.net.ConnectException
requires:
  library: org.springframework.web.reactive.function.client.ExchangeFunction
  versions: Spring 5.1 or later
  needs:
    method: org.springframework.web.reactive.function.client.ExchangeFunctions$DefaultExchangeFunction#exchange
    # Spring 5.0 has a Reactor that is too old to follow.
    record-results: org.springframework.web.reactive.function.client.ClientResponse#rawStatusCode()
      or org.springframework.http.HttpStatusCode

--- # The rule ends here. The rest is what the agent knows of the client.
suggest:
  library: org.springframework.web.reactive.function.client.WebClient
  calls: org.springframework.web.reactive.function.client.WebClient\$\w+#(retrieve|exchange.*)
exceptions:
  org.springframework.web.reactive.function.client.WebClientRequestException:
    # Handlers read the request's method and URI from it.
    - new(cause, args[0].method, args[0].url, args[0].headers)
    # For a rule of the app's own, whose method has no request.
    - new(cause,
        org.springframework.http.HttpMethod.GET, java.net.URI.create(""), org.springframework.http.HttpHeaders.new())
    # For inject, which has no cause either.
    - new(java.io.IOException.new(message),
        org.springframework.http.HttpMethod.GET, java.net.URI.create(""), org.springframework.http.HttpHeaders.new())
