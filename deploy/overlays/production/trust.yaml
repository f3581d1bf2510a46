# Lets a service verify PostgreSQL and NATS.
- op: add
  path: /spec/template/spec/volumes
  value: [{ name: trust, secret: { secretName: holdfast-trust } }]
- op: add
  path: /spec/template/spec/containers/0/volumeMounts
  value: [{ name: trust, mountPath: /etc/holdfast-trust, readOnly: true }]
