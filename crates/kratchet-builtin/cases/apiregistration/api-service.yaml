apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.widgets.example.com}
spec: {group: widgets.example.com, version: v1, groupPriorityMinimum: 20000, versionPriority: 1000}
---
case: the highest priorities
causes: []
---
case: a name for another version
new: {spec: {version: v2}}
causes: ["Invalid metadata.name"]
---
case: no priorities
new: {spec: {groupPriorityMinimum: null, versionPriority: null}}
causes: ["Invalid spec.groupPriorityMinimum", "Invalid spec.versionPriority"]
---
case: TLS settings without a service
new: {spec: {caBundle: YQ==, insecureSkipTLSVerify: true}}
causes: ["Invalid spec.caBundle", "Invalid spec.insecureSkipTLSVerify"]
---
case: a bundle that is not verified
new: {spec: {service: {name: a}, caBundle: YQ==, insecureSkipTLSVerify: true}}
causes: ["Required spec.service.namespace", "Invalid spec.insecureSkipTLSVerify"]
---
case: a status write ignores labels
subresource: status
old: {}
new: {metadata: {labels: {a: "b c"}}, status: {conditions: [{type: Available, status: Maybe}]}}
causes: ["NotSupported status.conditions[0].status"]
