apiVersion: v1
kind: Secret
metadata: {name: login}
---
case: a TLS secret without its key
new: {type: kubernetes.io/tls, stringData: {tls.crt: a}}
causes: ["Required data[tls.key]"]
---
case: a TLS secret that is not in PEM form
new: {type: kubernetes.io/tls, stringData: {tls.crt: a, tls.key: b}}
causes: []
warnings: [secret-tls-form]
---
case: a registry login that is no JSON object
new: {type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: "[]"}}
causes: ["Invalid data[.dockerconfigjson]"]
---
case: a registry login
new: {type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: '{"auths": {}}'}}
causes: []
---
case: basic authentication with neither part
new: {type: kubernetes.io/basic-auth}
causes: ["Required data[password]", "Required data[username]"]
---
case: an empty SSH key
new: {type: kubernetes.io/ssh-auth, data: {ssh-privatekey: ""}}
causes: ["Required data[ssh-privatekey]"]
---
case: a token for no account
new: {type: kubernetes.io/service-account-token}
causes: ["Required metadata.annotations[kubernetes.io/service-account.name]"]
---
case: a bad key among the strings
new: {stringData: {a b: c}}
causes: ["Invalid data[a b]"]
---
case: the type changes
old: {}
new: {type: example.com/login}
causes: [Invalid type]
---
case: immutable data is sent again as a string
old: {immutable: true, data: {user: YQ==}}
new: {data: null, stringData: {user: a}}
causes: []
---
case: immutable data changes through a string
old: {immutable: true, data: {user: YQ==}}
new: {stringData: {user: b}}
causes: [Forbidden data]
---
case: empty data is sent again
old: {immutable: true}
new: {data: {}}
causes: [Forbidden data]
---
case: empty strings are sent again
old: {immutable: true}
new: {stringData: {}}
causes: []
