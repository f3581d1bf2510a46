apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../app]
nameSuffix: -gateway
labels:
  - pairs: { app.kubernetes.io/name: gateway }
    includeSelectors: true
patches:
  - target: { kind: Deployment }
    patch: |-
      - op: add
        path: /spec/template/spec/containers/0/args
        value: [serve, gateway]
      - op: add
        path: /spec/template/spec/containers/0/env/-
        value:
          name: DATABASE_URL
          valueFrom: { secretKeyRef: { name: holdfast, key: GATEWAY_DATABASE_URL } }
