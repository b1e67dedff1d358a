//! The files of one package. Most of them are generated code, so each is parsed only if its text may hold an answer.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use tree_sitter::Node;

use crate::{SourceFile, Sources};

/// The methods by which a type takes its encoding into its own hands.
pub(crate) const CODECS: [&str; 4] = ["MarshalJSON", "UnmarshalJSON", "MarshalText", "UnmarshalText"];
pub(crate) const IS_ZERO: &str = "IsZero";

pub(crate) struct Package {
    pub name: String,
    pub files: Vec<File>,
    /// Why a file is missing from these. It may have held any type's methods.
    pub fault: Option<String>,
}

pub(crate) struct File {
    /// None for the types that kratchet brings along.
    pub path: Option<PathBuf>,
    pub text: String,
    /// A superset of the types that it declares.
    candidates: FxHashSet<String>,
    parsed: OnceCell<Option<Parsed>>,
}

pub(crate) struct Parsed {
    pub source: SourceFile,
    /// Where the name of each sound declaration starts.
    offsets: FxHashMap<String, usize>,
}

impl Package {
    pub fn read(sources: &dyn Sources, folder: &Path) -> Self {
        let is_source = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            name.ends_with(".go") && !name.ends_with("_test.go") && !name.starts_with(['.', '_'])
        };
        let (mut texts, mut fault) = (Vec::new(), None);
        let files = sources.entries(folder).into_iter().flatten().filter(|(_, is_folder)| !is_folder);
        let mut paths: Vec<PathBuf> = files.map(|(path, _)| path).filter(is_source).collect();
        paths.sort();
        for path in paths {
            match sources.text(&path) {
                Ok(text) => texts.extend((!is_ignored(&text)).then_some((text, Some(path)))),
                Err(error) => fault = Some(format!("cannot read {}: {error}", path.display())),
            }
        }
        Self { fault, ..Self::of(texts) }
    }

    pub fn of(texts: impl IntoIterator<Item = (String, Option<PathBuf>)>) -> Self {
        let file =
            |(text, path): (String, _)| File { candidates: type_names(&text), path, text, parsed: OnceCell::new() };
        let files: Vec<File> = texts.into_iter().map(file).collect();
        let clause = files.iter().flat_map(|file| file.text.lines()).find_map(|line| line.strip_prefix("package "));
        Self { name: clause.map(first_word).unwrap_or_default().to_owned(), files, fault: None }
    }

    /// The file that seems to declare a type, even if that does not parse.
    pub fn mentioning(&self, name: &str) -> Option<&File> {
        self.files.iter().find(|file| file.candidates.contains(name))
    }

    /// The `type_spec` or `type_alias` of this name.
    pub fn find(&self, name: &str) -> Option<(&File, &SourceFile, Node<'_>)> {
        self.files.iter().filter(|file| file.candidates.contains(name)).find_map(|file| {
            let Parsed { source, offsets } = file.parsed()?;
            let start = *offsets.get(name)?;
            let root = source.roots().find(|root| root.byte_range().contains(&start))?;
            let spec = root.descendant_for_byte_range(start, start + name.len())?.parent()?;
            matches!(spec.kind(), "type_spec" | "type_alias").then_some((file, source, spec))
        })
    }

    /// `Type.Method` for each method that matters to `encoding/json`.
    pub fn json_methods(&self) -> FxHashSet<String> {
        let is_relevant = |line: &str| {
            line.starts_with("func") && CODECS.iter().chain([&IS_ZERO]).any(|method| line.contains(method))
        };
        let heads = self.files.iter().flat_map(|file| file.text.lines()).filter(|line| is_relevant(line));
        // The heads alone are enough, and spare parsing a file of generated code.
        let heads: String = heads.filter_map(|line| Some(format!("{} {{}}\n", line.split('{').next()?))).collect();
        let parsed = SourceFile::parse(&heads);
        parsed.iter().flat_map(SourceFile::declarations).map(|declaration| declaration.name).collect()
    }
}

impl File {
    pub fn parsed(&self) -> Option<&Parsed> {
        let parse = || {
            let source = SourceFile::parse(&self.text).ok()?;
            let sound = source.declarations().into_iter().filter(|it| it.syntax_error().is_none());
            let offsets = sound.map(|it| (it.name, it.offset)).collect();
            Some(Parsed { source, offsets })
        };
        self.parsed.get_or_init(parse).as_ref()
    }
}

fn is_ignored(text: &str) -> bool {
    text.lines().take_while(|line| !line.starts_with("package ")).any(|line| line.trim() == "//go:build ignore")
}

fn first_word(text: &str) -> &str {
    text.trim_start().split(|it: char| !it.is_alphanumeric() && it != '_').next().unwrap_or_default()
}

/// The word after each `type`, and the first of each line in a `type (` group.
fn type_names(text: &str) -> FxHashSet<String> {
    let (mut names, mut is_in_group) = (FxHashSet::default(), false);
    for line in text.lines() {
        match line.trim_start().strip_prefix("type").filter(|rest| rest.starts_with([' ', '\t', '('])) {
            Some(rest) if rest.trim_start().starts_with('(') => is_in_group = true,
            Some(rest) => drop(names.insert(first_word(rest).to_owned())),
            None if line.starts_with(')') => is_in_group = false,
            None if is_in_group => drop(names.insert(first_word(line).to_owned())),
            None => {}
        }
    }
    names
}
