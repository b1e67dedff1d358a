//! Fetches a chart that the tree names.

use std::fs;
use std::path::Path;

use kratchet_syntax::read;
use serde_json::{Value as Json, json};

use crate::child::{Leave, Program};
use crate::files::Storage;
use crate::render::{Rendered, Site, failed, no_scratch, text_of};
use crate::trust::shown;

pub struct RemoteChart<'a> {
    /// `None` if the name is an `oci://` URL.
    pub repository: Option<&'a str>,
    pub name: &'a str,
    pub version: Option<&'a str>,
    pub takes_prereleases: bool,
}

impl<S: Storage> Site<'_, S> {
    /// Unpacks it into a folder of the cell.
    pub(in crate::render) fn pull(&self, helm: &Program, chart: &RemoteChart<'_>, into: &Path) -> Rendered<()> {
        let address = chart.repository.unwrap_or(chart.name);
        let endpoint = self.check_address(address)?;
        let schemes: &[&str] = if chart.repository.is_some() { &["https://", "http://"] } else { &["oci://"] };
        let is_plain_name = chart.repository.is_none() || !chart.name.contains([':', '/']);
        if !schemes.iter().any(|scheme| address.starts_with(scheme)) || !is_plain_name {
            return Err(failed(format!("{} has no chart by such a name", shown(address))));
        }

        let leave = if self.cell.network.names(&endpoint) { Leave::Logins } else { Leave::None };
        let login = chart.repository.filter(|_| leave == Leave::Logins).and_then(|url| self.login_for(helm, url));
        let home = tempfile::tempdir_in(self.cell.path().join("home")).map_err(no_scratch)?;
        let list = home.path().join("repositories.yaml");
        fs::write(&list, json!({"repositories": Vec::from_iter(&login)}).to_string()).map_err(no_scratch)?;
        let helm_with = |words: &[String]| {
            let mut launch = self.cell.launch(helm, leave);
            launch.command.env("HELM_REPOSITORY_CONFIG", &list).env("HELM_REPOSITORY_CACHE", home.path());
            launch.command.env("HELM_CACHE_HOME", home.path()).args(words);
            self.finish("helm", launch, |_| None)
        };

        let mut words = vec!["pull".to_owned(), "--untar".into(), format!("--untardir={}", into.display())];
        words.extend(chart.version.map(|version| format!("--version={version}")));
        words.extend(chart.takes_prereleases.then(|| "--devel".to_owned()));
        // Helm uses a repository's login only if the repository is asked for by its name.
        if let Some(name) = login.as_ref().and_then(|login| login["name"].as_str()) {
            helm_with(&["repo".into(), "update".into()])?;
            words.extend(["--".into(), format!("{name}/{}", chart.name)]);
        } else {
            words.extend(chart.repository.map(|url| format!("--repo={url}")));
            words.extend(["--".into(), chart.name.into()]);
        }
        helm_with(&words).map(drop)
    }

    /// What `helm repo add` has stored for that URL.
    fn login_for(&self, helm: &Program, url: &str) -> Option<Json> {
        let mut launch = self.cell.launch(helm, Leave::Logins);
        launch.command.args(["env", "HELM_REPOSITORY_CONFIG"]);
        let list = fs::read_to_string(text_of(launch.run().ok()?.output).trim_end()).ok()?;
        let list = read::parse(&list).ok()?;
        let mut entries = list.get("repositories").items().iter();
        Some(entries.find(|it| it.get("url").str().trim_end_matches('/') == url.trim_end_matches('/'))?.to_json())
    }
}
