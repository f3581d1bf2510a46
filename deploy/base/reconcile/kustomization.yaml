apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../app]
nameSuffix: -reconcile
labels:
  - pairs: { app.kubernetes.io/name: reconcile }
    includeSelectors: true
patches:
  - target: { kind: Deployment }
    patch: |-
      - op: add
        path: /spec/template/spec/containers/0/args
        value: [serve, reconcile]
      - op: add
        path: /spec/template/spec/containers/0/env/-
        value:
          name: DATABASE_URL
          valueFrom: { secretKeyRef: { name: holdfast, key: RECONCILE_DATABASE_URL } }
