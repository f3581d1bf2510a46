apiVersion: v1
kind: Service
metadata:
  name: holdfast
spec:
  selector: { app.kubernetes.io/component: app }
  ports: [{ name: http, port: 8080, targetPort: http }]
