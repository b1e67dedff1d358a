# What the webhooks of kubernetes-sigs/jobset (08dfbdfd, August 2026) ask of a JobSet, with the gate ElasticJobSet off.
# What needs one of the operator's other alpha gates gets a warning. The pack lacks the comparison with claims that exist
# already. And it compares templates as JSON, where the operator takes an empty field for a missing one, and two
# spellings of a quantity for the same.
packFormat: 2
name: jobset
kinds:
  - apiVersion: jobset.x-k8s.io/v1alpha2
    kind: JobSet

    variables:
      - name: jobs
        cel: object.?spec.?replicatedJobs.orValue([])
      - name: jobNames
        cel: variables.jobs.map(job, job.name)
      - name: pods
        cel: variables.jobs.map(job, job.template.?spec.template.spec).filter(it, it.hasValue()).map(it, it.value())
      - name: suspended
        cel: object.spec.?suspend.orValue(false) || oldObject.?spec.?suspend.orValue(false)

    defaults:
      - {operations: CREATE, path: spec.successPolicy, value: {operator: All}}
      - {operations: CREATE, path: spec.startupPolicy, value: {startupPolicyOrder: AnyOrder}}
      - {operations: CREATE, path: spec.network, value: {}}
      - {operations: CREATE, path: spec.network.enableDNSHostnames, value: true}
      - {operations: CREATE, path: spec.network.publishNotReadyAddresses, value: true}
      - {operations: CREATE, path: 'spec.volumeClaimPolicies[*].retentionPolicy', value: {whenDeleted: Delete}}
      - {operations: CREATE, path: 'spec.replicatedJobs[*].template.spec.completionMode', value: Indexed}
      - operations: CREATE
        path: spec.replicatedJobs[*].template.spec.template.spec.restartPolicy
        value: OnFailure
        overwrite: true
        when: self.?restartPolicy.orValue('') == ''
      - operations: CREATE
        path: spec.failurePolicy.rules[*].name
        cel: "'failurePolicyRule' + string(index)"
        overwrite: true
        when: self.?name.orValue('') == ''

    rules:
      - id: jobset-gates
        operations: CREATE
        path: spec.failurePolicy.restartStrategy
        cel: self != 'InPlaceRestart'
        message: needs the operator's gate InPlaceRestart
        warning: true
      - id: jobset-gates
        operations: CREATE
        path: spec.failurePolicy.rules[*].action
        cel: "!(self in ['RestartJob', 'RestartJobAndIgnoreMaxRestarts'])"
        message: needs the operator's gate RestartJob
        warning: true
      - id: jobset-restart
        operations: CREATE
        path: spec.replicatedJobs[*].template.spec
        cel: >-
          object.spec.?failurePolicy.?restartStrategy.orValue('') != 'InPlaceRestart' ||
          self.?backoffLimit.orValue(0) == 2147483647 && self.?podReplacementPolicy.orValue('') == 'Failed' &&
          has(self.completions) && self.?completions == self.?parallelism
        message: >-
          needs backoffLimit 2147483647, podReplacementPolicy Failed, and as many completions as its parallelism, to
          restart in place
      - id: jobset-restart
        operations: CREATE
        path: spec.replicatedJobs[*].replicas
        cel: >-
          self <= 1024 || object.spec.?failurePolicy.?rules.orValue([]).all(rule,
            !(rule.action in ['RestartJob', 'RestartJobAndIgnoreMaxRestarts']))
        message: must be at most 1024 if a rule restarts single Jobs

      - id: jobset-subdomain
        operations: CREATE
        path: spec.network.subdomain
        cel: self == '' || !format.dns1035Label().validate(self).hasValue()
        message: names a Service, so it must be a DNS label that starts with a letter
      - id: jobset-manager
        operations: CREATE
        path: spec.managedBy
        cel: >-
          size(self) <= 63 && self.matches("^[^/]+/[-A-Za-z0-9/._~%!$&'()*+,;=:]+$") &&
          !format.dns1123Subdomain().validate(self.split('/')[0]).hasValue()
        message: must be a domain, a slash and a path, in at most 63 characters

      - id: jobset-order
        operations: CREATE
        path: spec.replicatedJobs
        cel: size(self) == 0 || !has(self[0].dependsOn)
        message: cannot start with a job that depends on another
      - id: jobset-order
        operations: CREATE
        path: spec.replicatedJobs[*]
        fieldPath: dependsOn
        cel: >-
          self.?dependsOn.orValue([]).all(other,
            other.name in variables.jobNames.slice(0, variables.jobNames.indexOf(self.name) + 1))
        message: can only name jobs that stand before this one

      - id: jobset-pod-count
        operations: CREATE
        path: spec.replicatedJobs[*]
        fieldPath: replicas
        cel: self.?replicas.orValue(1) * self.template.?spec.?parallelism.orValue(1) <= 2147483647
        message: times the job's parallelism must fit in 32 bits
      - id: jobset-names
        operations: CREATE
        path: spec.replicatedJobs[*].groupName
        check: dns-1035-label
      - id: jobset-names
        operations: CREATE
        path: spec.replicatedJobs[*]
        fieldPath: name
        cel: >-
          !format.dns1035Label().validate(
            '%s-%s-%d'.format([object.metadata.name, self.name, self.?replicas.orValue(1) - 1])).hasValue()
        message: gives a Job a name that is too long, or no DNS label
        messageExpression: >-
          'gives a Job the name %s-%s-%d, which is too long or no DNS label'.format(
            [object.metadata.name, self.name, self.?replicas.orValue(1) - 1])
      - id: jobset-names
        operations: CREATE
        path: spec.replicatedJobs[*]
        fieldPath: name
        cel: >-
          self.template.?spec.?completionMode.orValue('') != 'Indexed' || !has(self.template.spec.completions) ||
          size('%s-%s-%d-%d-xxxxx'.format([object.metadata.name, self.name, self.?replicas.orValue(1) - 1,
            self.template.spec.completions - 1])) <= 63
        message: gives a pod a name of more than 63 characters

      - id: jobset-target
        operations: CREATE
        path: spec.successPolicy.targetReplicatedJobs[*]
        cel: self in variables.jobNames
        message: must name a replicated job
        messageExpression: "'is ' + self + ', but the replicated jobs are ' + variables.jobNames.join(', ')"
      - id: jobset-target
        operations: CREATE
        path: spec.failurePolicy.rules[*].targetReplicatedJobs[*]
        cel: self in variables.jobNames
        message: must name a replicated job
      - id: jobset-target
        operations: CREATE
        path: spec.coordinator.replicatedJob
        cel: self in variables.jobNames
        message: must name a replicated job

      - id: jobset-failure-rule
        operations: CREATE
        path: spec.failurePolicy.rules[*].name
        cel: size(self) <= 128 && self.matches('^[A-Za-z]') && self.matches('^[\\w,:]*\\w$')
        message: must be at most 128 letters, digits and `_,:`, with a letter first and neither `,` nor `:` last
      - id: jobset-failure-rule
        operations: CREATE
        path: spec.failurePolicy.rules
        cel: self.all(rule, self.exists_one(other, other.name == rule.name))
        message: must have names that differ
        reason: Duplicate
      - id: jobset-failure-rule
        operations: CREATE
        path: spec.failurePolicy.rules[*].onJobFailureReasons[*]
        cel: >-
          self in ['BackoffLimitExceeded', 'DeadlineExceeded', 'FailedIndexes', 'MaxFailedIndexesExceeded',
            'PodFailurePolicy']
        message: is no reason for which a Job fails
        reason: NotSupported

      - id: jobset-coordinator
        operations: CREATE
        path: spec.coordinator
        fieldPath: jobIndex
        cel: >-
          variables.jobs.all(job, job.name != self.replicatedJob ||
            self.?jobIndex.orValue(0) >= 0 && self.?jobIndex.orValue(0) < job.?replicas.orValue(1))
        message: must be the index of one of the job's replicas
      - id: jobset-coordinator
        operations: CREATE
        path: spec.coordinator
        fieldPath: podIndex
        cel: >-
          variables.jobs.all(job, job.name != self.replicatedJob ||
            job.template.?spec.?completionMode.orValue('') == 'Indexed' && self.?podIndex.orValue(0) >= 0 &&
            self.?podIndex.orValue(0) < job.template.spec.?completions.orValue(0))
        message: must be the index of a pod, in an Indexed job that has `completions`
      - id: jobset-coordinator
        operations: CREATE
        path: spec.coordinator
        cel: >-
          !format.labelValue().validate('%s-%s-%d-%d.%s'.format([
            object.metadata.name, self.replicatedJob, self.?jobIndex.orValue(0), self.?podIndex.orValue(0),
            object.spec.?network.?subdomain.orValue('') == '' ? object.metadata.name : object.spec.network.subdomain
          ])).hasValue()
        message: has an address that is too long for the value of a label

      - id: jobset-claim
        operations: CREATE
        path: spec.volumeClaimPolicies[*].templates[*]
        fieldPath: metadata.name
        cel: >-
          !format.dns1123Subdomain().validate(self.?metadata.?name.orValue('')).hasValue() &&
          size(self.metadata.name + '-' + object.metadata.name) <= 63
        message: must be a DNS subdomain that has at most 62 characters together with the JobSet's name
      - id: jobset-claim
        operations: CREATE
        path: spec.volumeClaimPolicies[*].templates[*].metadata.name
        cel: >-
          object.spec.volumeClaimPolicies.map(policy,
            size(policy.?templates.orValue([]).filter(other, other.?metadata.?name.orValue('') == self))).sum() == 1
        message: is the name of another template too
        reason: Duplicate
      - id: jobset-claim
        operations: CREATE
        path: spec.volumeClaimPolicies[*].templates[*].metadata.name
        cel: variables.pods.all(pod, pod.?volumes.orValue([]).all(volume, volume.name != self))
        message: is the name of a pod's own volume too
      - id: jobset-claim
        operations: CREATE
        path: spec.volumeClaimPolicies[*].templates[*].metadata.name
        cel: >-
          variables.pods.exists(pod,
            pod.containers.exists(it, it.?volumeMounts.orValue([]).exists(mount, mount.name == self)) ||
            pod.?initContainers.orValue([]).exists(it, it.?volumeMounts.orValue([]).exists(mount, mount.name == self)))
        message: is mounted by no container

      - id: jobset-immutable
        operations: UPDATE
        path: spec
        fieldPath: managedBy
        cel: self.?managedBy == oldObject.?spec.?managedBy
        message: cannot be changed
      - id: jobset-immutable
        operations: UPDATE
        fieldPath: spec.replicatedJobs
        cel: variables.jobNames == oldObject.?spec.?replicatedJobs.orValue([]).map(job, job.name)
        message: cannot gain, lose or reorder jobs
      - id: jobset-immutable
        path: spec.replicatedJobs[*]
        cel: >-
          self.?replicas == oldSelf.?replicas && self.?groupName == oldSelf.?groupName &&
          self.?dependsOn == oldSelf.?dependsOn && self.template.?metadata == oldSelf.template.?metadata &&
          self.template.?spec.template.spec.hasValue() == oldSelf.template.?spec.template.spec.hasValue()
        message: cannot be changed outside its pod template
      - id: jobset-immutable
        path: spec.replicatedJobs[*].template.spec
        cel: >-
          dyn(self).transformMap(field, value, field != 'template', value) ==
          dyn(oldSelf).transformMap(field, value, field != 'template', value)
        message: cannot be changed outside its pod template
      - id: jobset-immutable
        path: spec.replicatedJobs[*].template.spec.template
        fieldPath: metadata
        cel: variables.suspended || self.?metadata == oldSelf.?metadata
        message: can be changed only while the JobSet is suspended
      - id: jobset-immutable
        path: spec.replicatedJobs[*].template.spec.template.spec
        cel: >-
          [variables.suspended ? ['nodeSelector', 'tolerations', 'schedulingGates'] : []].all(free,
            dyn(self).transformMap(field, value, !(field in free), value) ==
            dyn(oldSelf).transformMap(field, value, !(field in free), value))
        message: can change only in nodeSelector, tolerations and schedulingGates, and only while the JobSet is suspended
