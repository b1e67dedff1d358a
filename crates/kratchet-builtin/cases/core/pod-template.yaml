apiVersion: v1
kind: PodTemplate
metadata: {name: web}
template:
  spec:
    containers: [{name: web, image: "web:1"}]
---
case: a template with bad metadata and an ephemeral container
new:
  template:
    metadata:
      labels: {a: b c}
      annotations: {a b: c}
    spec:
      ephemeralContainers:
      - {name: debug, image: shell}
causes: ["Invalid template.labels", "Invalid template.annotations", "Forbidden template.spec.ephemeralContainers"]
---
case: a template may pad its image
new: {template: {spec: {containers: {0: {image: "web:1 "}}}}}
causes: []
---
case: a template may leave out host ports
new: {template: {spec: {hostNetwork: true, containers: {0: {ports: [{containerPort: 80}]}}}}}
causes: []
---
case: a bad spread selector
new:
  template:
    spec:
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: zone
        whenUnsatisfiable: DoNotSchedule
        labelSelector:
          matchLabels: {a: b c}
causes: ["Invalid template.spec.topologySpreadConstraints[0].labelSelector.matchLabels"]
---
case: a bad spread selector, before the rule
release: "1.25"
new:
  template:
    spec:
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: zone
        whenUnsatisfiable: DoNotSchedule
        labelSelector:
          matchLabels: {a: b c}
causes: []
---
case: another bad spread selector is forgiven
old:
  template:
    spec:
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: zone
        whenUnsatisfiable: DoNotSchedule
        labelSelector:
          matchLabels: {a: b c}
new:
  template:
    spec:
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: zone
        whenUnsatisfiable: DoNotSchedule
        labelSelector:
          matchLabels: {a: d e}
causes: []
forgiven: [spread-selector]
---
case: a label key that is once in the selector
new:
  template:
    spec:
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: zone
        whenUnsatisfiable: DoNotSchedule
        labelSelector:
          matchLabels: {app: web}
        matchLabelKeys: [app]
causes: []
---
case: a label key that is once in the selector, before they merge
release: "1.33"
new:
  template:
    spec:
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: zone
        whenUnsatisfiable: DoNotSchedule
        labelSelector:
          matchLabels: {app: web}
        matchLabelKeys: [app]
causes: ["Invalid template.spec.topologySpreadConstraints[0].matchLabelKeys[0]"]
---
case: an odd variable name that stays lets in another
release: "1.31"
old: {template: {spec: {containers: {0: {env: [{name: 1ST}]}}}}}
new: {template: {spec: {containers: {0: {env: {1: {name: 2ND}}}}}}}
causes: []
forgiven: [env-name-gated]
---
case: an odd variable name that goes lets in no other
release: "1.31"
old: {template: {spec: {containers: {0: {env: [{name: 1ST}]}}}}}
new: {template: {spec: {containers: {0: {env: [{name: 2ND}]}}}}}
causes: ["Invalid template.spec.containers[0].env[0].name"]
---
case: a gated field that the stored template uses is checked
old: {template: {spec: {containers: {0: {restartPolicy: Never}}}}}
new: {template: {spec: {containers: {0: {restartPolicy: Sometimes}}}}}
causes: ["NotSupported template.spec.containers[0].restartPolicy"]
---
apiVersion: v1
kind: PodTemplate
metadata: {name: web}
template:
  spec:
    containers: [{name: web, image: "web:1"}]
    volumes: [{name: model, image: {}}]
---
case: a template could leave the reference of an image volume to a webhook
release: "1.36"
source: Go source
causes: []
---
case: a new one cannot
release: "1.37"
source: changelog and API types
causes: ["Required template.spec.volumes[0].image.reference"]
---
case: an old one still can
release: "1.37"
source: changelog and API types
old: {}
causes: []
forgiven: [volume-image-reference]
