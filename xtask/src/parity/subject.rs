//! The objects that cases start from.

use std::fs;
use std::sync::Arc;

use anyhow::{Context, Result};
use kratchet_catalog::Resource;
use kratchet_core::Release;
use kratchet_syntax::read;
use serde_json::Value as Json;

use super::custom::SCHEMA;
use super::edit::{Edit, children};
use super::guide::{Form, Guide, Site};

/// Stands for four hex digits that are new for each stored object.
pub const TAG: &str = "a0a0";

/// An object, and where the server keeps its kind.
#[derive(Clone)]
pub struct Subject {
    /// With the status that a controller would write.
    pub object: Json,
    pub home: Home,
}

#[derive(Clone)]
pub enum Home {
    BuiltIn(&'static Resource),
    /// A generated CRD, which has one version.
    Custom(Arc<Json>),
}

impl Subject {
    pub fn kind(&self) -> &str {
        self.object["kind"].as_str().unwrap_or_default()
    }

    pub fn guide(&self, release: Release) -> Guide<'_> {
        match &self.home {
            Home::BuiltIn(resource) => Guide::BuiltIn(resource.root.shape, release),
            Home::Custom(definition) => Guide::Root(definition.pointer(SCHEMA).unwrap_or(&Json::Null), release),
        }
    }

    pub fn definition(&self) -> Option<&Json> {
        if let Home::Custom(definition) = &self.home { Some(definition) } else { None }
    }

    pub fn has_status(&self, release: Release) -> bool {
        match &self.home {
            Home::BuiltIn(resource) => resource.has_status_in(release),
            Home::Custom(definition) => definition.pointer("/spec/versions/0/subresources/status").is_some(),
        }
    }

    pub fn is_transient(&self) -> bool {
        matches!(self.home, Home::BuiltIn(resource) if resource.is_transient)
    }

    pub fn is_definition(&self) -> bool {
        self.kind() == "CustomResourceDefinition"
    }

    /// Kinds that change how the server acts are stored only as the examples have them, which is inert.
    pub fn may_be_stored_edited(&self) -> bool {
        let group = self.object["apiVersion"].as_str().unwrap_or_default().split('.').next().unwrap_or_default();
        let is_setting = ["admissionregistration", "apiextensions", "apiregistration", "flowcontrol"].contains(&group);
        !is_setting && self.kind() != "ServiceCIDR"
    }

    /// The URL of the collection that `object` goes to.
    pub fn collection(&self, object: &Json) -> String {
        let (plural, is_namespaced) = match self.home {
            Home::BuiltIn(resource) => (resource.plural, resource.is_namespaced),
            Home::Custom(_) => ("widgets", true),
        };
        let api_version = self.object["apiVersion"].as_str().unwrap_or_default();
        let root = if api_version.contains('/') { "apis" } else { "api" };
        let namespace = object["metadata"]["namespace"].as_str().filter(|name| !name.is_empty()).unwrap_or("default");
        let scope = if is_namespaced { format!("/namespaces/{}", escaped(namespace)) } else { String::new() };
        format!("/{root}/{api_version}{scope}/{plural}")
    }

    pub fn url(&self, object: &Json) -> String {
        format!("{}/{}", self.collection(object), escaped(object["metadata"]["name"].as_str().unwrap_or_default()))
    }
}

fn escaped(segment: &str) -> String {
    let escape = |byte: u8| match byte {
        b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'-' | b'.' => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    segment.bytes().map(escape).collect()
}

/// The objects in `xtask/objects`, in every version that the release serves, without the fields that it lacks.
pub fn examples(release: Release) -> Result<Vec<Subject>> {
    let written = written_examples()?;
    let has_own = |resource: &Resource| written.iter().any(|(other, _)| std::ptr::eq(*other, resource));
    let mut subjects = Vec::new();
    for (own, object) in &written {
        let versions = Resource::of_kind(own.kind).iter().filter(|it| it.group() == own.group());
        let versions = versions.filter(|it| std::ptr::eq(*it, *own) || !has_own(it));
        for resource in versions.filter(|it| it.served.contains(release)) {
            let mut subject = Subject { object: object.clone(), home: Home::BuiltIn(resource) };
            subject.object["apiVersion"] = resource.api_version.into();
            if resource.is_namespaced {
                subject.object["metadata"]["namespace"] = format!("parity-{TAG}").into();
            }
            unknown_fields(&subject, release).iter().for_each(|removal| removal.apply(&mut subject.object));
            subjects.push(subject);
        }
    }
    Ok(subjects)
}

fn written_examples() -> Result<Vec<(&'static Resource, Json)>> {
    let files = fs::read_dir(crate::in_workspace("xtask/objects"))?.map(|entry| Ok(entry?.path()));
    let mut files = files.collect::<Result<Vec<_>>>()?;
    files.sort();
    let mut examples = Vec::new();
    for file in files {
        for document in read::documents(&fs::read_to_string(&file)?) {
            let place = || format!("{}:{}", file.display(), document.first_line);
            let object = document.parse().with_context(place)?.value;
            let resource = Resource::find(object.get("apiVersion").str(), object.get("kind").str());
            let resource = resource.with_context(|| format!("{} is of no built-in kind", place()))?;
            examples.push((resource, object.to_json()));
        }
    }
    Ok(examples)
}

fn unknown_fields(subject: &Subject, release: Release) -> Vec<Edit> {
    let mut removals = Vec::new();
    Site::root(subject.guide(release)).walk(&subject.object, &mut |site, value| {
        let steps = children(value).into_iter().map(|(step, _)| step).filter(|_| site.guide.form() == Form::Struct);
        let unknown = steps.filter(|step| step.name().is_some() && site.child(step.clone()).is_none());
        removals.extend(unknown.map(|step| Edit { place: super::edit::below(&site.place, step), value: None }));
    });
    removals
}
