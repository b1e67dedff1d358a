# Strings for the fuzzer. A pool serves the fields whose lower-case name ends with one of its `fields`;
# `keys` stands for the keys of maps, and `*` for every field. `x{64}` is 64 times `x`.
- fields: ["*"]
  good: [a, web, web-2, other, "x{63}"]
  bad: ["", " ", " web", "web ", Web, web_2, -web, web-, 1web, "123", a.b, a..b, a/b, "a:b", a%b, "*", ., .., "a\nb", é, "x{16}",
        "x{53}", "x{64}", "x{129}", "x{253}", "x{254}", "x{257}", "x{1025}", "x{4097}", "é{40}"]
- fields: [keys, key, finalizers, conditiontype, appprotocol, class, controller, managedby, signername, attribute, provisioner]
  good: [app, track, zone, example.com/name, example.com/a.b_c, kubernetes.io/hostname]
  bad: [/name, example.com/, Example.com/name, a/b/c, "example.com/x{64}", "x{254}/a", kubernetes.io/name, k8s.io/name, kubernetes,
        orphan, foregroundDeletion, metadata.name, ..data, kubernetes.io/legacy-unknown, kubernetes.io/kube-apiserver-client]
- fields: [annotations]
  good: [example.com/note, Example.com/Note]
  bad: [kubernetes.io/config.mirror, kubernetes.io/ingress.class, kubernetes.io/service-account.name,
        controller.kubernetes.io/pod-deletion-cost, scheduler.alpha.kubernetes.io/tolerations, scheduler.alpha.kubernetes.io/taints,
        scheduler.alpha.kubernetes.io/preferAvoidPods, seccomp.security.alpha.kubernetes.io/pod,
        container.seccomp.security.alpha.kubernetes.io/web, container.apparmor.security.beta.kubernetes.io/web,
        container.apparmor.security.beta.kubernetes.io/none, service.beta.kubernetes.io/load-balancer-source-ranges,
        service.kubernetes.io/topology-mode, service.kubernetes.io/topology-aware-hints, volume.beta.kubernetes.io/storage-class,
        deprecated.daemonset.template.generation, batch.kubernetes.io/job-tracking, api-approved.kubernetes.io,
        apf.kubernetes.io/autoupdate-spec, autoscaling.alpha.kubernetes.io/metrics]
- fields: [annotationsvalue]
  good: ["5", "true", runtime/default, unconfined, localhost/web, 10.0.0.0/8, Auto]
  bad: ["+5", "05", localhost/../web, localhost/, docker/default, "[]", "{}", '[{"key": "a", "operator": "Near"}]', "[{}]"]
- fields: [requests, limits, hard, used, capacity, allocatable, min, max, default, defaultrequest, ratio, overhead, podfixed,
           resources, resourcename, statuses]
  good: [cpu, memory, ephemeral-storage, storage, example.com/gpu, hugepages-2Mi]
  bad: [gpu, pods, services, requests.cpu, limits.memory, requests.storage, count/pods, hugepages-1Gi, hugepages-big,
        requests.hugepages-2Mi, kubernetes.io/gpu, requests.example.com/gpu, "*/*", "*/status", "pods/*", pods/log]
- fields: [quantity]
  good: ["1", "2", 500m, 4Mi, 64Mi, 1Gi, 3Gi, 1k, 1e3, "1.5"]
  bad: ["0", "-1", 1m, 1n, "0.0001", 3Mi, 1Ki, 100Ei, 1e30, 1K, 1gi, 1 Gi, Gi, "", "+1", "1.", .5, 1e, " 1"]
- fields: [intorstring]
  good: [http, 10%, 50%, 100%]
  bad: ["", "80", 0%, 101%, -1%, 1.5%, "%", a--b, HTTP, "x{15}", "x{16}", 8-0]
- fields: [time]
  good: ["2024-01-31T11:00:00Z", "2024-02-01T12:00:00+01:00", "2024-01-31T12:30:00.000000Z"]
  bad: ["", "2024-01-31", "2024-02-30T12:00:00Z", "2024-01-31T12:00:00", "2024-01-31t12:00:00z", "0001-01-01T00:00:00Z", "2024-01-31T12:00:00.5Z"]
- fields: [bytes]
  good: [aGVsbG8=, e30=, ""]
  bad: [aGVsbG8, "aGVs bG8=", "aGVs\nbG8=", a-_b, "=", bnVsbA==]
- fields: [ip, ips, address, addresses, nameservers]
  good: [192.0.2.5, 10.1.0.9, "2001:db8::9"]
  bad: [None, 0.0.0.0, 127.0.0.1, 169.254.1.1, 224.0.0.1, 010.1.0.9, 256.1.1.1, 10.1.0, "::", "::1", "::ffff:192.0.2.5",
        "2001:DB8::9", "2001:db8:0:0::9", "fe80::1", "fe80::1%eth0", 10.1.0.9/24, db.example.com]
- fields: [cidr, cidrs, except, ranges]
  good: [10.1.0.0/24, 10.2.0.0/16, "2001:db8:2::/64"]
  bad: [10.1.0.1/24, 10.1.0.0, 10.1.0.0/33, 10.1.0.0/024, 010.1.0.0/24, 0.0.0.0/0, 10.0.0.0/8, " 10.1.0.0/24", "::/0",
        "::ffff:10.1.0.0/120", "2001:DB8::/64"]
- fields: [host, hosts, hostname, hostnames, externalname, searches, group, groups, driver, drivername, attacher, name]
  good: [db.example.com, example.com, a.b.c]
  bad: ["*.example.com", "*.*.com", "a.*.com", example.com., Example.com, _sip.example.com, 192.0.2.5, "example.com:80", "x{64}.com",
        system-high, exempt, catch-all, kubernetes, apps, widgets.k8s.io]
- fields: [path, pathexpr, directory, profile]
  good: [/srv, /var/data, data, data/file]
  bad: [/, /a/../b, ../a, a/.., ..a, a/..b, //a, /a//b, /a/./b, /a/, /a%2fb, "/a b", "/*", "C:\\data", /tmp, /dev/data]
- fields: [url, urls, uri]
  good: ["https://nothing.invalid/hook", /healthz, "/healthz/*"]
  bad: ["http://nothing.invalid", "https://", "https://user@nothing.invalid", "https://nothing.invalid?a=b", "https://nothing.invalid#a",
        "https://nothing.invalid:port", "://", "/a/*/b", "/a*", /subscriptions/disk]
- fields: [fieldpath, jsonpath, replicaspath, selectorpath, fieldref]
  good: [metadata.name, metadata.uid, "metadata.labels['app']", spec.nodeName, status.podIP, .spec.replicas, .status.replicas]
  bad: [metadata.labels, "metadata.annotations['A/b/c']", "spec.nodeName['a']", "metadata.labels[app]", spec.host, status.phase,
        status.hostIPs, spec.restartPolicy, .spec, .metadata.name, ".spec.ports[0]", .spec.missing]
- fields: [resource]
  good: [limits.cpu, requests.memory, limits.ephemeral-storage, pods]
  bad: [limits.hugepages-2Mi, requests.storage, cpu]
- fields: [apiversion, version, versions]
  good: [v1, apps/v1, v1beta1, 1.2.3]
  bad: [a/b/c, apps/, /v1, V1, v2, "1.2", v1.2.3, 01.2.3, 1.2.3-rc.1+build]
- fields: [kind, kinds]
  good: [Pod, Deployment, PersistentVolumeClaim, User, Group, ServiceAccount, Role, ClusterRole]
  bad: [Event, Node, ReplicationController, pod]
- fields: [operator]
  good: [In, NotIn, Exists, DoesNotExist]
  bad: [Gt, Lt, Equal, in]
- fields: [status]
  good: ["True", "False", Unknown]
  bad: ["true"]
- fields: [type]
  good: [Ready, Normal, Warning, Opaque, Container, Pod, string, object, array, integer]
  bad: [Complete, Failed, FailureTarget, SuccessCriteriaMet, Suspended, Approved, Denied, kubernetes.io/basic-auth, kubernetes.io/ssh-auth,
        kubernetes.io/tls, kubernetes.io/dockercfg, kubernetes.io/service-account-token, example.com/type, "null"]
- fields: [verbs, operations]
  good: [get, list, watch, CREATE, DELETE]
  bad: [GET, PATCH, approve]
- fields: [add, drop]
  good: [NET_ADMIN, ALL]
  bad: [CAP_SYS_ADMIN, SYS_ADMIN]
- fields: [schedule]
  good: ["*/5 * * * *", "@hourly", "@every 90m", "0 0 1 JAN mon", "0 0 ? * 1,3"]
  bad: ["* * * *", "* * * * * *", "60 * * * *", "* * 0 * *", "* * * * 7", "5-1 * * * *", "*/0 * * * *", "@often", "@every day",
        "TZ=UTC 0 0 * * *", "CRON_TZ=Mars/Base 0 0 * * *", "1-2-3 * * * *"]
- fields: [timezone]
  good: [UTC, Europe/Paris]
  bad: [Local, Mars/Base, europe/paris, Europe//Paris, ../UTC, "+01:00"]
- fields: [indexes]
  good: ["0", "0-2", "1,3"]
  bad: ["2-1", "1,1", "3,1", "1-1", "0-99", "1,", "-1", "1-2-3", "+1"]
- fields: [iqn, initiatorname]
  good: [eui.0123456789abcdef, naa.0123456789abcdef0123456789abcdef]
  bad: [iqn.2024, eui.01, naa.01]
- fields: [username]
  good: [ada, 'DOMAIN\ada']
  bad: ['a\b\c', 'DOMAIN\', '.bad\ada', "a@b", "...", "x{105}"]
- fields: [expression, rule]
  good: ["true", "1 < 2", "'text'", "object.metadata.name == 'a'", "device.driver == 'a'", "self == oldSelf"]
  bad: ["1 +", "1", "null", "missing > 1", "1 + 'a'", params.a == 1, variables.none, "authorizer.path('/').check('get').allowed()",
        request.missing, namespaceObject.metadata.name == 'a', "device.capacity['a'].b.isLessThan(quantity('1'))", "'a'.matches('(')"]
