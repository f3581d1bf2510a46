apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: nats
spec:
  replicas: 3
  template:
    spec:
      containers:
        - name: nats
          volumeMounts: [{ name: tls, mountPath: /etc/nats-tls, readOnly: true }]
      volumes:
        - name: tls
          secret: { secretName: nats-tls }
