apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: holdfast
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: holdfast }
  minReplicas: 2
  maxReplicas: 6
  metrics:
    # A process uses at most about one core, so this adds a replica at 60% of that.
    - type: Resource
      resource:
        name: cpu
        target: { type: AverageValue, averageValue: 600m }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: holdfast
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/component: app }
