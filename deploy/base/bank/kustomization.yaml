apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../app]
nameSuffix: -bank
labels:
  - pairs: { app.kubernetes.io/name: bank }
    includeSelectors: true
patches:
  - target: { kind: Deployment }
    patch: |-
      - op: add
        path: /spec/template/spec/containers/0/args
        value: [serve, bank]
      - op: add
        path: /spec/template/spec/containers/0/env/-
        value:
          name: DATABASE_URL
          valueFrom: { secretKeyRef: { name: holdfast, key: BANK_DATABASE_URL } }
