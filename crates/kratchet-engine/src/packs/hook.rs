//! What a pack does for one kind: the counterpart of an operator's webhooks.

use std::sync::Arc;

use kratchet_catalog::split_api_version;
use kratchet_core::Cursor;
use kratchet_syntax::Value;

use super::file::WrittenKind;

type Rules = Arc<dyn Fn(Cursor<'_>) + Send + Sync>;
type Defaults = Arc<dyn Fn(&mut Value, Option<&Value>) + Send + Sync>;
type ScaleRules = Arc<dyn Fn(Cursor<'_>, Option<&Value>) + Send + Sync>;

/// The defaults and rules for one kind in one API version.
#[derive(Clone)]
pub struct Hook {
    pub(crate) api_version: String,
    pub(crate) kind: String,
    pub(crate) defaults: Option<Defaults>,
    pub(crate) rules: Rules,
    pub(crate) status_rules: Option<Rules>,
    /// With the plural by which an admission request names the kind, since its object is a Scale.
    pub(crate) scale_rules: Option<(String, ScaleRules)>,
    /// These two stand in for a CRD that is not known.
    pub(crate) is_namespaced: bool,
    pub(crate) has_status: bool,
    /// What it was made of, if that is a pack's file.
    pub(crate) written: Option<Arc<WrittenKind>>,
}

impl Hook {
    /// `rules` judges creates and updates of the resource itself. It gets a cursor at the whole object.
    pub fn new(api_version: &str, kind: &str, rules: impl Fn(Cursor<'_>) + Send + Sync + 'static) -> Self {
        Self {
            api_version: api_version.into(),
            kind: kind.into(),
            defaults: None,
            rules: Arc::new(rules),
            status_rules: None,
            scale_rules: None,
            is_namespaced: true,
            has_status: true,
            written: None,
        }
    }

    /// Changes the new object before the schema is checked, so its fields may have any type. An update also gives
    /// the old object.
    pub fn defaults(self, defaults: impl Fn(&mut Value, Option<&Value>) + Send + Sync + 'static) -> Self {
        Self { defaults: Some(Arc::new(defaults)), ..self }
    }

    /// Judges writes to `/status`, which otherwise pass.
    pub fn status(self, rules: impl Fn(Cursor<'_>) + Send + Sync + 'static) -> Self {
        Self { status_rules: Some(Arc::new(rules)), ..self }
    }

    /// Judges writes to `/scale`. `rules` gets the replica count, and the scaled object where that is known.
    pub fn scale(self, plural: &str, rules: impl Fn(Cursor<'_>, Option<&Value>) + Send + Sync + 'static) -> Self {
        Self { scale_rules: Some((plural.into(), Arc::new(rules))), ..self }
    }

    pub fn cluster_scoped(self) -> Self {
        Self { is_namespaced: false, ..self }
    }

    pub fn without_status_subresource(self) -> Self {
        Self { has_status: false, ..self }
    }

    pub fn api_version(&self) -> &str {
        &self.api_version
    }

    pub fn kind(&self) -> &str {
        &self.kind
    }

    pub fn group(&self) -> &str {
        split_api_version(&self.api_version).0
    }

    pub fn version(&self) -> &str {
        self.api_version.rsplit('/').next().unwrap_or_default()
    }
}
