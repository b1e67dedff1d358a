apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {plural: gadgets, kind: Gadget}
  versions:
  - name: v1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer}, list: {type: array, items: {type: string}}}}}
---
case: a plain definition
causes: []
---
case: the name is the plural and the group
new: {metadata: {name: gadget.example.com}}
causes: [Invalid metadata.name]
---
case: a group without a dot
new: {metadata: {name: gadgets.example}, spec: {group: example}}
causes: [Invalid spec.group]
---
case: no kind
new: {spec: {names: {kind: null}}}
causes: [Required spec.names.kind, Required spec.names.listKind, Required spec.names.singular]
---
case: malformed names
new: {spec: {names: {listKind: Gadget, shortNames: [G]}}}
causes: [Invalid spec.names.listKind, "Invalid spec.names.shortNames[0]"]
---
case: an unknown scope
new: {spec: {scope: Global}}
causes: [NotSupported spec.scope]
---
case: a protected group
new: {metadata: {name: gadgets.x.k8s.io}, spec: {group: x.k8s.io}}
causes: ["Required metadata.annotations[api-approved.kubernetes.io]"]
---
case: with an excuse
new: {metadata: {name: gadgets.x.k8s.io, annotations: {api-approved.kubernetes.io: unapproved}}, spec: {group: x.k8s.io}}
causes: []
---
case: the first version's name is reported twice
new: {spec: {versions: {0: {name: V1}}}}
causes: [Invalid spec.version, "Invalid spec.versions[0].name"]
---
case: no storage version
new: {spec: {versions: {0: {storage: false}}}}
causes: [Invalid spec.versions, Invalid status.storedVersions]
---
case: the storage version repeats an earlier name
new:
  spec:
    versions:
    - {name: v1, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
causes: [Invalid spec.versions, Invalid status.storedVersions]
---
case: no schema
new: {spec: {versions: {0: {schema: null}}}}
causes: ["Required spec.versions[0].schema.openAPIV3Schema"]
---
case: schemas that differ are named by version
new: {spec: {versions: {1: {name: v2, schema: {openAPIV3Schema: {}}}}}}
causes: ["Required spec.versions[1].schema.openAPIV3Schema.type"]
---
case: a warning without a deprecation
new: {spec: {versions: {0: {deprecationWarning: old}}}}
causes: ["Invalid spec.versions[0].deprecationWarning"]
---
case: unknown fields cannot be kept everywhere
new: {spec: {preserveUnknownFields: true}}
causes: [Invalid spec.preserveUnknownFields]
---
case: scale paths
new: {spec: {versions: {0: {subresources: {scale: {specReplicasPath: .size}}}}}}
causes: [Invalid spec.subresources.scale.specReplicasPath, Required spec.subresources.scale.statusReplicasPath]
---
case: a printer column
new: {spec: {versions: {0: {additionalPrinterColumns: [{name: A, type: text, jsonPath: size}]}}}}
causes: ["Invalid spec.additionalPrinterColumns[0].type", "Invalid spec.additionalPrinterColumns[0].JSONPath"]
---
case: selectable fields
new: {spec: {versions: {0: {selectableFields: [{jsonPath: .size}, {jsonPath: .size}, {jsonPath: .list}, {jsonPath: .x}]}}}}
causes:
- Duplicate spec.selectableFields[1].jsonPath
- Invalid spec.selectableFields[2].jsonPath
- Invalid spec.selectableFields[3].jsonPath
---
case: they are dropped while their gate is off
release: "1.30"
new: {spec: {versions: {0: {selectableFields: [{jsonPath: .x}]}}}}
causes: []
---
case: the same selectable fields over different schemas
new: {spec: {versions: {0: {selectableFields: [{jsonPath: .size}]}, 1: {name: v2, selectableFields: [{jsonPath: .size}], schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer}}}}}}}}
causes: [Invalid spec.selectableFields]
---
case: a webhook strategy without a webhook
new: {spec: {conversion: {strategy: Webhook}}}
causes: [Required spec.conversion.webhookClientConfig, Required spec.conversion.conversionReviewVersions]
---
case: a webhook without its strategy
new: {spec: {conversion: {strategy: None, webhook: {conversionReviewVersions: [v1]}}}}
causes: [Forbidden spec.conversion.conversionReviewVersions]
---
case: a placeholder bundle in a create
new: {spec: {conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {namespace: a, name: b}, caBundle: Cg==}}}}}
causes: []
---
case: and in an update
manifest: true
old: {spec: {conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {namespace: a, name: b}}}}}}
new: {spec: {conversion: {webhook: {clientConfig: {caBundle: Cg==}}}}}
causes: [Invalid spec.conversion.webhookClientConfig.caBundle]
---
case: unless it is stored
manifest: true
old: {spec: {conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {namespace: a, name: b}, caBundle: Cg==}}}}}
causes: []
---
case: scope and kind are fixed
manifest: true
old: {}
new: {spec: {scope: Cluster, names: {kind: Gizmo}}}
causes: [Invalid spec.scope, Invalid spec.names.kind]
---
case: a stored version is dropped
manifest: true
old: {}
new: {spec: {versions: {0: {name: v2}}}}
causes: ["Invalid status.storedVersions[0]"]
---
case: another version is dropped
manifest: true
old: {spec: {versions: {1: {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}}}}
new: {spec: {versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
causes: []
---
case: a status write may set any stored version
manifest: true
subresource: status
old: {}
new: {status: {storedVersions: [v9], acceptedNames: {plural: Gadgets}}}
causes: [Invalid status.acceptedNames.plural]
