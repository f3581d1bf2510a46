# The sandbox off, three NATS nodes, an outside PostgreSQL, and TLS to both. Set your image and host below.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: holdfast
resources: [../../base, network-policies.yaml]
images:
  - { name: holdfast, newName: registry.example.com/holdfast, newTag: 0.2.0 }
configMapGenerator:
  - name: settings
    behavior: merge
    literals:
      - HOLDFAST_NATS_REPLICAS=3
      - PGSSLMODE=verify-full
      - NODE_EXTRA_CA_CERTS=/etc/holdfast-trust/ca.crt
  - { name: nats, files: [nats.conf] }
patches:
  - path: nats.yaml
  - path: migrate.yaml
  - { path: trust.yaml, target: { kind: Deployment } }
  - target: { kind: Ingress }
    patch: |-
      - { op: replace, path: /spec/rules/0/host, value: holdfast.example.com }
      - { op: add, path: /spec/tls, value: [{ hosts: [holdfast.example.com], secretName: holdfast-ingress-tls }] }
