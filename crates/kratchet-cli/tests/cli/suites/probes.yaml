# Writes that a server refuses, each in one order only. `old` is stored first; a `status` goes to the subresource.
- spec: {text: 1}
- spec: {text: a}
- spec: {text: abcdefghi}
- spec: {text: "A\"\\\té<\u00a0\u0007"}
- spec: {text: []}
- spec: {text: {a: 1, b: [{c: 2}]}}
- spec: {letter: cc}
- spec: {letter: c}
- spec: {time: noon}
- spec: {time: 5}
- spec: {time: true}
- spec: {count: 0}
- spec: {count: 20000001}
- spec: {count: 1.5}
- spec: {count: x}
- spec: {count: true}
- spec: {level: 3}
- spec: {ratio: 0.00001}
- spec: {ratio: 1.5e+21}
- spec: {step: 12345678.25}
- spec: {step: 2.75}
- spec: {whole: 3}
- spec: {step: 1}
- spec: {flag: "true"}
- spec: {port: 1.5}
- spec: {anyPort: true}
- spec: {list: []}
- spec: {list: [a, "", c]}
- spec: {list: [null]}
- spec: {list: a}
- spec: {single: [1, 2]}
- spec: {map: {}}
- spec: {map: {a: 1, b.c/d: -1, e: 1}}
- spec: {closed: {a: 1}}
- spec: {shape: {z: [1, 2.5, true, null, "<a>"], b: {}}}
- spec: {pair: {size: 0}}
- spec: {any: long}
- spec: {one: {}}
- spec: {one: {a: a, b: b}}
- spec: {all: b}
- spec: {all: bb}
- spec: {none: x}
- spec: {set: [a, 1, a, 1]}
- spec: {keyed: [{name: a, port: 1}, {port: 1, name: a, note: b}]}
- spec: {inner: {}}
- spec: {inner: {apiVersion: a/b/c, kind: A}}
- spec: {inner: {apiVersion: "", kind: A}}
- spec: {inner: {apiVersion: v1, kind: ""}}
- spec: {inner: {apiVersion: v1, kind: A_b}}
- spec: {inner: {apiVersion: v1, kind: A, metadata: {name: a/b}}}
- spec: {inner: {apiVersion: v1, kind: A, metadata: {namespace: A}}}
- spec: {replicas: -1}
- spec: {replicas: 3000000000}
- spec: {replicas: a}
- spec: {word: plain}
- spec: {word: "told \"so\""}
- spec: {word: told twice}
- spec: {word: computed}
- spec: {word: forbidden}
- spec: {word: required}
- spec: {word: duplicate}
- spec: {link: here}
- spec: {link: ""}
- spec: {share: 1.5}
- spec: {either: 1}
- spec: {either: a}
- spec: {items: [1]}
- spec: {items: [0, 1]}
- spec: {items: [1, 0]}
- spec: {nested: {}}
- spec: {nested: {size: 5}}
- spec: {nested: {size: 3}}
- spec: {nested: {size: 2}}
- spec: {byKey: {a.b: false}}
- spec: {word: plain, text: a, set: [a, a]}
- spec: {zeta: 1, pair: {left: a, right: b, alpha: 1}, keyed: [{name: a, port: 1, x: 1}]}
- metadata: {name: root}
- metadata: {name: banned-and-barred}
- metadata: {name: barred}
- metadata: {name: a, lables: {}}
  spec: {a: 1}
- metadata: {name: Upper}
  spec: {text: a}
- metadata: {name: a, generateName: A_}
- metadata: {name: ""}
- metadata: {name: a, labels: {a: b c}}
- metadata: {name: a, labels: {a: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa-}}
- metadata: {name: a, labels: {a b: c}}
- metadata: {name: a, labels: {A/: c}}
- metadata: {name: a, labels: {/a: c}}
- metadata: {name: a, labels: {a/b/c: c}}
- metadata: {name: a, annotations: {a b: c}}
- metadata: {name: a, finalizers: [a/b c]}
- old: {spec: {fixed: 1}}
  spec: {fixed: 2}
- old: {spec: {}}
  spec: {text: a}
- old: {spec: {}}
  metadata: {labels: {a: b c}}
  spec: {text: a}
- old: {spec: {}}
  status: {phase: A}
- old: {spec: {}}
  status: {phase: bad}
- old: {spec: {}}
  status: {}
- old: {spec: {}}
  status: {selector: 1}
- old: {spec: {}}
  status: {phase: a, replicas: -1}
