//! How the server's admission is set up, and who sends the requests.

use std::path::Path;

use anyhow::{Context, anyhow};
use kratchet_engine::{Admission, User};
use kratchet_syntax::Value;
use kratchet_syntax::read::{self, Document};

use crate::Workspace;

/// What the caller says of admission. Where the settings say something too, this wins.
#[derive(Clone, Default)]
pub struct AdmissionOptions {
    pub enabled_plugins: Vec<String>,
    pub disabled_plugins: Vec<String>,
    pub user: Option<String>,
    pub groups: Vec<String>,
    pub returns_objects: bool,
}

impl Workspace<'_> {
    pub(crate) fn admission(&self, options: &AdmissionOptions) -> anyhow::Result<Admission> {
        let settings = &self.settings;
        let is_given =
            |name: &&String| options.enabled_plugins.contains(name) || options.disabled_plugins.contains(name);
        let mut admission = Admission::default();
        for name in settings.enable_admission_plugins.iter().filter(|it| !is_given(it)).chain(&options.enabled_plugins)
        {
            admission = admission.enable(name.trim()).context("enable-admission-plugins")?;
        }
        for name in
            settings.disable_admission_plugins.iter().filter(|it| !is_given(it)).chain(&options.disabled_plugins)
        {
            admission = admission.disable(name.trim()).context("disable-admission-plugins")?;
        }
        if let Some(file) = &settings.admission_configuration {
            admission = self.configure(admission, file, true)?;
        }
        let given = options.user.as_ref().map(|name| (name, &options.groups));
        if let Some((name, groups)) = given.or(settings.user.as_ref().map(|name| (name, &settings.groups))) {
            admission = admission.with_user(User::new(name, groups.iter().cloned()));
        }
        Ok(if options.returns_objects { admission.returning_objects() } else { admission })
    }

    /// As on the server, Pod Security's part may lie in a file of its own.
    fn configure(&self, admission: Admission, file: &Path, may_refer: bool) -> anyhow::Result<Admission> {
        let text = self.tree.read(file).with_context(|| format!("cannot read {}", file.display()))?;
        let placed = |document: &Document<'_>, position, message: String| {
            anyhow!("{}:{}: {message}", file.display(), document.locate(position).0)
        };
        for document in read::documents(&text) {
            let value = document.parse().map_err(|it| placed(&document, it.position, it.message))?.value;
            match own_file(&value).filter(|_| may_refer).map(|path| file.with_file_name(path)) {
                Some(own) if self.tree.is_file(&own) => return self.configure(admission, &own, false),
                _ if value.is_null() => {}
                _ => return admission.configure(&value).map_err(|it| placed(&document, it.position, it.message)),
            }
        }
        Err(anyhow!("{} holds no AdmissionConfiguration", file.display()))
    }
}

fn own_file(configuration: &Value) -> Option<&str> {
    let plugin = configuration.get("plugins").items().iter().find(|it| it.get("name").str() == "PodSecurity")?;
    plugin.get("path").as_str().filter(|_| plugin.get("configuration").is_null())
}
