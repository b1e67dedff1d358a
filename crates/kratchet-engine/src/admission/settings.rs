//! How a server's admission is set up, and who sends the requests.

use kratchet_syntax::Value;

use super::Step;
use super::plugins::{self, ON_BY_DEFAULT, PluginError};
use super::pod_security::Configuration;
use crate::ContextError;

/// The default is a server with default flags, and an unknown user.
#[derive(Clone, Debug, Default)]
pub struct Admission {
    pub(super) enabled: Vec<&'static str>,
    disabled: Vec<&'static str>,
    pub(super) pod_security: Configuration,
    pub(super) user: Option<User>,
    pub(super) returns_objects: bool,
}

/// The sender of a request.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct User {
    pub name: String,
    pub groups: Vec<String>,
}

impl User {
    /// As with `kubectl --as NAME --as-group GROUP`, to which the server adds the groups that go without saying.
    pub fn new(name: &str, groups: impl IntoIterator<Item = String>) -> Self {
        let mut groups: Vec<String> = groups.into_iter().collect();
        let account = name.strip_prefix("system:serviceaccount:").and_then(|rest| rest.split_once(':'));
        if let Some((namespace, _)) = account.filter(|_| groups.is_empty()) {
            groups = vec!["system:serviceaccounts".into(), format!("system:serviceaccounts:{namespace}")];
        }
        let implied = if name == "system:anonymous" { "system:unauthenticated" } else { "system:authenticated" };
        if !groups.iter().any(|group| group == implied || group == "system:unauthenticated") {
            groups.push(implied.into());
        }
        Self { name: name.into(), groups }
    }
}

impl Admission {
    /// As one name in `--enable-admission-plugins`.
    pub fn enable(mut self, plugin: &str) -> Result<Self, PluginError> {
        self.enabled.push(unless_in(&self.disabled, plugin)?);
        Ok(self)
    }

    /// As one name in `--disable-admission-plugins`.
    pub fn disable(mut self, plugin: &str) -> Result<Self, PluginError> {
        self.disabled.push(unless_in(&self.enabled, plugin)?);
        Ok(self)
    }

    /// Takes Pod Security's defaults and exemptions from an AdmissionConfiguration, or from the
    /// PodSecurityConfiguration that one names by its `path`.
    pub fn configure(self, configuration: &Value) -> Result<Self, ContextError> {
        Ok(Self { pod_security: Configuration::read(configuration)?, ..self })
    }

    pub fn with_user(self, user: User) -> Self {
        Self { user: Some(user), ..self }
    }

    /// Asks for `Outcome::admitted`.
    pub fn returning_objects(self) -> Self {
        Self { returns_objects: true, ..self }
    }

    /// Every step is on by default.
    #[inline]
    pub(super) fn runs(&self, step: &Step) -> bool {
        debug_assert!(ON_BY_DEFAULT.contains(&step.plugin));
        !self.disabled.contains(&step.plugin)
    }

    pub(crate) fn is_on(&self, plugin: &str) -> bool {
        !self.disabled.contains(&plugin) && (ON_BY_DEFAULT.contains(&plugin) || self.enabled.contains(&plugin))
    }
}

fn unless_in(opposite: &[&str], name: &str) -> Result<&'static str, PluginError> {
    let plugin = plugins::named(name)?;
    if opposite.contains(&plugin) { Err(PluginError::Both(plugin)) } else { Ok(plugin) }
}
