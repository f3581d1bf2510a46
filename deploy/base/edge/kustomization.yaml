apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../app]
nameSuffix: -edge
labels:
  - pairs: { app.kubernetes.io/name: edge }
    includeSelectors: true
patches:
  - target: { kind: Deployment }
    patch: |-
      - op: add
        path: /spec/template/spec/containers/0/args
        value: [serve, edge]
