//! The cluster's defaults and exemptions.

use kratchet_core::did_you_mean;
use kratchet_syntax::Value;

use super::level::{Level, Standard, Version};
use crate::ContextError;

#[derive(Clone, Debug, Default)]
pub(crate) struct Configuration {
    pub(super) enforce: Standard,
    pub(super) warn: Standard,
    pub(super) exempt_users: Vec<String>,
    pub(super) exempt_namespaces: Vec<String>,
    pub(super) exempt_runtime_classes: Vec<String>,
}

impl Configuration {
    pub fn read(document: &Value) -> Result<Self, ContextError> {
        match document.get("kind").str() {
            "PodSecurityConfiguration" => Self::read_own(document),
            "AdmissionConfiguration" => {
                only_fields(document, &["apiVersion", "kind", "plugins"])?;
                let plugins = list(document, "plugins")?;
                let Some(plugin) = plugins.iter().find(|it| it.get("name").str() == "PodSecurity") else {
                    return Ok(Self::default());
                };
                only_fields(plugin, &["name", "path", "configuration"])?;
                if plugin.get("configuration").is_null() && !plugin.get("path").is_empty() {
                    let message = "path leads to a file on the server; name that PodSecurityConfiguration instead";
                    return Err(ContextError::at(plugin.get("path"), message));
                }
                Self::read_own(plugin.get("configuration"))
            }
            _ => Err(ContextError::at(document, "kind must be AdmissionConfiguration or PodSecurityConfiguration")),
        }
    }

    fn read_own(configuration: &Value) -> Result<Self, ContextError> {
        let (defaults, exemptions) = (configuration.get("defaults"), configuration.get("exemptions"));
        only_fields(configuration, &["apiVersion", "kind", "defaults", "exemptions"])?;
        only_fields(defaults, &["enforce", "enforce-version", "audit", "audit-version", "warn", "warn-version"])?;
        only_fields(exemptions, &["usernames", "namespaces", "runtimeClasses"])?;
        standard(defaults, "audit")?;
        Ok(Self {
            enforce: standard(defaults, "enforce")?,
            warn: standard(defaults, "warn")?,
            exempt_users: names(exemptions, "usernames")?,
            exempt_namespaces: names(exemptions, "namespaces")?,
            exempt_runtime_classes: names(exemptions, "runtimeClasses")?,
        })
    }
}

fn only_fields(object: &Value, known: &[&str]) -> Result<(), ContextError> {
    if !object.is_null() && object.as_map().is_none() {
        return Err(ContextError::at(object, format!("must be an object, but is {}", object.type_name())));
    }
    match object.entries().find(|(name, _)| !known.contains(name)) {
        Some((name, value)) => {
            let hint = did_you_mean(name, known.iter().copied());
            Err(ContextError::at(value, format!("{name:?} is no field here{hint}")))
        }
        None => Ok(()),
    }
}

fn standard(defaults: &Value, mode: &str) -> Result<Standard, ContextError> {
    let level = parsed(defaults, mode, Level::parse)?;
    Ok(Standard { level, version: parsed(defaults, &format!("{mode}-version"), Version::parse)? })
}

fn parsed<T: Default>(
    parent: &Value,
    name: &str,
    parse: fn(&str) -> Result<T, &'static str>,
) -> Result<T, ContextError> {
    let value = parent.get(name);
    if value.is_null() || value.as_str() == Some("") {
        return Ok(T::default());
    }
    parse(value.str()).map_err(|why| ContextError::at(value, format!("{name} {why} (got {})", value.brief())))
}

fn list<'a>(parent: &'a Value, name: &str) -> Result<&'a [Value], ContextError> {
    let value = parent.get(name);
    let is_list = value.is_null() || value.as_list().is_some();
    if is_list { Ok(value.items()) } else { Err(ContextError::at(value, format!("{name} must be a list"))) }
}

fn names(exemptions: &Value, field: &str) -> Result<Vec<String>, ContextError> {
    let name = |item: &Value| match item.str() {
        "" => Err(ContextError::at(item, format!("{field} must hold names (got {})", item.brief()))),
        name => Ok(name.to_owned()),
    };
    list(exemptions, field)?.iter().map(name).collect()
}
