# Nothing passes but what the policies below, and those of the overlay, allow.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: deny-all
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: dns
spec:
  podSelector: {}
  policyTypes: [Egress]
  egress:
    - ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
---
# Label the ingress controller's namespace holdfast/ingress=true.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: edge
spec:
  podSelector: { matchLabels: { app.kubernetes.io/name: edge } }
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector: { matchLabels: { holdfast/ingress: 'true' } }
      ports: [{ port: 8080 }]
  egress:
    - to:
        - podSelector: { matchLabels: { app.kubernetes.io/component: app } }
      ports: [{ port: 8080 }]
---
# Label the namespace of Prometheus and the trace collector holdfast/monitoring=true.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: apps
spec:
  podSelector: { matchLabels: { app.kubernetes.io/component: app } }
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector: { matchLabels: { app.kubernetes.io/name: edge } }
      ports: [{ port: 8080 }]
    - from:
        - namespaceSelector: { matchLabels: { holdfast/monitoring: 'true' } }
      ports: [{ port: 8080 }]
  egress:
    - to:
        - podSelector: { matchLabels: { app.kubernetes.io/name: nats } }
      ports: [{ port: 4222 }]
    - to:
        - namespaceSelector: { matchLabels: { holdfast/monitoring: 'true' } }
      ports: [{ port: 4317 }, { port: 4318 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: nats
spec:
  podSelector: { matchLabels: { app.kubernetes.io/name: nats } }
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector: { matchLabels: { app.kubernetes.io/component: app } }
      ports: [{ port: 4222 }]
    - from:
        - podSelector: { matchLabels: { app.kubernetes.io/name: nats } }
      ports: [{ port: 6222 }]
  egress:
    - to:
        - podSelector: { matchLabels: { app.kubernetes.io/name: nats } }
      ports: [{ port: 6222 }]
---
# For card processors and webhooks.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: internet
spec:
  podSelector: { matchExpressions: [{ key: app.kubernetes.io/name, operator: In, values: [gateway, merchant] }] }
  policyTypes: [Egress]
  egress:
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 172.16.0.0/12, 192.168.0.0/16, 169.254.0.0/16, 100.64.0.0/10]
