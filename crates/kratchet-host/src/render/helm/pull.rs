//! Has Helm fetch a chart from a chart repository or from an OCI registry.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use kratchet_syntax::read;
use kratchet_workspace::outside::{RemoteChart, RenderError};
use serde_json::{Value as Json, json};

use crate::State;
use crate::cache::{Key, digest_of};
use crate::child::{Launch, Leave, Program};
use crate::files::Storage;
use crate::interrupt::Scratch;
use crate::render::fetch::{Request, archive, is_exact};
use crate::render::{Rendered, Site, complaint, failed, no_scratch, text_of};

/// Helm uses a repository's index and login only if the repository is asked for by a name.
const ALIAS: &str = "source";
const LIST: &str = "repositories.yaml";

struct Wanted<'a> {
    repository: &'a str,
    name: &'a str,
    version: Option<&'a str>,
    /// In a registry that of the manifest, and elsewhere that of the archive. It lacks its `sha256:`.
    digest: Option<&'a str>,
}

impl<'a> Wanted<'a> {
    fn of(chart: &'a RemoteChart) -> Rendered<Self> {
        let version = chart.version.as_deref().unwrap_or_default();
        // Bots pin a tag as `1.2.3@sha256:…`.
        let (version, pin) = version.split_once('@').map_or((version, None), |(version, pin)| (version, Some(pin)));
        let is_hash = |it: &&str| it.len() == 64 && it.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
        let hash_of = |digest: &'a str| {
            let hash = Some(digest.strip_prefix("sha256:").unwrap_or(digest)).filter(is_hash);
            hash.ok_or_else(|| failed("its digest is not `sha256:` with 64 hexadecimal digits"))
        };
        Ok(Self {
            repository: chart.repository.trim_end_matches('/'),
            name: &chart.name,
            version: Some(version).filter(|version| !version.is_empty()),
            digest: chart.digest.as_deref().or(pin).map(hash_of).transpose()?,
        })
    }

    fn is_in_registry(&self) -> bool {
        self.repository.starts_with("oci://")
    }

    fn has_sound_address(&self) -> bool {
        let is_on_the_web = ["https://", "http://"].iter().any(|scheme| self.repository.starts_with(scheme));
        self.is_in_registry() || is_on_the_web && !self.name.contains([':', '/'])
    }
}

impl<S: Storage> State<S> {
    pub(in crate::render) fn packed_chart(&self, chart: &RemoteChart, helm: &str, label: &str) -> Rendered<PathBuf> {
        let chart = Wanted::of(chart)?;
        let Wanted { repository, name, version, digest } = chart;
        let request = Request {
            question: Key::of(&["chart", repository, name, version.unwrap_or_default(), digest.unwrap_or_default()]),
            is_fixed: digest.is_some() || version.is_some_and(is_exact),
            program: helm,
            label: label.to_owned(),
        };
        self.source(
            &request,
            |site| site.check_address(repository).map(drop),
            |site, folder| {
                let helm = site.program(helm).ok_or(RenderError::NoProgram("helm"))?;
                archive::unpack(&site.pull(&helm, &chart)?, folder).map_err(failed)
            },
        )
    }
}

impl<S: Storage> Site<'_, S> {
    /// Gives its archive.
    fn pull(&self, helm: &Program, chart: &Wanted<'_>) -> Rendered<PathBuf> {
        let endpoint = self.check_address(chart.repository)?;
        if !chart.has_sound_address() {
            return Err(failed("that is no address of a chart"));
        }
        let leave = if self.cell.network.names(&endpoint) { Leave::Logins } else { Leave::None };
        let into = self.cell.path().join("pulled");
        fs::create_dir(&into).map_err(no_scratch)?;
        let pull = |settings: &Path, flag: Option<&str>, version: Option<&str>, name: &str| {
            let mut launch = self.helm_with(helm, leave, settings);
            launch.command.args(["pull", "--destination"]).arg(&into).args(flag);
            launch.command.args(version.map(|version| format!("--version={version}"))).args(["--", name]);
            self.finish("helm", launch, cause_in)
        };

        if chart.is_in_registry() {
            // As in Flux, a digest overrules the tag. A tag has `_` for the `+` of a version.
            let pin = chart.digest.map(|hash| format!("@sha256:{hash}")).unwrap_or_default();
            let version = chart.version.filter(|_| pin.is_empty()).map(|version| version.replace('_', "+"));
            let name = format!("{}/{}{pin}", chart.repository, chart.name);
            let pull = |flag| pull(&self.cell.path().join("home"), flag, version.as_deref(), &name);
            // As for Docker and Helm 3, a registry on this machine needs no TLS.
            let lacks_tls = |error: &RenderError| error.to_string().contains("HTTP response to HTTPS client");
            match pull(None) {
                Err(error) if endpoint.is_loopback() && lacks_tls(&error) => pull(Some("--plain-http"))?,
                pulled => pulled?,
            };
        } else {
            let indexes = &self.state.machine.fetches.indexes;
            let index = indexes
                .get(format!("{} {}", helm.name, chart.repository), || self.index(helm, leave, chart.repository))?;
            pull(index.path(), None, chart.version, &format!("{ALIAS}/{}", chart.name))?;
        }

        let mut files = into.read_dir().map_err(no_scratch)?.flatten();
        let archive = files.next().ok_or_else(|| failed("helm brought no archive"))?.path();
        match (chart.digest.filter(|_| !chart.is_in_registry()), digest_of(&archive).map_err(no_scratch)?) {
            (Some(pinned), found) if pinned != found => Err(failed(format!("its digest is sha256:{found} instead"))),
            _ => Ok(archive),
        }
    }

    fn index(&self, helm: &Program, leave: Leave, url: &str) -> Rendered<Arc<Scratch>> {
        let login = if leave == Leave::Logins { self.login_for(helm, url) } else { None };
        let mut entry = login.unwrap_or_else(|| json!({"url": url}));
        entry["name"] = ALIAS.into();
        let home = self.cell.path().join("home");
        fs::write(home.join(LIST), json!({"repositories": [entry]}).to_string()).map_err(no_scratch)?;
        let mut launch = self.helm_with(helm, leave, &home);
        launch.command.args(["repo", "update"]);
        let ran = launch.run().map_err(|error| failed(format!("helm failed: {error}")))?;

        // Helm tells the cause on standard output, and older ones then end as if all were well.
        let index = format!("{ALIAS}-index.yaml");
        if !ran.status.success() || !home.join(&index).exists() {
            let told = text_of(ran.output);
            let refusal = self.cell.refused_host().map(|host| RenderError::NeedsRemote(host.to_string()));
            return Err(refusal.or_else(|| cause_in(&told)).unwrap_or_else(|| {
                let cause = complaint::retell(&told, self).map(|it| format!(": {it}")).unwrap_or_default();
                failed(format!("its index cannot be had{cause}"))
            }));
        }
        let shared = Scratch::new().map_err(no_scratch)?;
        for name in [LIST, &index] {
            fs::rename(home.join(name), shared.path().join(name)).map_err(no_scratch)?;
        }
        Ok(Arc::new(shared))
    }

    /// `settings` holds the list of repositories and their indexes, in place of the user's.
    fn helm_with(&self, helm: &Program, leave: Leave, settings: &Path) -> Launch {
        let mut launch = self.cell.launch(helm, leave);
        launch.let_read(&[settings.to_owned()]);
        launch.command.env("HELM_REPOSITORY_CONFIG", settings.join(LIST)).env("HELM_REPOSITORY_CACHE", settings);
        launch.command.env("HELM_CACHE_HOME", self.cell.path().join("home")).env_remove("HELM_CONTENT_CACHE");
        launch
    }

    /// What `helm repo add` has stored for that URL.
    fn login_for(&self, helm: &Program, url: &str) -> Option<Json> {
        let mut launch = self.cell.launch(helm, Leave::Logins);
        launch.command.args(["env", "HELM_REPOSITORY_CONFIG"]);
        let list = fs::read_to_string(text_of(launch.run().ok()?.output).trim_end()).ok()?;
        let list = read::parse(&list).ok()?;
        let mut entries = list.get("repositories").items().iter();
        Some(entries.find(|it| it.get("url").str().trim_end_matches('/') == url)?.to_json())
    }
}

/// For the complaints that would not be plain when retold.
fn cause_in(complaint: &str) -> Option<RenderError> {
    let has = |phrases: &[&str]| phrases.iter().any(|phrase| complaint.contains(phrase));
    if has(&[": not found\n", "name unknown", "not locate a version", &format!("not found in {ALIAS} index")]) {
        Some(failed("it is not there"))
    } else if has(&["improper constraint"]) {
        Some(failed("Helm takes only a version, a range of them or a digest"))
    } else if has(&["basic credential not found", "status code 401", "401 Unauthorized"]) {
        Some(failed("it needs a login, which Helm is given only for a host that --allow-remote names"))
    } else {
        has(&["EOF\n"]).then(|| failed("the server broke off"))
    }
}
