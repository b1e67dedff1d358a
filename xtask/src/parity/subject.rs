//! The objects that cases start from.

use std::fs;

use anyhow::{Context, Result};
use kratchet_catalog::Resource;
use kratchet_core::{Release, read};
use serde_json::Value as Json;

use super::edit::{Edit, children};
use super::guide::{Form, Guide, Site};

/// Stands for four hex digits that are new for each stored object.
pub const TAG: &str = "a0a0";

/// An object, and where the server keeps its kind.
#[derive(Clone)]
pub struct Subject {
    /// With the status that a controller would write.
    pub object: Json,
    pub resource: &'static Resource,
}

impl Subject {
    pub fn kind(&self) -> &str {
        self.object["kind"].as_str().unwrap_or_default()
    }

    pub fn guide(&self, release: Release) -> Guide<'_> {
        Guide::BuiltIn(self.resource.root.shape, release)
    }

    /// Kinds that change how the server acts are stored only as the examples have them, which is inert.
    pub fn may_be_stored_edited(&self) -> bool {
        let group = self.resource.group().split('.').next().unwrap_or_default();
        let is_setting = ["admissionregistration", "apiextensions", "apiregistration", "flowcontrol"].contains(&group);
        !is_setting && self.kind() != "ServiceCIDR"
    }

    /// The URL of the collection that `object` goes to.
    pub fn collection(&self, object: &Json) -> String {
        let api_version = self.resource.api_version;
        let root = if api_version.contains('/') { "apis" } else { "api" };
        let namespace = object["metadata"]["namespace"].as_str().filter(|name| !name.is_empty()).unwrap_or("default");
        let scope =
            if self.resource.is_namespaced { format!("/namespaces/{}", escaped(namespace)) } else { String::new() };
        format!("/{root}/{api_version}{scope}/{}", self.resource.plural)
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
    let has_own = |resource: &Resource| written.iter().any(|it| std::ptr::eq(it.resource, resource));
    let mut subjects = Vec::new();
    for example in &written {
        let versions =
            Resource::of_kind(example.resource.kind).iter().filter(|it| it.group() == example.resource.group());
        let versions = versions.filter(|it| std::ptr::eq(*it, example.resource) || !has_own(it));
        for resource in versions.filter(|it| it.served.contains(release)) {
            let mut subject = Subject { resource, ..example.clone() };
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

fn written_examples() -> Result<Vec<Subject>> {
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
            examples.push(Subject { object: object.to_json(), resource });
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
