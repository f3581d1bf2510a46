# PostgreSQL is outside the cluster. Add its address as an ipBlock to narrow this.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-postgres
spec:
  podSelector:
    {
      matchExpressions:
        [
          {
            key: app.kubernetes.io/name,
            operator: In,
            values: [checkout, gift-card, gateway, bank, reconcile, merchant, migrate],
          },
        ],
    }
  policyTypes: [Egress]
  egress:
    - ports: [{ port: 5432 }]
