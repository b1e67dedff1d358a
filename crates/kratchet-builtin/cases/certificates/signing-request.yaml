apiVersion: certificates.k8s.io/v1
kind: CertificateSigningRequest
metadata: {name: Web_1}
spec:
  signerName: example.com/serving
  usages: [server auth]
  request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHTk1FRUNBUUF3RGpFTU1Bb0dBMVVFQXd3RGQyVmlNQ293QlFZREsyVndBeUVBQjV2Wkt4Wk4xbDZIZUZ3aApvdHVjMVJUTzNKY0E2QUUza2FkZUcvWVd0R3FnQURBRkJnTXJaWEFEUVFEUEtPMFc0cDJUeVovc2FJK24yUExmCkdpbHhSZ0FWMXpTNDB3c2FnMzhIekp6eTlkMTFMblMyUjZVZlJ1azRXTi90YjV2ZlExbk4rdXJ4Zk90ajdac0gKLS0tLS1FTkQgQ0VSVElGSUNBVEUgUkVRVUVTVC0tLS0tCg==
---
case: a request with an Ed25519 key
causes: []
---
case: a request with an ECDSA key
new: {spec: {request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlISk1IQUNBUUF3RGpFTU1Bb0dBMVVFQXd3RGQyVmlNRmt3RXdZSEtvWkl6ajBDQVFZSUtvWkl6ajBEQVFjRApRZ0FFcHkvdjBoMU0xRThIcHhIczg0eWZKeUppNTVBYlZlRkhtbzZvaXdFK3YxUDN3bG05VjY2R3FVUG8yaDVSCisvVHRiemZ1b3czeVZMblR3RmJrSTRMMGhxQUFNQW9HQ0NxR1NNNDlCQU1DQTBrQU1FWUNJUUR0Unhqb1BxTjcKWEpYZ2dkaGoydmJ1NFcwMnpYWnFMTkxxRURRYng0SjJTZ0loQUl5MndURWJKTkNwUElwcFB0QW5JdEI5akVFZwo1elAybjFTd1drbENCcjd3Ci0tLS0tRU5EIENFUlRJRklDQVRFIFJFUVVFU1QtLS0tLQo=}}
causes: []
---
case: a request with a short RSA key
new: {spec: {request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlJQlRUQ0J0d0lCQURBT01Rd3dDZ1lEVlFRRERBTjNaV0l3Z1o4d0RRWUpLb1pJaHZjTkFRRUJCUUFEZ1kwQQpNSUdKQW9HQkFLNDVoUkhyVmNDdTJTSVhVc3ZIeE50YWJ1VnFCYlpSK3VNL1RPSll1MzZuRXJRYnlvbEVQenR4ClpVeFBZelZSN2ltYWtiZ0krSllPWWpSdGxENkkwN3Z0TjBKd3pPTDF5RGwzVEEza0N5WC9Gb1VSdHIyUGp6VHQKQ2pkZnhKbnN5VzVSVU1LR0JyVFJVY1F5MzBjTjVVd04yQ1ExZHloNUVEbmc0aGFPa2luL0FnTUJBQUdnQURBTgpCZ2txaGtpRzl3MEJBUXNGQUFPQmdRQWo3UVlJZi9KVktHK3dtSVViSzZkeGFGT05TSzB2TEVKc01FRHdSWllwCkNERzdudGZCdDZzTWZHNkF2MGpBM2RuNnNHbUEreHpSVnd5NHdJdFcvYUE4WU1DQVZVbkc4WnFsVm9QS0dGZ1gKM1VLcHFIc0NWZ2pzRjhONTdqQ1lyMnphek82T085VmVWWHEwcGpOWDNJYWFoUFUvUlZ4VkxKemFpNEVoR0hYSwozZz09Ci0tLS0tRU5EIENFUlRJRklDQVRFIFJFUVVFU1QtLS0tLQo=}}
causes: []
---
case: the RSA key has 512 bits
release: "1.33"
new: {spec: {request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlISE1ITUNBUUF3RGpFTU1Bb0dBMVVFQXd3RGQyVmlNRnd3RFFZSktvWklodmNOQVFFQkJRQURTd0F3U0FKQgpBS2Y2bHZnMC9zTUVGQ1lzWWtPM05KbU55SnNVNmlaYktid3BQdlJrMUViWExQZUxpNEs1N09iZWVWYmlOYzY0CnBiR3oyV3B3TDlmUEFCdEtjRnhmbnNjQ0F3RUFBYUFBTUEwR0NTcUdTSWIzRFFFQkN3VUFBMEVBaWhEZ2o3SkIKMk9rMzRqeDVGNkJTdWFnMmJBTVN3anlsSHlNMllYdHNUUWNmYXhSNklPOWdzS2hrekFuTVFPOFo5ZVNXcVhxNQpKRzk1b1haQWlOcmYvdz09Ci0tLS0tRU5EIENFUlRJRklDQVRFIFJFUVVFU1QtLS0tLQo=}}
causes: ["Invalid spec.request"]
---
case: an alternative name has an empty part
new: {spec: {request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHNU1HMENBUUF3RGpFTU1Bb0dBMVVFQXd3RGQyVmlNQ293QlFZREsyVndBeUVBSWxwMDZtSlRpYWFuWENEMwpNVWtmRlZsZVRnNjNlNEE2SEx6cS83RHV2ck9nTERBcUJna3Foa2lHOXcwQkNRNHhIVEFiTUJrR0ExVWRFUVFTCk1CQ0dEbk53YVdabVpUb3ZMMkV1TG1Jdk1BVUdBeXRsY0FOQkFDWHFMRE1FekU4em9DSmU0Rk13aWI5TS92WkUKSDVQV2ZPbVd3R0hML1Jsc0g0TGlrM2lnY3Fkb0M3c2hTZW5jSldhZFM2VnJVaTdEVGpSMTZaTzFUQXM9Ci0tLS0tRU5EIENFUlRJRklDQVRFIFJFUVVFU1QtLS0tLQo=}}
causes: ["Invalid spec.request"]
---
case: one bit of the signature is wrong
new: {spec: {request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHTk1FRUNBUUF3RGpFTU1Bb0dBMVVFQXd3RGQyVmlNQ293QlFZREsyVndBeUVBQjV2Wkt4Wk4xbDZIZUZ3aApvdHVjMVJUTzNKY0E2QUUza2FkZUcvWVd0R3FnQURBRkJnTXJaWEFEUVFEUEtPMFc0cDJUeVovc2FJK24yUExmCkdpbHhSZ0FWMXpTNDB3c2FnMzhIekp6eTlkMTFMblMyUjZVZlJ1azRXTi90YjV2ZlExbk4rK3J4Zk90ajdac0gKLS0tLS1FTkQgQ0VSVElGSUNBVEUgUkVRVUVTVC0tLS0tCg==}}
causes: ["Invalid spec.request"]
---
case: the request is no PEM
new: {spec: {request: d2Vi}}
causes: ["Invalid spec.request"]
---
case: usages are unknown and repeated
new: {spec: {usages: [server, server], expirationSeconds: 599}}
causes:
  - NotSupported spec.usages[0]
  - NotSupported spec.usages[1]
  - Duplicate spec.usages[1]
  - Invalid spec.expirationSeconds
---
case: the signer is the legacy one
new: {spec: {signerName: kubernetes.io/legacy-unknown}}
causes: ["Invalid spec.signerName"]
---
case: a client certificate is requested for the masters
new: {spec: {signerName: kubernetes.io/kube-apiserver-client, request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHb01Gd0NBUUF3S1RFWE1CVUdBMVVFQ2d3T2MzbHpkR1Z0T20xaGMzUmxjbk14RGpBTUJnTlZCQU1NQldGawpiV2x1TUNvd0JRWURLMlZ3QXlFQTkxUkl3WVlIQmcxYnZPbERXMmRxSEE0YTJPOVp6Q2ZzMFE0UTg3SXNWMHlnCkFEQUZCZ01yWlhBRFFRQVF2TVI1N2lrMUJHdVF2ZVZJNEVaeEpvR2FZZy81RFdiakFJV2dNQ0NZNU0zZm9SQkoKK2xnOTVMZS9NaFQvSm01MERYUUxxSDJjL2hJaHBTOWV1RE1GCi0tLS0tRU5EIENFUlRJRklDQVRFIFJFUVVFU1QtLS0tLQo=}}
causes: ["Forbidden spec.request"]
---
case: a change of the spec is ignored
manifest: true
old: {}
new: {spec: {usages: [server]}}
causes: []
---
case: a certificate is issued
subresource: status
manifest: true
old: {}
new: {status: {certificate: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSGFNSUdOb0FNQ0FRSUNBUUV3QlFZREsyVndNQTR4RERBS0JnTlZCQU1NQTNkbFlqQWVGdzB5TmpBeE1ERXcKTURBd01EQmFGdzB5TmpBeE1ERXhNakF3TURCYU1BNHhEREFLQmdOVkJBTU1BM2RsWWpBcU1BVUdBeXRsY0FNaApBQWViMlNzV1RkWmVoM2hjSWFMYm5OVVV6dHlYQU9nQk41R25YaHYyRnJScW94QXdEakFNQmdOVkhSTUJBZjhFCkFqQUFNQVVHQXl0bGNBTkJBRWZJYWhOZzRPY2p5WFg2cWZxb3EyZHMrU1k0ZmRkS2dkeUt2RkYxWE5CV0JyUTgKK3kxYVg4UTBOeUJIZzd6QnFOUG1RWkRESnFLUGhiN2NhUnV6MUFZPQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==}}
causes: []
---
case: the certificate is no PEM
subresource: status
manifest: true
old: {}
new: {status: {certificate: d2Vi}}
causes: ["Invalid status.certificate"]
---
case: the status approves and denies
subresource: status
manifest: true
old: {}
new: {status: {conditions: [{type: Approved, status: "True"}, {type: Denied, status: "False"}]}}
causes: ["NotSupported status.conditions[1].status", "Invalid status.conditions", "Forbidden status.conditions"]
---
case: the second decision was reported at its type
release: "1.33"
subresource: status
manifest: true
old: {}
new: {status: {conditions: [{type: Approved, status: "True"}, {type: Denied, status: "True"}]}}
causes: ["Invalid status.conditions[1].type", "Forbidden status.conditions"]
---
case: an edit of the approval is ignored
subresource: status
old: {status: {conditions: [{type: Approved, status: "True"}]}}
new: {status: {conditions: {0: {status: "False"}}}}
causes: []
---
case: a failure and the certificate are removed
subresource: status
old: {status: {certificate: d2Vi, conditions: [{type: Failed, status: "True"}]}}
new: {status: null}
causes: ["Forbidden status.conditions", "Forbidden status.certificate"]
