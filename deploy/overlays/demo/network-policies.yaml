apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-postgres
spec:
  podSelector:
    {
      matchExpressions:
        [
          {
            key: app.kubernetes.io/name,
            operator: In,
            values: [checkout, gift-card, gateway, bank, reconcile, merchant, migrate],
          },
        ],
    }
  policyTypes: [Egress]
  egress:
    - to:
        - podSelector: { matchLabels: { app.kubernetes.io/name: postgres } }
      ports: [{ port: 5432 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: postgres
spec:
  podSelector: { matchLabels: { app.kubernetes.io/name: postgres } }
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            {
              matchExpressions:
                [
                  {
                    key: app.kubernetes.io/name,
                    operator: In,
                    values: [checkout, gift-card, gateway, bank, reconcile, merchant, migrate],
                  },
                ],
            }
      ports: [{ port: 5432 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-jaeger
spec:
  podSelector: { matchLabels: { app.kubernetes.io/component: app } }
  policyTypes: [Egress]
  egress:
    - to:
        - podSelector: { matchLabels: { app.kubernetes.io/name: jaeger } }
      ports: [{ port: 4318 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: jaeger
spec:
  podSelector: { matchLabels: { app.kubernetes.io/name: jaeger } }
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector: { matchLabels: { app.kubernetes.io/component: app } }
      ports: [{ port: 4318 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: demo-to-edge
spec:
  podSelector: { matchLabels: { app.kubernetes.io/name: demo } }
  policyTypes: [Egress]
  egress:
    - to:
        - podSelector: { matchLabels: { app.kubernetes.io/name: edge } }
      ports: [{ port: 8080 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: edge-from-demo
spec:
  podSelector: { matchLabels: { app.kubernetes.io/name: edge } }
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector: { matchLabels: { app.kubernetes.io/name: demo } }
      ports: [{ port: 8080 }]
