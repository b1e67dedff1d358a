//! What a settings file may ask for.

use std::path::{Path, PathBuf};

use kratchet_workspace::settings::{Remote, Settings};

use super::arguments::Tool;
use super::reach::{follow, repository_of};
use super::{Endpoint, Grants, Network, shown};
use crate::lock;

impl Grants {
    /// `is_readable` tells whether a path stays within reach.
    pub fn admit(&self, file: &Path, settings: &mut Settings, is_readable: &dyn Fn(&Path) -> bool) -> Vec<String> {
        if self.command_line.trusts_settings || self.is_users_own(file, settings) {
            self.grant(settings);
            return Vec::new();
        }
        let mut refused = self.refuse_network(settings);
        refused.extend(refuse_paths(settings, is_readable));
        let of_charts = settings.helm.iter_mut().map(|chart| ("helm.args", Tool::Helm, &mut chart.args));
        for (key, tool, words) in of_charts.chain([("kustomize-args", Tool::Kustomize, &mut settings.kustomize_args)]) {
            if let Some(what) = self.excess(tool, words, is_readable) {
                refused.push(format!("`{key}` has {what}"));
                words.clear();
            }
        }
        if settings.schema_cache.take().is_some() && self.command_line.schema_cache.is_none() {
            refused.push("`schema-cache` names a folder to write to".into());
        }
        refused.iter().map(|what| format!("{}: {what}, which needs --trust", file.display())).collect()
    }

    /// The first of these arguments that a tree may not pass.
    pub fn excess(&self, tool: Tool, words: &[String], is_readable: &dyn Fn(&Path) -> bool) -> Option<String> {
        // Helm reads the list as CSV, so quotes could hide a name.
        let is_granted = |file: &str| match file.contains("://") {
            _ if file.contains(['"', '\n', '\r']) || file.trim() == "-" => false,
            true => self.reaches(file),
            false => is_readable(Path::new(file)),
        };
        tool.parse(words).iter().find_map(|argument| match argument.is_harmless {
            true => argument
                .files()
                .into_iter()
                .map(|(_, file)| file)
                .find(|file| !is_granted(file))
                .map(|file| format!("{} with {}, outside the repository", argument.flag, shown(file))),
            false => Some(argument.name().to_owned()),
        })
    }

    fn reaches(&self, url: &str) -> bool {
        Endpoint::of(url).is_some_and(|server| self.network().reaches(&server))
    }

    fn refuse_network(&self, settings: &mut Settings) -> Vec<String> {
        let mut refused = Vec::new();
        let asked = Network::from(&std::mem::take(&mut settings.allow_remote));
        // The flag takes the place of the key.
        if asked != Network::Closed && self.command_line.remote == Remote::default() {
            refused.push("`allow-remote` opens the network".into());
        }
        let is_closed = |location: &mut String| schema_folder(location).is_none() && !self.reaches(location);
        let urls = settings.schema_locations.extract_if(.., is_closed);
        let urls = urls.filter(|url| !self.command_line.schema_locations.contains(url));
        refused.extend(urls.map(|url| format!("`schema-locations` names the URL {}", shown(&url))));
        refused
    }

    /// Whether `--config` names it, and it lies in nothing that is checked.
    fn is_users_own(&self, file: &Path, settings: &Settings) -> bool {
        let real = |path: &Path| follow(&self.working_folder.join(path), &mut Vec::new());
        let (named, others): (Vec<_>, Vec<_>) = self.command_line.paths.iter().partition(|path| *path == file);
        let file = real(file);
        let holds_file = |path: &Path| file.starts_with(repository_of(path).unwrap_or(path));
        let inputs = settings.paths.iter().chain(&settings.kustomize).chain(settings.helm.iter().map(|it| &it.chart));
        let mut checked = inputs.chain(others).chain([&self.working_folder]);
        !named.is_empty() && self.reach().is_named(&file) && !checked.any(|path| holds_file(&real(path)))
    }

    fn grant(&self, settings: &Settings) {
        let of_charts = settings.helm.iter().flat_map(|chart| chart.values.iter().chain([&chart.chart]));
        let paths = settings.paths.iter().chain(&settings.crds).chain(&settings.kustomize).chain(of_charts);
        paths.for_each(|path| self.grant_path(path));
        settings.packs.iter().for_each(|pack| self.grant_path(&settings.folder.join(pack)));
        settings.schema_locations.iter().for_each(|location| self.grant_schemas(location, &settings.folder));
        settings.helm.iter().for_each(|chart| self.grant_files_of(&chart.args));

        let mut added = lock(&self.added);
        let lists = settings.helm.iter().map(|chart| &chart.args).chain([&settings.kustomize_args]);
        added.argument_lists.extend(lists.cloned());
        added.schema_cache = added.schema_cache.take().or_else(|| settings.schema_cache.clone());
        if added.network == Network::Closed {
            added.network = (&settings.allow_remote).into();
        }
    }
}

fn refuse_paths(settings: &mut Settings, is_readable: &dyn Fn(&Path) -> bool) -> Vec<String> {
    let mut refused = Vec::new();
    let mut keeps = |key: &str, path: &Path| {
        let is_kept = is_readable(path);
        if !is_kept {
            refused.push(format!("`{key}` names {}, outside the repository", path.display()));
        }
        is_kept
    };
    settings.paths.retain(|path| keeps("paths", path));
    settings.crds.retain(|path| keeps("crds", path));
    settings.kustomize.retain(|path| keeps("kustomize", path));
    settings.helm.retain(|it| keeps("helm.chart", &it.chart) && it.values.iter().all(|it| keeps("helm.values", it)));
    let folder = &settings.folder;
    settings.packs.retain(|pack| keeps("packs", &folder.join(pack)));
    let mut keeps_schemas = |start: PathBuf| keeps("schema-locations", &folder.join(start));
    settings.schema_locations.retain(|location| schema_folder(location).is_none_or(&mut keeps_schemas));
    refused
}

/// The part of a schema location before its first variable. `None` for a URL.
pub fn schema_folder(location: &str) -> Option<PathBuf> {
    let location = Some(location.strip_prefix("file://").unwrap_or(location)).filter(|it| !it.contains("://"))?;
    let fixed = match location.split_once("{{") {
        Some((before, _)) => &before[..before.rfind('/').map_or(0, |slash| slash + 1)],
        None => location,
    };
    Some(fixed.into())
}
