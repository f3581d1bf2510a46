apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: holdfast
  annotations:
    # Imports are up to 100 MB, and the event stream must not be buffered. Other controllers need their own settings.
    nginx.ingress.kubernetes.io/proxy-body-size: 100m
    nginx.ingress.kubernetes.io/proxy-buffering: 'off'
spec:
  rules:
    - host: holdfast.localhost
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: holdfast-edge
                port: { name: http }
