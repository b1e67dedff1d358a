//! The git generator, of directories and of files.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};
use kratchet_syntax::{Value, read};

use super::generators::{Generated, Generators};
use super::source::check_origin;
use super::template::normalize;
use crate::bundle::delivery::{files_under, text};

struct Pattern {
    matcher: GlobMatcher,
    /// The folder before the first wildcard.
    start: PathBuf,
    excludes: bool,
}

impl Generators<'_> {
    pub fn git(&mut self, settings: &Value) -> Generated {
        check_origin(settings, "revision", self.repository)
            .map_err(|other| format!("a git generator that reads {other}"))?;
        let (mut all, prefix) = (Vec::new(), text(settings, "pathParamPrefix"));
        let with_path = |mut parameters: Value, path: Value| {
            if let Some(prefix) = prefix { parameters.child(prefix) } else { &mut parameters }.set("path", path);
            parameters
        };
        for folder in self.matching(settings.get("directories"), true)? {
            all.push(with_path(Value::empty_map(), described(&folder)));
        }
        for file in self.matching(settings.get("files"), false)? {
            let text = self.repository.tree.read(&self.repository.path(&file)).ok();
            let content = text.and_then(|it| read::parse(&it).ok());
            let content =
                content.ok_or_else(|| format!("a git generator whose file {} cannot be read", file.display()))?;
            let (mut path, name) = (described(file.parent().unwrap_or(&file)), name_of(&file));
            path.set("filenameNormalized", normalize(&name));
            path.set("filename", name);
            let each = content.as_list().unwrap_or(std::slice::from_ref(&content));
            all.extend(each.iter().map(|parameters| with_path(parameters.clone(), path.clone())));
        }
        for parameters in all.iter_mut().filter(|_| settings.has("values")) {
            let values = self.syntax.fill(settings.get("values"), parameters)?;
            parameters.set("values", values);
        }
        Ok(all)
    }

    /// Paths from the top of the repository. In a pattern for files, `*` also matches `/`.
    fn matching(&mut self, entries: &Value, wants_folders: bool) -> Result<Vec<PathBuf>, String> {
        let pattern = |entry: &Value| {
            let text = entry.get("path").str().trim_start_matches("./");
            let text = if wants_folders { text.replace("**", "*") } else { text.to_owned() };
            let glob = GlobBuilder::new(&text).literal_separator(wants_folders).build();
            let fixed = &text[..text.find(['*', '?', '[', '{']).unwrap_or(text.len())];
            Ok(Pattern {
                matcher: glob
                    .map_err(|_| format!("a git generator with the malformed pattern {text}"))?
                    .compile_matcher(),
                start: fixed.rsplit_once('/').map_or("", |(folder, _)| folder).into(),
                excludes: entry.get("exclude").bool(),
            })
        };
        let patterns: Vec<_> = entries.items().iter().map(pattern).collect::<Result<_, String>>()?;
        let (repository, mut found) = (self.repository, Vec::new());
        for Pattern { matcher, start, .. } in patterns.iter().filter(|pattern| !pattern.excludes) {
            let (top, mut folders) = (repository.path(start), Vec::new());
            let files = files_under(repository.tree, &top, |folder| {
                let enters = !wants_folders || !name_of(folder).starts_with('.');
                folders.extend(enters.then(|| folder.to_owned()));
                enters
            });
            let paths = if wants_folders { folders } else { files }.into_iter();
            found.extend(
                paths
                    .map(|path| start.join(path.strip_prefix(&top).unwrap_or(&path)))
                    .filter(|it| matcher.is_match(it)),
            );
        }
        found.sort_unstable();
        found.dedup();
        let excluded =
            found.extract_if(.., |path| patterns.iter().any(|it| it.excludes && it.matcher.is_match(&*path)));
        self.left_out.extend(excluded.map(|path| repository.path(path)));
        Ok(found)
    }
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

fn described(folder: &Path) -> Value {
    let segments: Vec<Value> = folder.iter().map(|it| Value::from(&*it.to_string_lossy())).collect();
    Value::from([
        ("path", Value::from(&*folder.to_string_lossy())),
        ("basename", name_of(folder).into()),
        ("basenameNormalized", normalize(&name_of(folder)).into()),
        ("segments", segments.into()),
    ])
}
