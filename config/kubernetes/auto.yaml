# An app on auto. Put in your own two images; the second is the app's, unchanged.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
spec:
  selector:
    matchLabels: {app: shop}
  template:
    metadata:
      labels: {app: shop}
    spec:
      initContainers:
        - name: retrofuse
          image: retrofuse-agent:0.1.0
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
          resources:
            requests: {cpu: 10m, memory: 64Mi}
            limits: {memory: 64Mi}
          volumeMounts:
            - {name: retrofuse-jar, mountPath: /opt/retrofuse}
      containers:
        - name: shop
          image: shop:1.0
          env:
            # Not JAVA_TOOL_OPTIONS, which would replace the image's own, and with it any heap flags.
            - name: _JAVA_OPTIONS
              value: -javaagent:/opt/retrofuse/retrofuse-agent.jar=auto
          volumeMounts:
            - {name: retrofuse-jar, mountPath: /opt/retrofuse, readOnly: true}
      volumes:
        - {name: retrofuse-jar, emptyDir: {}}
