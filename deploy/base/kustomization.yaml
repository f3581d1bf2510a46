apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - namespace.yaml
  - checkout
  - gift-card
  - gateway
  - bank
  - reconcile
  - merchant
  - edge
  - nats.yaml
  - migrate.yaml
  - ingress.yaml
  - network-policies.yaml
configMapGenerator:
  - name: settings
    literals:
      - HOLDFAST_SANDBOX=false
      - HOLDFAST_CHECKOUT_URL=http://holdfast-checkout:8080
      - HOLDFAST_GIFT_CARD_URL=http://holdfast-gift-card:8080
      - HOLDFAST_GATEWAY_URL=http://holdfast-gateway:8080
      - HOLDFAST_BANK_URL=http://holdfast-bank:8080
      - HOLDFAST_RECONCILE_URL=http://holdfast-reconcile:8080
      - HOLDFAST_MERCHANT_URL=http://holdfast-merchant:8080
