//! Real Helm installs and upgrades each chart on a real server, and kratchet has to foresee how that ends.

use std::process::Command;

use kratchet_testbed::{Programs, Server};

use crate::helm::{CHART, basket, chart, crd, job, secret};
use crate::sandbox::{Sandbox, config_map, deployment};

type Files = Vec<(&'static str, String)>;

/// A name, the files of the last release if there is one, the files that change, and whether Helm gets through.
fn cases() -> Vec<(&'static str, Option<Files>, Files, bool)> {
    let one = |text: String| vec![("templates/a.yaml", text)];
    let only_on = |occasion: &str, text: String| format!("{{{{- if .Release.{occasion} }}}}\n{text}{{{{- end }}}}\n");
    let by_revision = |image| one(job("migrate-{{ .Release.Revision }}", image, ""));
    let drawn = "{{ randAlphaNum 20 | b64enc }}";
    let kept = "{{ with lookup \"v1\" \"Secret\" .Release.Namespace \"key\" }}{{ .data.key }}{{ else }}".to_owned();
    let budget = "apiVersion: policy/{{ .Capabilities.APIVersions.Has \"policy/v1beta1\" | ternary \"v1beta1\" \"v1\" }}\n\
                  kind: PodDisruptionBudget\nmetadata: {name: a}\nspec: {minAvailable: 1}\n";
    let tables = |row: &str| {
        let rows =
            format!("data:\n  rows: |\n    {{{{- range $row := until 10000 }}}}\n    {row}\n    {{{{- end }}}}\n");
        one(format!("{{{{- range $table := until 3 }}}}\n---\n{}{rows}{{{{- end }}}}", config_map("t{{ $table }}")))
    };
    let hook = |event: &str| one(format!("{}  annotations: {{helm.sh/hook: {event}}}\n", config_map("Bad_Name")));
    let in_crds =
        |group, most, size| vec![("crds/a.yaml", crd(group, most)), ("templates/a.yaml", basket(group, size))];
    let in_templates = |group| one(format!("{}---\n{}", crd(group, 5), basket(group, 1)));
    vec![
        ("selector", Some(one(deployment("web", "a"))), one(deployment("web", "b")), false),
        ("job", Some(one(job("migrate", "a", ""))), one(job("migrate", "b", "")), false),
        ("revision", Some(by_revision("a")), by_revision("b"), true),
        (
            "on-install",
            Some(one(only_on("IsInstall", job("a", "a", "")))),
            one(only_on("IsInstall", job("a", "b", ""))),
            true,
        ),
        ("on-upgrade", Some(one(config_map("a"))), one(only_on("IsUpgrade", config_map("Bad_Name"))), false),
        ("drawn", Some(one(secret(drawn))), Vec::new(), false),
        ("kept", Some(one(secret(&format!("{kept}{drawn}{{{{ end }}}}")))), Vec::new(), true),
        ("capabilities", None, one(budget.into()), true),
        ("large", None, tables("{{ printf \"%d-%d\" $table $row | sha256sum }}"), false),
        ("repetitive", None, tables("{{ sha256sum \"a\" }}"), true),
        ("test-hook", None, hook("test"), true),
        ("install-hook", Some(one(config_map("a"))), hook("pre-install"), true),
        ("upgrade-hook", Some(one(config_map("a"))), hook("post-upgrade"), false),
        ("crd-first", None, in_crds("a", 5, 5), true),
        ("crd-widened", Some(in_crds("b", 5, 5)), in_crds("b", 9, 9), false),
        ("crd-narrowed", Some(in_crds("c", 5, 5)), in_crds("c", 3, 4), true),
        ("crd-beside", None, in_templates("d"), false),
        ("crd-beside-later", Some(one(config_map("a"))), in_templates("e"), false),
        ("crd-earlier", Some(one(crd("f", 5))), in_templates("f"), true),
    ]
}

#[test]
#[ignore = "needs helm, and starts an API server"]
fn kratchet_foresees_whether_helm_gets_through() {
    let server = Server::start(&Programs::of_release("1.34").unwrap(), &[]).unwrap();
    for (name, last, change, gets_through) in cases() {
        let deploy = |sandbox: &Sandbox| {
            let mut helm = Command::new("helm");
            helm.args(["upgrade", "--install", "--create-namespace", "--namespace", name, "release-name", CHART]);
            helm.env("KUBECONFIG", server.kubeconfig()).current_dir(sandbox.path()).output().unwrap()
        };
        let sandbox = chart(last.as_deref().unwrap_or_default());
        sandbox.write("shop/templates/constant.yaml", config_map("constant"));
        let sandbox = sandbox.on_a_branch();
        if last.is_some() {
            let installed = deploy(&sandbox);
            assert!(installed.status.success(), "{name}: {}", String::from_utf8_lossy(&installed.stderr));
        }
        change.iter().for_each(|(file, text)| sandbox.write(&format!("{CHART}/{file}"), text));

        let base = if last.is_some() { "--base main" } else { "" };
        let ran = sandbox.run(&format!("check --helm {CHART} --namespace {name} --kubernetes-version 1.34.3 {base}"));
        let deployed = deploy(&sandbox);
        assert_eq!(deployed.status.success(), gets_through, "{name}: {}", String::from_utf8_lossy(&deployed.stderr));
        assert_eq!(ran.status, i32::from(!gets_through), "{name}: {}{}", ran.stdout, ran.stderr);
    }
}
