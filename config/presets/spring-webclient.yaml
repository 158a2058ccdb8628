# Spring's WebClient, over any connector.
name: spring-webclient
method: org.springframework.web.reactive.function.client.ExchangeFunctions$DefaultExchangeFunction#exchange
key: args[0].url.hostAndPort
record-exceptions: org.springframework.web.reactive.function.client.WebClientRequestException
record-results: {result.statusCode.value: [429, 500..599]}
reject-with: org.springframework.web.reactive.function.client.WebClientRequestException
requires:
  library: org.springframework.web.reactive.function.client.ExchangeFunction
  versions: Spring 5.3 or later
  needs:
    method: org.springframework.web.reactive.function.client.ExchangeFunctions$DefaultExchangeFunction#exchange
    record-exceptions: org.springframework.web.reactive.function.client.WebClientRequestException
    reject-with: org.springframework.web.reactive.function.client.WebClientRequestException#new(Throwable, HttpMethod, URI, HttpHeaders)
