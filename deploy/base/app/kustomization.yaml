# What every Holdfast process shares. Each folder beside this one gives it a name and a command.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [deployment.yaml, service.yaml, scaling.yaml]
