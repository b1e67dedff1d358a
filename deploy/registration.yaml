# Keep the entries of the packs that the Deployment serves.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: kratchet
  annotations:
    cert-manager.io/inject-ca-from: kratchet/kratchet
webhooks:
  - name: karmada.kratchet.svc
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    timeoutSeconds: 5
    clientConfig:
      service: {namespace: kratchet, name: kratchet, path: /validate}
    rules:
      - operations: [CREATE, UPDATE]
        apiGroups: [networking.karmada.io]
        apiVersions: [v1alpha1]
        resources:
          - multiclusteringresses
          - multiclusteringresses/status
          - multiclusterservices
          - multiclusterservices/status
  - name: cluster-api.kratchet.svc
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    timeoutSeconds: 5
    clientConfig:
      service: {namespace: kratchet, name: kratchet, path: /validate}
    rules:
      - operations: [CREATE, UPDATE]
        apiGroups: [controlplane.cluster.x-k8s.io]
        apiVersions: [v1beta2]
        # /scale stays with Cluster API's own webhook, which can read the scaled object.
        resources: [kubeadmcontrolplanes, kubeadmcontrolplanetemplates]
      - operations: [CREATE, UPDATE]
        apiGroups: [bootstrap.cluster.x-k8s.io]
        apiVersions: [v1beta2]
        resources: [kubeadmconfigs, kubeadmconfigtemplates]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: kratchet
  annotations:
    cert-manager.io/inject-ca-from: kratchet/kratchet
webhooks:
  - name: cluster-api.kratchet.svc
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    timeoutSeconds: 5
    clientConfig:
      service: {namespace: kratchet, name: kratchet, path: /mutate}
    rules:
      - operations: [CREATE, UPDATE]
        apiGroups: [controlplane.cluster.x-k8s.io]
        apiVersions: [v1beta2]
        resources: [kubeadmcontrolplanes]
