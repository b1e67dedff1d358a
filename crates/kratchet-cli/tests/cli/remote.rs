//! A bot raises the version of a chart that Flux or Argo CD fetches.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::Command;

use crate::sandbox::{Sandbox, deployment};

const FLUX: &str = "apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata: {name: charts, namespace: shop}
spec: {url: 'SERVER'}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: shop, namespace: shop}
spec:
  chart:
    spec:
      chart: shop
      sourceRef: {kind: HelmRepository, name: charts}
      version: 1.0.0
";

const ARGO: &str = "apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: shop, namespace: argocd}
spec:
  destination: {server: 'https://kubernetes.default.svc', namespace: shop}
  source:
    repoURL: SERVER
    chart: shop
    targetRevision: 1.0.0
";

/// The URL of a repository with two versions of a chart, which differ in a selector.
fn serve_charts() -> String {
    let site = Sandbox::with(&[("shop/values.yaml", "{}")]);
    let helm = |words: &str| {
        assert!(Command::new("helm").args(words.split(' ')).current_dir(site.path()).status().unwrap().success());
    };
    for (version, label) in [("1.0.0", "a"), ("2.0.0", "b")] {
        site.write("shop/Chart.yaml", format!("apiVersion: v2\nname: shop\nversion: {version}\n"));
        site.write("shop/templates/web.yaml", deployment("web", label));
        helm("package shop");
    }
    helm("repo index .");
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let body = std::fs::read(site.path().join(&head[0].split(' ').nth(1).unwrap()[1..])).unwrap();
            write!(stream, "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: {}\r\n\r\n", body.len()).unwrap();
            stream.write_all(&body).unwrap();
        }
    });
    url
}

#[test]
#[ignore = "needs helm and kustomize"]
fn a_raised_version_is_judged_as_an_upgrade_and_told_at_its_line() {
    let url = serve_charts();
    for declaration in [FLUX, ARGO].map(|it| it.replace("SERVER", &url)) {
        let sandbox = Sandbox::with(&[("shop.yaml", &declaration)]).on_a_branch();
        sandbox.write("shop.yaml", declaration.replace("1.0.0", "2.0.0"));
        for flags in [" --allow-remote", ""] {
            let ran = sandbox.run(&format!("check . --base main --ignore-unknown{flags}"));
            assert_eq!(ran.status, 1, "{}{}", ran.stdout, ran.stderr);
            let line = format!("from shop.yaml:{}", declaration.lines().count());
            for part in ["denied[workload-selector-immutable]", "--> shop@2.0.0/templates/web.yaml", &line] {
                assert!(ran.stdout.contains(part), "{part} is not in {}", ran.stdout);
            }
        }
    }
}
