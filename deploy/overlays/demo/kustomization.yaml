# Everything in one namespace, with the sandbox on and sample data. See docs/deploying.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: holdfast
resources: [../../base, demo, postgres.yaml, jaeger.yaml, network-policies.yaml]
images:
  - { name: holdfast, newTag: 0.2.0 }
configMapGenerator:
  - name: settings
    behavior: merge
    literals:
      - HOLDFAST_SANDBOX=true
      - HOLDFAST_DEMO_URL=http://holdfast-demo:8080
      - HOLDFAST_JAEGER_URL=http://127.0.0.1:16686
      - OTEL_EXPORTER_OTLP_ENDPOINT=http://jaeger:4318
  - { name: nats, files: [nats.conf] }
  - { name: databases, files: [databases.sql] }
patches:
  - target: { kind: HorizontalPodAutoscaler }
    patch: |-
      - { op: replace, path: /spec/minReplicas, value: 1 }
      - { op: replace, path: /spec/maxReplicas, value: 1 }
  - target: { kind: Deployment, name: holdfast-.* }
    patch: |-
      - { op: replace, path: /spec/template/spec/containers/0/resources/requests/cpu, value: 50m }
