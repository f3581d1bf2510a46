apiVersion: batch/v1
kind: Job
metadata:
  name: holdfast-migrate
spec:
  # A Job cannot be changed, so it clears itself away for the next release's.
  ttlSecondsAfterFinished: 60
  backoffLimit: 4
  template:
    metadata:
      labels: { app.kubernetes.io/name: migrate }
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: checkout
          image: holdfast
          args: [migrate, checkout]
          env:
            - name: DATABASE_URL
              valueFrom: { secretKeyRef: { name: holdfast, key: CHECKOUT_DATABASE_URL } }
          resources: &resources
            requests: { cpu: 50m, memory: 128Mi }
            limits: { memory: 512Mi }
          securityContext: &restricted
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
        - name: gift-card
          image: holdfast
          args: [migrate, gift-card]
          env:
            - name: DATABASE_URL
              valueFrom: { secretKeyRef: { name: holdfast, key: GIFT_CARD_DATABASE_URL } }
          resources: *resources
          securityContext: *restricted
        - name: gateway
          image: holdfast
          args: [migrate, gateway]
          env:
            - name: DATABASE_URL
              valueFrom: { secretKeyRef: { name: holdfast, key: GATEWAY_DATABASE_URL } }
          resources: *resources
          securityContext: *restricted
        - name: bank
          image: holdfast
          args: [migrate, bank]
          env:
            - name: DATABASE_URL
              valueFrom: { secretKeyRef: { name: holdfast, key: BANK_DATABASE_URL } }
          resources: *resources
          securityContext: *restricted
        - name: reconcile
          image: holdfast
          args: [migrate, reconcile]
          env:
            - name: DATABASE_URL
              valueFrom: { secretKeyRef: { name: holdfast, key: RECONCILE_DATABASE_URL } }
          resources: *resources
          securityContext: *restricted
        - name: merchant
          image: holdfast
          args: [migrate, merchant]
          env:
            - name: DATABASE_URL
              valueFrom: { secretKeyRef: { name: holdfast, key: MERCHANT_DATABASE_URL } }
          resources: *resources
          securityContext: *restricted
