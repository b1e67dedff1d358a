apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: widgets}
webhooks:
  - name: default.widgets.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {service: {name: hooks, namespace: widgets, path: /default}}
    rules: [{operations: [CREATE], apiGroups: [widgets.example.com], apiVersions: [v1], resources: [widgets]}]
---
case: a valid configuration
causes: []
---
case: a short name, side effects and a long timeout
new: {webhooks: {0: {name: widgets.example, sideEffects: Some, timeoutSeconds: 31, reinvocationPolicy: Always}}}
causes:
  - "Invalid webhooks[0].name"
  - "Invalid webhooks[0].timeoutSeconds"
  - "NotSupported webhooks[0].reinvocationPolicy"
  - "NotSupported webhooks[0].sideEffects"
---
case: stored side effects are forgiven
old: {webhooks: {0: {sideEffects: Unknown}}}
new: {webhooks: {0: {sideEffects: Some}}}
causes: []
forgiven: [webhook-side-effects]
---
case: no review version that the server can send
new: {webhooks: {0: {admissionReviewVersions: [v2, v2]}}}
causes: ["Invalid webhooks[0].admissionReviewVersions", "Invalid webhooks[0].admissionReviewVersions[1]"]
---
case: the server calls a missing name of a Service its namespace
new: {webhooks: {0: {clientConfig: {service: {name: null, path: default}}}}}
causes: ["Invalid webhooks[0].clientConfig.service.path", "Required webhooks[0].clientConfig.service.namespace"]
---
case: a URL beside a Service
new: {webhooks: {0: {clientConfig: {url: "https://hooks.invalid"}}}}
causes: ["Required webhooks[0].clientConfig"]
---
case: a URL without TLS
new: {webhooks: {0: {clientConfig: {service: null, url: "http://hooks.invalid"}}}}
causes: ["Invalid webhooks[0].clientConfig.url"]
---
case: entries that a wildcard covers
new: {webhooks: {0: {rules: {0: {operations: ["*", CREATE], resources: [widgets/*, widgets/status, "*", gadgets]}}}}}
causes:
  - "Invalid webhooks[0].rules[0].operations"
  - "Invalid webhooks[0].rules[0].resources"
  - "Invalid webhooks[0].rules[0].resources[1]"
---
case: a resource before the wildcard is overlooked
new: {webhooks: {0: {rules: {0: {resources: [gadgets, "*"]}}}}}
causes: []
---
case: selector values are not checked on 1.25
release: "1.25"
new: {webhooks: {0: {objectSelector: {matchExpressions: [{key: team, operator: In, values: [a b]}]}}}}
causes: []
---
case: selector values are checked later
new: {webhooks: {0: {objectSelector: {matchExpressions: [{key: team, operator: In, values: [a b]}]}}}}
causes: ["Invalid webhooks[0].objectSelector.matchExpressions[0].values[0]"]
---
case: a match condition has no params
new: {webhooks: {0: {matchConditions: [{name: a, expression: "params == null"}, {name: a, expression: request.dryRun}]}}}
causes: ["Duplicate webhooks[0].matchConditions[1].name", "Invalid webhooks[0].matchConditions[0].expression"]
---
case: unchanged match conditions are forgiven
old: {webhooks: {0: {matchConditions: [{name: a, expression: "1 +"}]}}}
new: {webhooks: {0: {timeoutSeconds: 5}}}
causes: []
forgiven: [match-conditions]
---
case: match conditions are dropped on 1.27
release: "1.27"
source: Go source
new: {webhooks: {0: {matchConditions: [{name: a, expression: "1 +"}]}}}
causes: []
warnings: [dropped-field]
---
case: a name for configuration from files
release: "1.36"
source: Go source
gates: {ManifestBasedAdmissionControlConfig: true}
new: {metadata: {name: widgets.static.k8s.io}}
causes: ["Invalid metadata.name"]
