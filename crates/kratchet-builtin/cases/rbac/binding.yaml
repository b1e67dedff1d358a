apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: readers}
roleRef: {kind: Role, name: reader}
subjects: [{kind: ServiceAccount, name: builder}, {kind: Group, name: "Shop Staff"}]
---
case: groups are defaulted
causes: []
---
case: a ServiceAccount has the group of users
new: {subjects: {0: {apiGroup: rbac.authorization.k8s.io}}}
causes: ["NotSupported subjects[0].apiGroup"]
---
case: a subject has an unknown kind and no name
new: {subjects: [{kind: user}]}
causes: ["Required subjects[0].name", "NotSupported subjects[0].kind"]
---
case: a ClusterRoleBinding names a Role and no namespace
new: {kind: ClusterRoleBinding}
causes: ["NotSupported roleRef.kind", "Required subjects[0].namespace"]
---
case: the role changes
manifest: true
old: {}
new: {roleRef: {name: writer}}
causes: ["Invalid roleRef"]
---
case: the default group is written out
manifest: true
old: {}
new: {roleRef: {apiGroup: rbac.authorization.k8s.io}}
causes: []
