# Saved by `kratchet snapshot` as kratchet-snapshot.yaml, which it may rewrite or remove.
counted:
  shop:
    Deployment.apps:
    - web
    Secret: null
files:
- cluster.priorityclass.scheduling.k8s.io.yaml
- cluster.storageclass.storage.k8s.io.yaml
- cluster.validatingadmissionpolicy.admissionregistration.k8s.io.yaml
- cluster.validatingadmissionpolicybinding.admissionregistration.k8s.io.yaml
- crd.widgets.example.com.yaml
- namespace.shop.yaml
- namespace.vault.yaml
- namespace.yard.yaml
kubernetesVersion: '1.31'
listed:
- ClusterPolicy.kyverno.io
- ConfigMap
- ImageValidatingPolicy.policies.kyverno.io
- IngressClass.networking.k8s.io
- LimitRange
- MutatingAdmissionPolicy.admissionregistration.k8s.io
- MutatingAdmissionPolicyBinding.admissionregistration.k8s.io
- MutatingPolicy.policies.kyverno.io
- MutatingWebhookConfiguration.admissionregistration.k8s.io
- Namespace
- Owners.constraints.gatekeeper.sh
- Policy.kyverno.io
- PriorityClass.scheduling.k8s.io
- ResourceQuota
- RuntimeClass.node.k8s.io
- Service
- ServiceAccount
- StorageClass.storage.k8s.io
- ValidatingAdmissionPolicy.admissionregistration.k8s.io
- ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io
- ValidatingPolicy.policies.kyverno.io
- ValidatingWebhookConfiguration.admissionregistration.k8s.io
snapshotFormat: 1
unlisted: {}
