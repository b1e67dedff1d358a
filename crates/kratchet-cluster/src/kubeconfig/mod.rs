//! Finds the cluster and the user as kubectl does. No error shows a credential.

mod entries;
mod fields;

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context as _, anyhow, bail, ensure};
use entries::Kubeconfig;
pub use entries::{Cluster, Pem, Plugin, User};
use kratchet_syntax::{Position, read};

use crate::Access;

const SERVICE_ACCOUNT: &str = "/var/run/secrets/kubernetes.io/serviceaccount";

/// What the chosen context names.
pub struct Selection {
    pub cluster: Cluster,
    pub user: User,
    pub namespace: Option<String>,
}

pub fn load(access: &Access) -> anyhow::Result<Selection> {
    let candidates = access.kubeconfig.clone().map_or_else(default_files, |file| vec![file]);
    // Only a file that the flag names has to exist.
    let files: Vec<_> = candidates.iter().filter(|file| access.kubeconfig.is_some() || file.exists()).collect();
    let names = candidates.iter().map(|file| file.display().to_string()).collect::<Vec<_>>().join(", ");
    if files.is_empty() {
        let is_in_pod = access.context.is_none() && env::var_os("KUBERNETES_SERVICE_HOST").is_some();
        ensure!(is_in_pod, "there is no kubeconfig at {names}; name one with --kubeconfig or KUBECONFIG");
        return in_pod().context("there is no kubeconfig, and the pod's service account cannot be used");
    }
    let mut merged = Kubeconfig::default();
    for file in files {
        add_file(&mut merged, file)?;
    }
    select(merged, access.context.as_deref()).map_err(|error| anyhow!("kubeconfig {names}: {error}"))
}

fn default_files() -> Vec<PathBuf> {
    match env::var_os("KUBECONFIG").filter(|list| !list.is_empty()) {
        Some(list) => env::split_paths(&list).filter(|file| !file.as_os_str().is_empty()).collect(),
        None => env::home_dir().map(|home| home.join(".kube").join("config")).into_iter().collect(),
    }
}

fn add_file(merged: &mut Kubeconfig, file: &Path) -> anyhow::Result<()> {
    let name = file.display();
    let bytes = fs::read(file).map_err(|cause| anyhow!("cannot read the kubeconfig {name}: {cause}"))?;
    let (text, file) = (decode(&bytes), std::path::absolute(file)?);
    for document in read::documents(&text) {
        // The parser's own message may quote a token.
        let invalid = |place: Position| anyhow!("{name}:{} is not valid as a kubeconfig", document.locate(place).0);
        let content = document.parse().map_err(|error| invalid(error.position))?.value;
        merged.add(&content, file.parent().unwrap_or(&file)).map_err(invalid)?;
    }
    Ok(())
}

/// A redirection in Windows PowerShell writes UTF-16.
fn decode(bytes: &[u8]) -> String {
    match bytes {
        [0xFF, 0xFE, rest @ ..] => {
            String::from_utf16_lossy(&rest.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect::<Vec<_>>())
        }
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => String::from_utf8_lossy(rest).into_owned(),
    }
}

fn select(mut merged: Kubeconfig, context: Option<&str>) -> anyhow::Result<Selection> {
    let known = merged.contexts.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
    let known = if known.is_empty() { "none".into() } else { known };
    let Some(name) = context.or(merged.current_context.as_deref()) else {
        bail!("there is no current context; choose one with --context (it has {known})");
    };
    let Some(context) = merged.contexts.remove(name) else { bail!("there is no context {name:?} (it has {known})") };
    let Some(cluster) = merged.clusters.remove(&context.cluster) else {
        bail!("there is no cluster {:?}, which the context {name:?} names", context.cluster);
    };
    let user = merged.users.remove(&context.user).unwrap_or_default();
    Ok(Selection { cluster, user, namespace: context.namespace })
}

fn in_pod() -> anyhow::Result<Selection> {
    let variable = |name| env::var(name).with_context(|| format!("{name} is not set"));
    let (host, port) = (variable("KUBERNETES_SERVICE_HOST")?, variable("KUBERNETES_SERVICE_PORT")?);
    let server = if host.contains(':') { format!("https://[{host}]:{port}") } else { format!("https://{host}:{port}") };
    let account = Path::new(SERVICE_ACCOUNT);
    let namespace = fs::read_to_string(account.join("namespace")).with_context(|| format!("in {SERVICE_ACCOUNT}"))?;
    Ok(Selection {
        cluster: Cluster { server, authority: Some(Pem::File(account.join("ca.crt"))), ..Cluster::default() },
        user: User { token_file: Some(account.join("token")), ..User::default() },
        namespace: Some(namespace.trim().into()),
    })
}
