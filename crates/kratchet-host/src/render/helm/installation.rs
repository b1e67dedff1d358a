//! Has `helm template` render as an install or an upgrade does, without a server: it changes the chart's copy.
//!
//! A template that runs before all others sets the revision and the capabilities, and answers each `lookup`.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Read};
use std::path::Path;

use flate2::Compression;
use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;
use kratchet_workspace::outside::Installation;
use serde_json::{Value as Json, json};
use walkdir::WalkDir;

use super::contents::{DEEPEST_ARCHIVE, MOST_BYTES, too_large};
use super::lookups;

/// Of the `--api-versions`, those before it are Helm's own.
pub const SERVED_FROM_HERE: &str = "kratchet/served";

/// Helm renders the deepest path first.
pub fn first_template() -> String {
    format!("templates/{}kratchet.yaml", "z/".repeat(32))
}

const CAPABILITIES: &str = r#"
{{- define "kratchet.capabilities" }}
{{- $_ := set .chart "Capabilities" .served }}
{{- range .chart.Subcharts }}{{ include "kratchet.capabilities" (dict "chart" . "served" $.served) }}{{ end }}
{{- end }}
{{- with $all := .Capabilities }}
{{- range $index, $name := $all.APIVersions }}{{ if eq $name "kratchet/served" }}
{{- $version := dict "Version" $all.KubeVersion.Version "GitVersion" $all.KubeVersion.Version "String" $all.KubeVersion.Version "Major" $all.KubeVersion.Major "Minor" $all.KubeVersion.Minor }}
{{- $served := dict "APIVersions" (slice $all.APIVersions (add1 $index)) "KubeVersion" $version "HelmVersion" $all.HelmVersion }}
{{- include "kratchet.capabilities" (dict "chart" $ "served" $served) }}
{{- end }}{{ end }}{{ end }}
"#;

/// `chart` is a folder or an archive in the cell.
pub fn prepare(chart: &Path, installation: &Installation<'_>, namespace: &str) -> io::Result<()> {
    let (prelude, looks_up) = (prelude(installation, namespace), !installation.objects.is_empty());
    if prelude.is_empty() {
        return Ok(());
    }
    let mut rewriter = Rewriter { looks_up, room: MOST_BYTES };
    if chart.is_file() {
        return fs::write(chart, rewriter.archive(&fs::read(chart)?, Some(&prelude), 0)?);
    }
    let files = WalkDir::new(chart).follow_links(true).into_iter().flatten().filter(|it| it.file_type().is_file());
    for (file, count) in files.take_while(|_| looks_up).zip(1..) {
        if count > super::contents::MOST_FILES {
            return Err(too_large());
        }
        let name = file.path().strip_prefix(chart).unwrap_or(file.path()).to_string_lossy();
        if is_subchart(&name) || is_template(&name) {
            fs::write(file.path(), rewriter.file(&name, fs::read(file.path())?, 0)?)?;
        }
    }
    let first = chart.join(first_template());
    first.parent().map(fs::create_dir_all).transpose()?;
    fs::write(first, prelude)
}

fn prelude(Installation { revision, objects, hides_unserved }: &Installation<'_>, namespace: &str) -> String {
    let mut prelude = String::from(if *hides_unserved { CAPABILITIES } else { "" });
    if *revision > 1 {
        prelude += &format!("{{{{- $_ := set .Release \"Revision\" {revision} }}}}\n");
    }
    if !objects.is_empty() {
        // A string of JSON is one of Go too.
        let pair = |(question, answer): (String, Json)| format!(" {} {}", json!(question), json!(answer.to_string()));
        let pairs: String = answers(objects, namespace).into_iter().map(pair).collect();
        let (name, answer) = (lookups::TEMPLATE, format!("get (dict{pairs}) (join \" \" .) | default \"{{}}\""));
        prelude += &format!("{{{{- define {name:?} }}}}{{{{ {answer} }}}}{{{{ end }}}}\n");
    }
    prelude
}

/// By the arguments of a `lookup`. An empty name asks for a list, and an empty namespace for the whole cluster.
fn answers(objects: &[String], default_namespace: &str) -> BTreeMap<String, Json> {
    let mut answers = BTreeMap::new();
    for mut object in objects.iter().filter_map(|json| serde_json::from_str::<Json>(json).ok()) {
        let text = |pointer: &str| object.pointer(pointer).and_then(Json::as_str).unwrap_or_default().to_owned();
        let [api_version, kind, name, own] =
            ["/apiVersion", "/kind", "/metadata/name", "/metadata/namespace"].map(text);
        let namespace = if own.is_empty() { default_namespace } else { &own };
        if let Some(metadata) = object.get_mut("metadata").and_then(Json::as_object_mut).filter(|_| !name.is_empty()) {
            metadata.insert("namespace".into(), namespace.into());
        } else {
            continue;
        }
        for scope in [namespace, ""] {
            let list = answers.entry(format!("{api_version} {kind} {scope} ")).or_insert_with(|| json!({"items": []}));
            if let Some(items) = list.get_mut("items").and_then(Json::as_array_mut) {
                items.push(object.clone());
            }
            answers.insert(format!("{api_version} {kind} {scope} {name}"), object.clone());
        }
    }
    answers
}

fn is_subchart(name: &str) -> bool {
    name.ends_with(".tgz") && name.contains("charts/")
}

fn is_template(name: &str) -> bool {
    name.starts_with("templates/") || name.starts_with("charts/") && name.contains("/templates/")
}

/// Archives are packed anew in memory, so no name in one becomes a path.
struct Rewriter {
    looks_up: bool,
    room: u64,
}

impl Rewriter {
    fn file(&mut self, name: &str, bytes: Vec<u8>, depth: usize) -> io::Result<Vec<u8>> {
        if self.looks_up && is_subchart(name) {
            self.archive(&bytes, None, depth + 1)
        } else if self.looks_up && is_template(name) {
            Ok(lookups::redirect(&bytes))
        } else {
            Ok(bytes)
        }
    }

    fn archive(&mut self, bytes: &[u8], prelude: Option<&str>, depth: usize) -> io::Result<Vec<u8>> {
        if depth > DEEPEST_ARCHIVE {
            return Err(too_large());
        }
        // The error of `tar` quotes what it read.
        let broken = |_| io::Error::other("an archive in it is not sound");
        let mut packed = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::none()));
        let mut add = |path: &str, bytes: &[u8]| {
            let mut header = tar::Header::new_gnu();
            header.set_size(bytes.len() as u64);
            header.set_mode(0o600);
            packed.append_data(&mut header, path, bytes).map_err(broken)
        };
        let (mut archive, mut top) = (tar::Archive::new(MultiGzDecoder::new(bytes).take(MOST_BYTES)), String::new());
        for entry in archive.entries().map_err(broken)? {
            let (mut entry, mut content) = (entry.map_err(broken)?, Vec::new());
            self.room = self.room.checked_sub(entry.size().saturating_add(512)).ok_or_else(too_large)?;
            let path = String::from_utf8_lossy(&entry.path_bytes()).replace('\\', "/");
            if let Some((folder, name)) = path.split_once('/').filter(|_| entry.header().entry_type().is_file()) {
                entry.read_to_end(&mut content).map_err(broken)?;
                add(&path, &self.file(name, content, depth)?)?;
                folder.clone_into(&mut top);
            }
        }
        prelude.map(|text| add(&format!("{top}/{}", first_template()), text.as_bytes())).transpose()?;
        packed.into_inner()?.finish()
    }
}
