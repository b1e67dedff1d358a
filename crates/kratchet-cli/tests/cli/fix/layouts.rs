//! Valid manifests are spoiled in many layouts, and `--fix` has to give back every byte.

use std::fs;

use fastrand::Rng;
use kratchet_syntax::{Value, read};

use super::writer::Writer;
use crate::sandbox::Sandbox;

const FILES: u64 = 300;

/// See [`Writer`] for the marks.
const POD: &str = "{metadata: {labels|lables: {'&': '', app: web, version: 's:1.10', stable: 's:true'}},
  spec: {restartPolicy|restartPolcy: POLICY, dnsPolicy: ClusterFirst|ClusterFrist, hostIPC: 'n:false',
    containers|contaners: [{name: web, image|imgae: nginx, imagePullPolicy|imagepullpolicy: Always|always,
      args: ['s:8080', 's:off', 's:1e3', 's:0x1F'], ports: [{containerPort: 'n:8080', protocol: TCP|tcp}],
      env: [{name: COUNTRY, value: 's:NO'}, {name: UMASK, value|vaule: 's:022'}]}],
    volumes: [{name: a, secret: {secretName: a, defaultMode: 'o:644'}},
              {name: b, configMap: {name: b, items: [{key: a, path: a, mode: 'o:755'}]}}]}}";
const MODELS: [&str; 6] = [
    "{apiVersion: apps/v1|apps/v1beta2, kind: Deployment, metadata: {name: NAME}, spec: {replicas|replcas: 'n:3',
      selector: {matchLabels: {'&': '', app: web, version: 's:1.10', stable: 's:true'}}, template: RUNS}}",
    "{apiVersion: batch/v1|batch/v1beta1, kind: CronJob, metadata: {name: NAME}, spec: {schedule: '0 0 1 1 1',
      concurrencyPolicy: Forbid|Forbidd, jobTemplate|jobTemplat: {spec: {template: ENDS}}}}",
    "{apiVersion: v1, kind: Service|Servcie, metadata: {name: NAME, annotations: {scrape: 's:true'}},
      spec: {type: ClusterIP|ClusterIp, ports: [{port: 'n:80', targetPort|targetport: http}]}}",
    "{apiVersion: v1, kind: ConfigMap, metadata|metdata: {name: NAME}, data: {port: 's:5432', debug: 's:yes'}}",
    "{apiVersion: policy/v1|policy/v1beta1, kind: PodDisruptionBudget, metadata: {name: NAME},
      spec: {minAvailable|minAvailble: 50%, selector: {matchLabels: {tier: 's:1'}}}}",
    "{apiVersion: example.com/v1, kind: Widget, metadata: {name: NAME},
      spec: {country|contry: 's:NO', size|szie: 'n:2', mode: steady|staedy}}",
];
const CRD: &str = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com},
  spec: {group: example.com, scope: Namespaced, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true,
    storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, required: [size],
      x-kubernetes-validations: [{rule: self.size < 9}], properties: {country: {type: string, enum: ['NO', SE]},
      size: {type: integer}, mode: {type: string, enum: [steady, burst]}}}}}}}]}}";

fn model(random: &mut Rng) -> Value {
    let text = random.choice(MODELS).unwrap().replace("NAME", &format!("a{}", random.u32(..)));
    let pod = |policy| POD.replace("POLICY", policy);
    read::parse(&text.replace("RUNS", &pod("Always|Allways")).replace("ENDS", &pod("Never|never"))).unwrap()
}

/// As people save a file.
fn saved(text: &str, mut random: Rng) -> Vec<u8> {
    let text = if random.bool() { text } else { text.trim_end() }.replace('\n', random.choice(["\n", "\r\n"]).unwrap());
    let marked = format!("\u{feff}{text}");
    match random.u8(..8) {
        0 => marked.into(),
        1 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        2 => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        3 => text.split('é').map(str::as_bytes).collect::<Vec<_>>().join(&0xe9),
        _ => text.into(),
    }
}

#[test]
fn spoiled_manifests_come_back_byte_for_byte() {
    let (sandbox, mut expected, mut faults) = (Sandbox::with(&[("crd.yaml", CRD)]), Vec::new(), 0);
    for seed in 0..FILES {
        let mut random = Rng::with_seed(seed);
        let is_json = random.u8(..4) == 0;
        let mut writer = Writer::new(random.fork(), is_json);
        for _ in 0..random.u8(1..3) {
            let items = vec![model(&mut random), model(&mut random)];
            let list = Value::from([("apiVersion", "v1".into()), ("kind", "List".into()), ("items", items.into())]);
            writer.document(&if random.u8(..4) == 0 { list } else { model(&mut random) });
        }
        let name = format!("seed-{seed}.{}", if is_json { "json" } else { "yaml" });
        sandbox.write(&name, saved(&writer.spoiled, random.clone()));
        expected.push((name, saved(&writer.right, random)));
        faults += writer.faults;
    }
    assert!(faults > 5 * FILES as usize, "{faults}");

    let ran = sandbox.run("check --fix .");
    for (name, right) in &expected {
        let found = fs::read(sandbox.path().join(name)).unwrap();
        let [shown, wanted] = [&found, right].map(|it| String::from_utf8_lossy(it).replace('\0', ""));
        assert!(
            found == *right,
            "{name} is\n{shown}\nand not\n{wanted}\n{}",
            sandbox.run(&format!("check crd.yaml {name}")).stdout
        );
    }
    assert_eq!(ran.status, 0, "{}", ran.stdout);

    let stamps = || expected.iter().map(|(name, _)| super::stamp(&sandbox, name)).collect::<Vec<_>>();
    let (before, again) = (stamps(), sandbox.run("check --fix ."));
    assert_eq!((again.status, again.stderr.as_str(), stamps()), (0, "", before));
}
