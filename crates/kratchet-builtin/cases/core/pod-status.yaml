apiVersion: v1
kind: Pod
metadata: {name: web, labels: {app: web}}
spec:
  containers: [{name: web, image: "web:1"}]
---
case: two addresses of one family
subresource: status
old: {}
new: {status: {podIPs: [{ip: 10.0.0.1}, {ip: 10.0.0.2}], hostIP: 10.0.1.1, hostIPs: [{ip: 10.0.1.2}]}}
causes: ["Invalid status.podIPs", "Invalid status.hostIPs[0].ip"]
---
case: podIP replaces a list that disagrees
subresource: status
old: {}
new: {status: {podIP: 10.0.0.3, podIPs: [{ip: a}, {ip: b}]}}
causes: []
---
case: a bad condition and nominated node
subresource: status
old: {}
new: {status: {conditions: [{type: "a b", status: "True"}], nominatedNodeName: Node}}
causes: ["Invalid status.conditions[0].Type", "Invalid status.nominatedNodeName"]
---
case: a bad condition, named under metadata
release: "1.32"
subresource: status
old: {}
new: {status: {conditions: [{type: "a b", status: "True"}]}}
causes: ["Invalid metadata.conditions[0].Type"]
---
case: another QoS class
subresource: status
manifest: true
old: {}
new: {status: {qosClass: Guaranteed}}
causes: ["Invalid status.qosClass"]
---
case: the status of an unknown claim
subresource: status
old: {}
new: {status: {resourceClaimStatuses: [{name: gpu}]}}
causes: ["Invalid status.resourceClaimStatuses[0].name"]
---
case: a negative user
subresource: status
old: {}
new: {status: {containerStatuses: [{name: web, user: {linux: {uid: -1, gid: 0}}}]}}
causes: ["Invalid status.containerStatuses[0].user.linux.uid"]
---
case: the health of a resource that was not asked for
release: "1.32"
subresource: status
old: {}
new: {status: {containerStatuses: [{name: web, allocatedResourcesStatus: [{name: example.com/gpu}]}]}}
causes: ["Invalid status.containerStatuses[0].allocatedResourcesStatus[0].name"]
---
case: that health is dropped without its gate
subresource: status
old: {}
new: {status: {containerStatuses: [{name: web, allocatedResourcesStatus: [{name: example.com/gpu}]}]}}
causes: []
---
case: a container that succeeded runs again
subresource: status
old:
  spec: {restartPolicy: OnFailure}
  status:
    containerStatuses:
    - name: web
      state:
        terminated: {exitCode: 0}
new: {status: {containerStatuses: [{name: web, state: {running: {}}}]}}
causes: ["Forbidden status.containerStatuses[0].state"]
---
case: a container that failed runs again
subresource: status
old:
  spec: {restartPolicy: OnFailure}
  status:
    containerStatuses:
    - name: web
      state:
        terminated: {exitCode: 1}
new: {status: {containerStatuses: [{name: web, state: {running: {}}}]}}
causes: []
---
case: a rule restarts a container
release: "1.35"
source: Go source
subresource: status
old:
  spec:
    restartPolicy: Never
    containers:
      0:
        restartPolicy: Never
        restartPolicyRules:
        - action: Restart
          exitCodes:
            operator: In
            values: [42]
  status:
    containerStatuses:
    - name: web
      state:
        terminated: {exitCode: 42}
new: {status: {containerStatuses: [{name: web, state: {running: {}}}]}}
causes: []
---
apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers: [{name: web, image: "web:1", resources: {requests: {cpu: 1}}}]
---
case: a uid may take 32 bits
release: "1.37"
source: changelog and API types
subresource: status
old: {}
new: {status: {containerStatuses: [{name: web, user: {linux: {uid: 4294967295, gid: 0}}}]}}
causes: []
---
case: empty resources of the pod leave the class to its containers
release: "1.37"
source: changelog and API types
subresource: status
manifest: true
old: {spec: {resources: {}}}
new: {status: {qosClass: Burstable}}
causes: []
---
case: an omitted claim status is kept, and so checked
release: "1.37"
source: changelog and API types
subresource: status
old: {status: {resourceClaimStatuses: [{name: gone}]}}
new: {status: {resourceClaimStatuses: null}}
causes: ["Invalid status.resourceClaimStatuses[0].name"]
