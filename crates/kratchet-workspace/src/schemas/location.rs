//! kubeconform's templates for the place of a schema.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use http::Uri;
use kratchet_core::formats::{DNS_LABEL, DNS_SUBDOMAIN};
use kratchet_core::{Release, did_you_mean};
use kratchet_syntax::Value;
use serde_json::Value as Json;

use crate::outside::Files;

const VARIABLES: [&str; 6] =
    ["Group", "ResourceAPIVersion", "ResourceKind", "KindSuffix", "NormalizedKubernetesVersion", "StrictSuffix"];

/// What kubeconform takes to lie in a location that does not end in `json`.
const USUAL_LAYOUT: &str =
    "/{{.NormalizedKubernetesVersion}}-standalone{{.StrictSuffix}}/{{.ResourceKind}}{{.KindSuffix}}.json";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Address {
    File(PathBuf),
    Url(String),
}

pub struct Location {
    /// Each text with the index of the variable that follows it.
    parts: Vec<(String, usize)>,
    ending: String,
    /// Where a relative path starts; `None` for a URL.
    folder: Option<PathBuf>,
}

/// The type of an object. Its parts are DNS names, so none can lead out of a folder or mean anything in a URL.
pub struct Wanted<'a> {
    group: &'a str,
    version: &'a str,
    kind: String,
    release: Release,
}

impl<'a> Wanted<'a> {
    /// `None` for a type that no CRD could define.
    pub fn of(object: &'a Value, release: Release) -> Option<Self> {
        let (group, version) = object.get("apiVersion").str().split_once('/')?;
        let kind = object.get("kind").str().to_ascii_lowercase();
        let is_valid = DNS_SUBDOMAIN.accepts(group) && DNS_LABEL.accepts(version) && DNS_LABEL.accepts(&kind);
        is_valid.then_some(Self { group, version, kind, release })
    }
}

impl Location {
    pub fn parse(files: &dyn Files, text: &str, folder: &Path) -> anyhow::Result<Self> {
        let is_url = text.starts_with("https://") || text.starts_with("http://");
        let text = text.strip_prefix("file://").unwrap_or(text);
        ensure!(is_url || !text.contains("://"), "it must be a path, or start with https:// or http://");
        let is_whole = text.split('?').next().is_some_and(|path| path.ends_with("json")) || text.ends_with("json");
        let text = if is_whole { text.to_owned() } else { format!("{}{USUAL_LAYOUT}", text.trim_end_matches('/')) };
        let (mut parts, mut rest) = (Vec::new(), text.as_str());
        while let Some((before, after)) = rest.split_once("{{") {
            let (action, after) = after.split_once("}}").context("it has a {{ without a }}")?;
            let name = action.trim().strip_prefix('.').unwrap_or_default();
            let Some(variable) = VARIABLES.iter().position(|known| *known == name) else {
                let hint = did_you_mean(action.trim_matches([' ', '.']), VARIABLES);
                bail!("{{{{{action}}}}} is none of .{}{hint}", VARIABLES.join(", ."));
            };
            parts.push((before.to_owned(), variable));
            rest = after;
        }
        let fixed = parts.first().map_or(rest, |(before, _)| before);
        if is_url {
            let host_is_fixed = fixed.split_once("://").is_some_and(|(_, rest)| rest.contains('/'));
            ensure!(host_is_fixed, "its host must have no variable, or a manifest could choose it");
        } else if let Some((start, _)) = fixed.rsplit_once('/') {
            let start = folder.join(start);
            // A location that names one file opens only that file, not its folder.
            let is_there =
                start.as_os_str().is_empty() || files.is_folder(&start) || files.is_file(&folder.join(fixed));
            ensure!(is_there, "there is no folder {}", start.display());
        }
        Ok(Self { ending: rest.to_owned(), parts, folder: (!is_url).then(|| folder.to_owned()) })
    }

    /// The places to try, the most exact first.
    pub fn addresses(&self, Wanted { group, version, kind, release }: &Wanted<'_>) -> Vec<Address> {
        let suffix = format!("-{}-{version}", group.split('.').next().unwrap_or(group));
        let (exact, mut addresses) = (format!("v{release}.0"), Vec::new());
        for (release, strict) in [(exact.as_str(), "-strict"), ("master", "-strict"), (&exact, ""), ("master", "")] {
            let values = [*group, *version, kind.as_str(), suffix.as_str(), release, strict];
            let parts = self.parts.iter().flat_map(|(before, variable)| [before.as_str(), values[*variable]]);
            let text: String = parts.chain([self.ending.as_str()]).collect();
            let address = match &self.folder {
                Some(folder) => Address::File(folder.join(text)),
                None => Address::Url(text),
            };
            if !addresses.contains(&address) {
                addresses.push(address);
            }
        }
        addresses
    }
}

impl Address {
    /// `None` if there is nothing there.
    pub fn read(&self, files: &dyn Files) -> anyhow::Result<Option<Json>> {
        let bytes = match self {
            Self::Url(url) => files.download(url)?,
            Self::File(path) => match files.read(path) {
                Err(error) if error.kind() == std::io::ErrorKind::NotFound => None,
                text => Some(text.with_context(|| format!("cannot read {self}"))?.into_bytes()),
            },
        };
        bytes.map(|bytes| serde_json::from_slice(&bytes).with_context(|| format!("{self} is not JSON"))).transpose()
    }

    /// The scheme, host and port of a URL.
    pub fn origin(&self) -> Option<String> {
        let Self::Url(url) = self else { return None };
        let uri: Uri = url.parse().ok()?;
        let port = uri.port().map(|port| format!(":{port}")).unwrap_or_default();
        Some(format!("{}://{}{port}", uri.scheme_str()?, uri.host()?))
    }
}

/// A URL is shown without its user and query, where a token may stand.
impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => path.display().fmt(formatter),
            Self::Url(url) => match (self.origin(), url.parse::<Uri>()) {
                (Some(origin), Ok(uri)) => write!(formatter, "{origin}{}", uri.path()),
                _ => formatter.write_str("a malformed URL"),
            },
        }
    }
}
