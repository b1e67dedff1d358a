//! An object that Flux or Argo CD acts on, with the place where it stands.

use std::path::PathBuf;
use std::sync::Arc;

use kratchet_catalog::split_api_version;
use kratchet_syntax::read::Bookmark;
use kratchet_syntax::{Position, Value};
use memchr::memmem::Finder;
use rayon::prelude::*;

use super::Remark;
use crate::bundle::helm::Declaration;
use crate::bundle::{Bundle, Gathering, Ruling};
use crate::input::{self, Item, Source};

#[derive(Clone)]
pub struct Declared {
    pub source: Arc<Source>,
    bookmark: Bookmark,
    pub value: Value,
}

/// So that no thread is left with a long row when the others are done.
const FILES_IN_A_ROW: usize = 32;

/// Reads the files of the walk, which keep their text for later. Of one that cannot be read, that tells.
pub fn read_ahead(gathering: &mut Gathering<'_>) {
    let tree = gathering.tree;
    let unread = gathering.walk.files.par_iter_mut().with_max_len(FILES_IN_A_ROW).filter(|file| file.text.is_none());
    unread.for_each(|file| file.text = file.read(tree).ok());
}

fn copy(source: &Source) -> Arc<Source> {
    Arc::new(Source::new(source.name.clone(), source.text.clone(), source.role.clone(), source.bundle.clone()))
}

impl Declared {
    /// The objects of these kinds that a source sends. What a cluster has stored declares nothing new.
    pub fn in_source(source: &Source, kinds: &[&str]) -> Vec<Self> {
        if !source.role.is_sent() || !kinds.iter().any(|kind| source.text.contains(kind)) {
            return Vec::new();
        }
        let (sources, key, mut found) = ([copy(source)], Finder::new("kind"), Vec::new());
        for piece in input::pieces(&sources).iter().filter(|it| it.words_after(&key).any(|it| kinds.contains(&it))) {
            piece.read(|item| {
                if let Item::Object { document, value, .. } = item
                    && kinds.contains(&value.get("kind").str())
                    && !value.get("metadata").has("resourceVersion")
                {
                    let source = piece.source.clone();
                    found.push(Self { bookmark: document.bookmark(&source.text), source, value });
                }
            });
        }
        found
    }

    /// The same for the files of the walk that have been read ahead, and that have `mark` in them.
    pub fn in_walk(gathering: &Gathering<'_>, mark: &str, kinds: &[&str]) -> Vec<Self> {
        let mark = Finder::new(mark);
        let in_file = |file: &input::File| {
            let text = file.text.as_ref().filter(|text| mark.find(text.as_bytes()).is_some())?;
            let source = Source::loose(file.path.to_string_lossy().into(), text.clone(), file.role.clone());
            Some(Self::in_source(&source, kinds))
        };
        gathering.walk.files.par_iter().filter_map(in_file).flatten_iter().collect()
    }

    /// One that this one brings about, and that is told of in its place.
    pub fn implying(&self, mut value: Value) -> Self {
        value.detach();
        value.position = self.value.position;
        Self { source: self.source.clone(), bookmark: self.bookmark, value }
    }

    pub fn is(&self, group: &str, kind: &str) -> bool {
        self.kind() == kind && split_api_version(self.value.get("apiVersion").str()).0 == group
    }

    pub fn kind(&self) -> &str {
        self.value.get("kind").str()
    }

    pub fn name(&self) -> &str {
        self.value.get("metadata").get("name").str()
    }

    /// Empty where nothing tells.
    pub fn namespace(&self) -> &str {
        super::text(self.value.get("metadata"), "namespace").unwrap_or(self.source.namespace(""))
    }

    pub fn full_name(&self) -> String {
        format!("{}/{}", self.namespace(), self.name()).trim_start_matches('/').into()
    }

    pub fn spec(&self) -> &Value {
        self.value.get("spec")
    }

    /// The files in which it may have been written.
    pub fn files(&self) -> Vec<PathBuf> {
        let Some(rendering) = self.source.rendering() else { return vec![self.source.path().to_owned()] };
        let (kind, name) = (format!("kind: {}", self.kind()), format!("name: {}", self.name()));
        let likely = rendering.templates.iter().filter(|it| it.text.contains(&kind) && it.text.contains(&name));
        likely.map(|template| PathBuf::from(&template.name)).collect()
    }

    pub fn ruling(&self, bundle: &Bundle, remark: Remark) -> Ruling {
        let field = match &remark {
            Remark::Missing { name, .. } => self.place_of(name),
            Remark::Deadlock(_) | Remark::Awaits(_) => self.spec().get("dependsOn").position,
            _ => self.value.position,
        };
        let outcome = remark.outcome(field.or(self.value.position));
        let document = self.bookmark.open(&self.source.text);
        Ruling::at(self.source.clone(), document, &self.value, outcome).on(Arc::new(bundle.clone()))
    }

    /// Where its spec has this text. One that an ApplicationSet makes has it from the path in that set's template.
    fn place_of(&self, text: &str) -> Position {
        fn search(value: &Value, test: &dyn Fn(&str, &Value) -> bool) -> Option<Position> {
            let mut children = value.entries().chain(value.items().iter().map(|item| ("", item)));
            children.find_map(|(key, it)| test(key, it).then_some(it.position).or_else(|| search(it, test)))
        }
        let parsed = self.bookmark.open(&self.source.text).parse().map_or(Value::null(), |it| it.value);
        let (spec, has_text) = (parsed.get("spec"), |_: &str, it: &Value| it.str() == text);
        let path_of_set = || search(spec.get("template"), &|key, _| key == "path");
        let path = spec.get("path").if_set().or(spec.get("source").get("path").if_set()).filter(|it| it.str() == text);
        path.map(|it| it.position).or_else(|| search(spec, &has_text)).or_else(path_of_set).unwrap_or(Position::NONE)
    }

    pub fn declaration(&self) -> Declaration {
        Declaration::at(self.source.clone(), self.bookmark.open(&self.source.text), &self.value)
    }
}
