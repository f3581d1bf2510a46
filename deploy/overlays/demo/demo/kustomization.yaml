apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../../../base/app]
nameSuffix: -demo
labels:
  - pairs: { app.kubernetes.io/name: demo }
    includeSelectors: true
patches:
  - target: { kind: Deployment }
    patch: |-
      - op: add
        path: /spec/template/spec/containers/0/args
        value: [serve, demo]
      - op: replace
        path: /spec/template/spec/containers/0/env
        value:
          - name: HOLDFAST_URL
            value: http://holdfast-edge:8080
          - name: HOLDFAST_ADMIN_KEY
            valueFrom: { secretKeyRef: { name: holdfast, key: HOLDFAST_ADMIN_KEY } }
