//! Finds the cluster and the credentials as kubectl does. No error shows a credential.

use std::env;
use std::io::{IsTerminal, stderr, stdin};
use std::net::IpAddr;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail, ensure};
use kube::client::{AuthError, ConfigExt};
use kube::config::{ExecInteractiveMode, Kubeconfig, KubeconfigError};
use kube::{Client, Config};
use tower::Layer;

use crate::Access;

pub fn load(access: &Access) -> anyhow::Result<Config> {
    let candidates = access.kubeconfig.clone().map_or_else(default_files, |file| vec![file]);
    // Only a file that the flag names has to exist.
    let files: Vec<_> = candidates.iter().filter(|file| access.kubeconfig.is_some() || file.exists()).collect();
    let names = candidates.iter().map(|file| file.display().to_string()).collect::<Vec<_>>().join(", ");
    if files.is_empty() {
        let is_in_pod = access.context.is_none() && env::var_os("KUBERNETES_SERVICE_HOST").is_some();
        ensure!(is_in_pod, "there is no kubeconfig at {names}; name one with --kubeconfig or KUBECONFIG");
        return Config::incluster().context("there is no kubeconfig, and the pod's service account cannot be used");
    }
    let mut merged = Kubeconfig::default();
    for file in files {
        merged = merged.merge(read(file)?).with_context(|| format!("kubeconfig {}", file.display()))?;
    }
    select(merged, access.context.as_deref()).map_err(|error| anyhow!("kubeconfig {names}: {error}"))
}

fn default_files() -> Vec<PathBuf> {
    match env::var_os("KUBECONFIG").filter(|list| !list.is_empty()) {
        Some(list) => env::split_paths(&list).filter(|file| !file.as_os_str().is_empty()).collect(),
        None => env::home_dir().map(|home| home.join(".kube").join("config")).into_iter().collect(),
    }
}

fn read(file: &Path) -> anyhow::Result<Kubeconfig> {
    let name = file.display();
    let mut config = Kubeconfig::read_from(std::path::absolute(file)?).map_err(|error| match error {
        KubeconfigError::ReadConfig(cause, _) => anyhow!("cannot read the kubeconfig {name}: {cause}"),
        // The parser's own message quotes the lines around the fault, which may hold a token.
        KubeconfigError::Parse(fault) => {
            let line = fault.location().map(|place| format!(":{}", place.line())).unwrap_or_default();
            anyhow!("{name}{line} is not valid as a kubeconfig")
        }
        other => anyhow!("kubeconfig {name}: {other}"),
    })?;
    // kubectl writes an empty one, which leaves the choice to the next file.
    config.current_context.take_if(|context| context.is_empty());
    Ok(config)
}

fn select(mut merged: Kubeconfig, context: Option<&str>) -> anyhow::Result<Config> {
    let known = merged.contexts.iter().map(|it| it.name.as_str()).collect::<Vec<_>>().join(", ");
    let known = if known.is_empty() { "none".into() } else { known };
    let Some(name) = context.map(str::to_owned).or(merged.current_context.take()) else {
        bail!("there is no current context; choose one with --context (it has {known})");
    };
    let Some(context) = merged.contexts.iter().find(|it| it.name == name).and_then(|it| it.context.as_ref()) else {
        bail!("there is no context {name:?} (it has {known})");
    };
    let cluster = merged.clusters.iter().find(|it| it.name == context.cluster).and_then(|it| it.cluster.as_ref());
    let names_proxy = cluster.is_some_and(|it| it.proxy_url.as_ref().is_some_and(|url| !url.is_empty()));
    let mut config = Config::try_from(Kubeconfig { current_context: Some(name), ..merged })?;
    if config.cluster_url.scheme().is_none() {
        bail!("the server {} must start with https:// or http://", config.cluster_url);
    }
    let is_local = config.cluster_url.host().is_some_and(is_loopback);
    // As in Go, the environment's proxy is not for this machine.
    if is_local && !names_proxy {
        config.proxy_url = None;
    }
    // Credentials do not cross a network in the clear.
    if config.cluster_url.scheme_str() != Some("https") && (!is_local || names_proxy) {
        config.auth_info = Default::default();
    }
    if config.default_namespace.is_empty() {
        config.default_namespace = "default".into();
    }
    Ok(config)
}

fn is_loopback(host: &str) -> bool {
    host == "localhost" || host.trim_matches(['[', ']']).parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

/// Must be called inside a runtime.
pub fn client(mut config: Config) -> anyhow::Result<Client> {
    let plugin = config.auth_info.exec.as_ref().and_then(|exec| exec.command.clone()).unwrap_or_default();
    let fault = |error| match error {
        kube::Error::Auth(AuthError::AuthExecStart(cause)) => {
            anyhow!("cannot start the credential plugin {plugin}: {cause}")
        }
        other if describe(&other).contains("UnsupportedCertVersion") => anyhow!(
            "the kubeconfig's client certificate is of X.509 version 1, which kratchet cannot use; \
             take a token or a newer certificate, or go through `kubectl proxy`"
        ),
        other => anyhow!("cannot use the kubeconfig: {}", describe(&other)),
    };
    // With nobody to answer a prompt, the plugin must not wait for one or take the manifests on standard input.
    if let Some(exec) = config.auth_info.exec.as_mut().filter(|_| !stdin().is_terminal() && !stderr().is_terminal()) {
        exec.interactive_mode = Some(ExecInteractiveMode::Never);
    }
    config.default_retry = false;
    let Some(credentials) = config.auth_layer().map_err(fault)? else { return Client::try_from(config).map_err(fault) };
    // Left to itself kube runs a credential plugin three times, twice to look for a certificate.
    let user = &mut config.auth_info;
    (user.exec, user.auth_provider, user.token, user.token_file, user.password) = Default::default();
    let anonymous = Client::try_from(config).map_err(fault)?;
    let send = tower::service_fn(move |request| {
        let anonymous = anonymous.clone();
        async move { anonymous.send(request).await.map_err(tower::BoxError::from) }
    });
    Ok(Client::new(credentials.layer(send), ""))
}

/// The innermost cause, which is the one that says what happened.
pub fn describe(error: &(dyn std::error::Error + 'static)) -> String {
    match (error.downcast_ref::<AuthError>(), error.source()) {
        (Some(AuthError::AuthExecRun { cmd, out }), _) => {
            let said = String::from_utf8_lossy(&out.stderr);
            format!("the credential plugin {cmd} ended with {}. {}", out.status, said.trim()).trim_end().into()
        }
        (Some(AuthError::AuthExecParse(_)), _) => "the credential plugin printed no ExecCredential".into(),
        (Some(other), _) => other.to_string(),
        (None, Some(cause)) if !error.is::<KubeconfigError>() => describe(cause),
        (None, _) => error.to_string(),
    }
}
