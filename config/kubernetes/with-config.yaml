# An app with a config, which it reloads when the ConfigMap changes. Put in your own two images.
apiVersion: v1
kind: ConfigMap
metadata:
  name: retrofuse
data:
  retrofuse.yaml: |
    mode: observe
    protect:
      - {preset: all, breaker: auto}
---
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
              value: -javaagent:/opt/retrofuse/retrofuse-agent.jar=/etc/retrofuse/retrofuse.yaml
          volumeMounts:
            - {name: retrofuse-jar, mountPath: /opt/retrofuse, readOnly: true}
            # The whole folder: a file that is mounted with subPath is never updated.
            - {name: retrofuse-config, mountPath: /etc/retrofuse, readOnly: true}
      volumes:
        - {name: retrofuse-jar, emptyDir: {}}
        - {name: retrofuse-config, configMap: {name: retrofuse}}
