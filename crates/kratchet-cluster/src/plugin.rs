//! Runs an `exec` credential plugin. What it prints on standard output is never shown.

use std::io::{IsTerminal, stderr, stdin};
use std::process::{Command, Stdio};

use anyhow::{Context, anyhow, ensure};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde_json::{Value as Json, json};

use crate::credentials::{Credentials, bearer};
use crate::kubeconfig::{Cluster, Pem, Plugin};
use crate::tls;

impl Plugin {
    pub fn run(&self, cluster: &Cluster) -> anyhow::Result<Credentials> {
        let name = self.command.display();
        // With nobody to answer a prompt, the plugin must not wait for one or take the manifests on standard input.
        let is_interactive = self.may_prompt && stdin().is_terminal();
        let is_watched = is_interactive || stderr().is_terminal();
        let output = Command::new(&self.command)
            .args(&self.arguments)
            .envs(self.environment.iter().cloned())
            .env("KUBERNETES_EXEC_INFO", self.request(cluster, is_interactive)?.to_string())
            .stdin(if is_interactive { Stdio::inherit() } else { Stdio::null() })
            .stderr(if is_watched { Stdio::inherit() } else { Stdio::piped() })
            .output()
            .map_err(|cause| {
                anyhow!("cannot start the credential plugin {name}: {cause}{}", aside(&self.install_hint))
            })?;
        let said = aside(&String::from_utf8_lossy(&output.stderr));
        ensure!(output.status.success(), "the credential plugin {name} ended with {}{said}", output.status);
        credentials(&output.stdout).with_context(|| format!("the credential plugin {name}"))
    }

    fn request(&self, cluster: &Cluster, is_interactive: bool) -> anyhow::Result<Json> {
        let mut spec = json!({"interactive": is_interactive});
        if self.wants_cluster {
            let authority = cluster.authority.as_ref().map(Pem::read).transpose()?;
            spec["cluster"] = json!({
                "server": cluster.server,
                "tls-server-name": cluster.tls_server_name,
                "insecure-skip-tls-verify": cluster.skips_tls_verify,
                "certificate-authority-data": authority.map(|pem| BASE64_STANDARD.encode(pem)),
                "proxy-url": cluster.proxy_url,
                "disable-compression": cluster.disables_compression,
                "config": cluster.plugin_config,
            });
        }
        Ok(json!({"apiVersion": self.api_version, "kind": "ExecCredential", "spec": spec}))
    }
}

fn credentials(output: &[u8]) -> anyhow::Result<Credentials> {
    // The decoder of kubectl takes YAML too.
    let printed = kratchet_syntax::read::parse(&String::from_utf8_lossy(output)).ok();
    let status = printed.as_ref().context("it printed no ExecCredential")?.get("status");
    let text = |name| status.get(name).as_str().filter(|text| !text.is_empty());
    let pair = text("clientCertificateData").zip(text("clientKeyData"));
    ensure!(pair.is_some() || text("token").is_some(), "it printed no ExecCredential with a token or a certificate");
    let expiry =
        text("expirationTimestamp").map(|time| time.parse().ok().context("its expirationTimestamp is no time"));
    Ok(Credentials {
        authorization: text("token").map(bearer).transpose()?,
        identity: pair.map(|(chain, key)| tls::identity(chain.as_bytes(), key.as_bytes())).transpose()?,
        expiry: expiry.transpose()?,
    })
}

fn aside(words: &str) -> String {
    if words.trim().is_empty() { String::new() } else { format!(". {}", words.trim()) }
}
