//! The clusters, users and contexts of kubeconfigs. None can be printed, since they hold credentials.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Context as _;
use kratchet_syntax::Value;
use serde_json::Value as Json;

use super::fields::{Fields, Typed};
use crate::discovery::escaped;

#[derive(Default)]
pub struct Kubeconfig {
    pub current_context: Option<String>,
    pub contexts: BTreeMap<String, Context>,
    pub clusters: BTreeMap<String, Cluster>,
    pub users: BTreeMap<String, User>,
}

pub struct Context {
    pub cluster: String,
    pub user: String,
    pub namespace: Option<String>,
}

#[derive(Default)]
pub struct Cluster {
    pub server: String,
    /// The name that the server's certificate has, where it is not that of the host.
    pub tls_server_name: Option<String>,
    pub skips_tls_verify: bool,
    pub authority: Option<Pem>,
    pub proxy_url: Option<String>,
    pub disables_compression: bool,
    /// What a credential plugin is told about this cluster.
    pub plugin_config: Json,
}

#[derive(Default)]
pub struct User {
    pub certificate: Option<Pem>,
    pub key: Option<Pem>,
    pub token: Option<String>,
    pub token_file: Option<PathBuf>,
    pub username: Option<String>,
    pub password: String,
    pub provider: Option<Provider>,
    pub plugin: Option<Plugin>,
    /// As headers.
    pub impersonation: Vec<(String, String)>,
}

/// `auth-provider`.
pub struct Provider {
    pub name: String,
    pub id_token: Option<String>,
}

/// `exec`.
pub struct Plugin {
    pub api_version: String,
    pub command: PathBuf,
    pub arguments: Vec<String>,
    pub environment: Vec<(String, String)>,
    pub install_hint: String,
    pub wants_cluster: bool,
    pub may_prompt: bool,
}

pub enum Pem {
    Inline(Vec<u8>),
    File(PathBuf),
}

impl Kubeconfig {
    /// The first file to name something decides it.
    pub fn add(&mut self, content: &Value, folder: &Path) -> Typed<()> {
        let file = Fields::of(content, folder)?;
        self.current_context = self.current_context.take().or(file.optional("current-context")?);
        add_named(&mut self.contexts, file, "context", Context::read)?;
        add_named(&mut self.clusters, file, "cluster", Cluster::read)?;
        add_named(&mut self.users, file, "user", User::read)
    }
}

fn add_named<T>(known: &mut BTreeMap<String, T>, file: Fields, noun: &str, read: fn(Fields) -> Typed<T>) -> Typed<()> {
    for entry in file.objects(&format!("{noun}s"))? {
        known.entry(entry.text("name")?).or_insert(read(entry.object(noun)?)?);
    }
    Ok(())
}

impl Context {
    fn read(it: Fields) -> Typed<Self> {
        Ok(Self { cluster: it.text("cluster")?, user: it.text("user")?, namespace: it.optional("namespace")? })
    }
}

impl Cluster {
    fn read(it: Fields) -> Typed<Self> {
        let mut extensions = it.value.get("extensions").items().iter();
        let for_plugin = extensions.find(|it| it.get("name").str() == "client.authentication.k8s.io/exec");
        Ok(Self {
            server: it.text("server")?,
            tls_server_name: it.optional("tls-server-name")?,
            skips_tls_verify: it.flag("insecure-skip-tls-verify")?,
            authority: it.pem("certificate-authority")?,
            proxy_url: it.optional("proxy-url")?,
            disables_compression: it.flag("disable-compression")?,
            plugin_config: for_plugin.map(|it| it.get("extension").to_json()).unwrap_or_default(),
        })
    }
}

impl User {
    fn read(it: Fields) -> Typed<Self> {
        let (provider, plugin) = (it.object("auth-provider")?, it.object("exec")?);
        let id_token = provider.object("config")?.optional("id-token")?;
        Ok(Self {
            certificate: it.pem("client-certificate")?,
            key: it.pem("client-key")?,
            token: it.optional("token")?,
            token_file: it.path("tokenFile")?,
            username: it.optional("username")?,
            password: it.text("password")?,
            provider: provider.optional("name")?.map(|name| Provider { name, id_token }),
            plugin: (!plugin.value.is_null()).then(|| Plugin::read(plugin)).transpose()?,
            impersonation: impersonation(it)?,
        })
    }
}

fn impersonation(user: Fields) -> Typed<Vec<(String, String)>> {
    let mut headers = Vec::new();
    let mut add = |name: &str, value| headers.push((format!("impersonate-{name}"), value));
    user.optional("as")?.into_iter().for_each(|name| add("user", name));
    user.optional("as-uid")?.into_iter().for_each(|uid| add("uid", uid));
    user.texts("as-groups")?.into_iter().for_each(|group| add("group", group));
    let extra = user.object("as-user-extra")?;
    for (key, _) in extra.value.entries() {
        extra.texts(key)?.into_iter().for_each(|value| add(&format!("extra-{}", escaped(key)), value));
    }
    Ok(headers)
}

impl Plugin {
    fn read(it: Fields) -> Typed<Self> {
        let command = it.text("command")?;
        let variable = |it: Fields| Ok((it.text("name")?, it.text("value")?));
        Ok(Self {
            api_version: it.text("apiVersion")?,
            // A bare name is looked up in `PATH`.
            command: if command.contains(std::path::is_separator) { it.folder.join(command) } else { command.into() },
            arguments: it.texts("args")?,
            environment: it.objects("env")?.into_iter().map(variable).collect::<Typed<_>>()?,
            install_hint: it.text("installHint")?,
            wants_cluster: it.flag("provideClusterInfo")?,
            may_prompt: it.text("interactiveMode")? != "Never",
        })
    }
}

impl Pem {
    pub fn read(&self) -> anyhow::Result<Vec<u8>> {
        match self {
            Self::Inline(bytes) => Ok(bytes.clone()),
            Self::File(path) => std::fs::read(path).with_context(|| format!("cannot read {}", path.display())),
        }
    }
}
