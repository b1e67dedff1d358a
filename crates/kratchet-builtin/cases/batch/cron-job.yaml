apiVersion: batch/v1
kind: CronJob
metadata: {name: report}
spec:
  schedule: 0 3 * * mon-fri
  jobTemplate:
    spec:
      template:
        spec: {restartPolicy: Never, containers: [{name: main, image: busybox}]}
---
case: a time zone
new: {spec: {timeZone: Europe/Berlin}}
causes: []
---
case: an unknown time zone
new: {spec: {timeZone: Europe/Atlantis}}
causes: ["Invalid spec.timeZone"]
---
case: a stored unknown time zone
old: {spec: {timeZone: Europe/Atlantis}}
forgiven: [cron-job-time-zone]
causes: []
---
case: a field for seconds
new: {spec: {schedule: 0 0 3 * * *}}
causes: ["Invalid spec.schedule"]
---
case: a name of 53 characters
new: {metadata: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}}
causes: ["Invalid metadata.name"]
---
case: a zone in the schedule
release: "1.29"
new: {spec: {schedule: TZ=UTC 0 3 * * *}}
causes: ["Invalid spec.schedule"]
---
case: a zone in the schedule only warns
release: "1.25"
new: {spec: {schedule: TZ=UTC 0 3 * * *}}
warnings: [cron-job-zone-unsupported]
causes: []
---
case: a stored zone in the schedule
old: {spec: {schedule: TZ=UTC 0 3 * * *}}
new: {spec: {schedule: TZ=UTC 0 4 * * *}}
forgiven: [cron-job-zone-in-schedule]
causes: []
---
case: a selector in the template
new: {spec: {jobTemplate: {spec: {manualSelector: true, selector: {}}}}}
causes: ["Invalid spec.jobTemplate.spec.selector", "NotSupported spec.jobTemplate.spec.manualSelector"]
---
case: a pod condition needs its status
release: "1.33"
new: {spec: {jobTemplate: {spec: {podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: Ready}]}]}}}}}
causes: ["Required spec.jobTemplate.spec.podFailurePolicy.rules[0].onPodConditions[0].status"]
---
case: the status has a default
new: {spec: {jobTemplate: {spec: {podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: Ready}]}]}}}}}
causes: []
