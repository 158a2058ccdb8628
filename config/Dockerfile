# The init image, which copies the agent to a volume that it shares with the app. After a release build:
#   docker build -f config/Dockerfile -t retrofuse-agent:0.1.0 target/release
FROM busybox:1.37
# Any user can read it, since a cluster may choose its own.
COPY --chmod=644 retrofuse-agent.jar /retrofuse-agent.jar
# A number, because Kubernetes cannot tell whether a name is root.
USER 65532:65532
CMD ["cp", "/retrofuse-agent.jar", "/opt/retrofuse/"]
