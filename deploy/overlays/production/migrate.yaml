apiVersion: batch/v1
kind: Job
metadata:
  name: holdfast-migrate
spec:
  template:
    spec:
      volumes: [{ name: trust, secret: { secretName: holdfast-trust } }]
      containers:
        - name: checkout
          envFrom: [{ configMapRef: { name: settings } }]
          volumeMounts: [{ name: trust, mountPath: /etc/holdfast-trust, readOnly: true }]
        - name: gift-card
          envFrom: [{ configMapRef: { name: settings } }]
          volumeMounts: [{ name: trust, mountPath: /etc/holdfast-trust, readOnly: true }]
        - name: gateway
          envFrom: [{ configMapRef: { name: settings } }]
          volumeMounts: [{ name: trust, mountPath: /etc/holdfast-trust, readOnly: true }]
        - name: bank
          envFrom: [{ configMapRef: { name: settings } }]
          volumeMounts: [{ name: trust, mountPath: /etc/holdfast-trust, readOnly: true }]
        - name: reconcile
          envFrom: [{ configMapRef: { name: settings } }]
          volumeMounts: [{ name: trust, mountPath: /etc/holdfast-trust, readOnly: true }]
        - name: merchant
          envFrom: [{ configMapRef: { name: settings } }]
          volumeMounts: [{ name: trust, mountPath: /etc/holdfast-trust, readOnly: true }]
