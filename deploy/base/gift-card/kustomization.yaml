apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../app]
nameSuffix: -gift-card
labels:
  - pairs: { app.kubernetes.io/name: gift-card }
    includeSelectors: true
patches:
  - target: { kind: Deployment }
    patch: |-
      - op: add
        path: /spec/template/spec/containers/0/args
        value: [serve, gift-card]
      - op: add
        path: /spec/template/spec/containers/0/env/-
        value:
          name: DATABASE_URL
          valueFrom: { secretKeyRef: { name: holdfast, key: GIFT_CARD_DATABASE_URL } }
