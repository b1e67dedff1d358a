//! What one release offers, whatever the source.

use std::collections::{BTreeMap, BTreeSet};

use kratchet_core::Release;

pub type History = BTreeMap<Release, Snapshot>;

#[derive(Default)]
pub struct Snapshot {
    /// By names such as `core.v1.PodSpec`.
    pub structs: BTreeMap<String, Struct>,
    pub kinds: BTreeMap<KindName, Kind>,
    pub gates: BTreeMap<String, Gate>,
    /// The gates that fields name. Some of these names are stale or misspelled.
    pub tagged_gates: BTreeSet<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct KindName {
    pub api_version: String,
    pub kind: String,
}

#[derive(Clone, Default)]
pub struct Kind {
    pub root: String,
    pub plural: String,
    pub is_namespaced: bool,
    pub has_status: bool,
    pub is_transient: bool,
    pub offer: Offer,
    pub is_deprecated: bool,
    pub replacement: Option<KindName>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Offer {
    /// The source still has the type, but no server serves it.
    #[default]
    Removed,
    OnRequest,
    ByDefault,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Struct {
    pub is_atomic: bool,
    pub fields: BTreeMap<String, Field>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Field {
    /// In the grammar of the descriptors, such as `[]core.v1.Container`.
    pub shape: String,
    pub is_pointer: bool,
    /// It could be omitted, but its tag lacks `omitempty`.
    pub is_always_written: bool,
    /// As JSON. It counts only where the field is the key of a list.
    pub default: Option<String>,
    pub list_type: Option<String>,
    pub list_keys: Vec<String>,
    pub is_atomic_map: bool,
    pub patch_strategies: Vec<String>,
    pub patch_key: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gate {
    pub is_on: bool,
    pub is_locked: bool,
}

impl KindName {
    pub fn new(group: &str, version: &str, kind: &str) -> Self {
        let api_version = if group.is_empty() { version.into() } else { format!("{group}/{version}") };
        Self { api_version, kind: kind.into() }
    }

    pub fn group(&self) -> &str {
        self.api_version.split_once('/').map_or("", |(group, _)| group)
    }

    pub fn version(&self) -> &str {
        self.api_version.rsplit('/').next().unwrap_or_default()
    }

    pub fn is_stable(&self) -> bool {
        !self.version().contains("alpha") && !self.version().contains("beta")
    }
}

impl Field {
    /// The structs that its shape names.
    pub fn structs(&self) -> impl Iterator<Item = &str> {
        self.shape.split('|').filter_map(|shape| shape.rsplit(']').next()).filter(|name| name.contains('.'))
    }
}

/// The shape of a type that has its own JSON encoding.
pub fn special_shape(type_name: &str) -> Option<String> {
    const SCHEMA: &str = "apiextensions.v1.JSONSchemaProps";
    Some(match type_name {
        "Quantity" => "quantity".into(),
        "IntOrString" => "int-or-string".into(),
        "Time" => "time".into(),
        "MicroTime" => "micro-time".into(),
        "RawExtension" | "FieldsV1" | "JSON" => "raw".into(),
        "JSONSchemaPropsOrArray" => format!("{SCHEMA}|[]{SCHEMA}"),
        "JSONSchemaPropsOrBool" => format!("{SCHEMA}|bool"),
        "JSONSchemaPropsOrStringArray" => format!("{SCHEMA}|[]string"),
        _ => return None,
    })
}
