# OpenFeign, over any blocking client.
name: feign
method: feign.Client#execute
key: args[0].url.hostAndPort
record-exceptions: java.io.IOException
record-results: {result.status: [429, 500..599]}
# Feign would answer an IOException or a RetryableException by sleeping and trying again.
reject-with: feign.FeignException
