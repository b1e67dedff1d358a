//! From the syntax of a type to its meaning, across packages.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use tree_sitter::Node;

use super::fields::{Declared, Member};
use super::{Field, Place, StructId, Type, usual};
use crate::file::{children, line_of};
use crate::imports::Import;
use crate::module::Module;
use crate::package::{CODECS, File, IS_ZERO, Package};
use crate::{SourceFile, Sources, StructField};

/// Types nest less deeply than this, unless they are made to exhaust the stack.
const DEEPEST: usize = 200;

pub struct Resolver<'s> {
    pub sources: &'s dyn Sources,
    pub structs: Vec<Declared>,
    /// By folder; by import path for an outline.
    packages: FxHashMap<PathBuf, Rc<Loaded>>,
    named: FxHashMap<(PathBuf, String), Resolved>,
    depth: usize,
}

pub struct Loaded {
    pub package: Package,
    key: PathBuf,
    /// Empty for a package that was not reached through an import.
    import: String,
    methods: FxHashSet<String>,
}

#[derive(Clone)]
pub struct Resolved {
    pub kind: Type,
    /// A struct that embeds it inherits these.
    has_codec: bool,
    has_is_zero: bool,
}

/// Where a type is written.
#[derive(Clone, Copy)]
struct Scope<'a> {
    module: &'a Module,
    loaded: &'a Loaded,
    file: &'a File,
    source: &'a SourceFile,
}

impl From<Type> for Resolved {
    fn from(kind: Type) -> Self {
        Self { has_codec: matches!(kind, Type::Codec(_)), has_is_zero: false, kind }
    }
}

fn unknown(why: String) -> Resolved {
    Type::Unknown(why.into()).into()
}

impl<'s> Resolver<'s> {
    pub fn new(sources: &'s dyn Sources) -> Self {
        Self { sources, structs: Vec::new(), packages: FxHashMap::default(), named: FxHashMap::default(), depth: 0 }
    }

    pub fn package_in(&mut self, folder: &Path, import: &str) -> Rc<Loaded> {
        let sources = self.sources;
        self.load(sources.canonical(folder), import, || Package::read(sources, folder))
    }

    fn load(&mut self, key: PathBuf, import: &str, read: impl FnOnce() -> Package) -> Rc<Loaded> {
        let loaded = self.packages.entry(key.clone()).or_insert_with(|| {
            let package = read();
            Rc::new(Loaded { methods: package.json_methods(), package, key, import: import.to_owned() })
        });
        Rc::clone(loaded)
    }

    fn imported(&mut self, module: &Module, import: &str) -> Option<Rc<Loaded>> {
        let outline = |text: &str| Package::of([(text.to_owned(), None)]);
        match module.folder_of(self.sources, import) {
            Some(folder) => Some(self.package_in(&folder, import)),
            None => usual::outline(import).map(|text| self.load(import.into(), import, || outline(text))),
        }
    }

    pub fn named(&mut self, module: &Module, loaded: &Loaded, name: &str) -> Resolved {
        let key = (loaded.key.clone(), name.to_owned());
        if let Some(known) = self.named.get(&key).cloned().or_else(|| Some(usual::known(&loaded.import, name)?.into()))
        {
            return known;
        }
        if let Some(fault) = &loaded.package.fault {
            return unknown(fault.clone());
        }
        let full_name = format!("{}.{name}", loaded.package.name);
        let Some((file, source, spec)) = loaded.package.find(name) else {
            return unknown(absence(loaded, name, &full_name));
        };
        let has = |method: &&str| loaded.methods.contains(&format!("{name}.{method}"));
        let (scope, body) = (Scope { module, loaded, file, source }, spec.child_by_field_name("type").unwrap_or(spec));
        let mut resolved = if CODECS.iter().any(has) {
            Resolved { has_codec: true, ..unknown(format!("{full_name} marshals itself")) }
        } else if body.kind() == "struct_type" {
            let id = self.reserve();
            self.named.insert(key.clone(), Resolved { has_is_zero: has(&IS_ZERO), ..Type::Struct(id).into() });
            self.structure(scope, body, id)
        } else {
            self.named.insert(key.clone(), unknown(format!("{full_name} is made of itself")));
            match self.resolve(scope, body) {
                aliased if spec.kind() == "type_alias" => aliased,
                // A defined type leaves the methods behind, but not those that an embedded field brings.
                Resolved { has_codec: true, .. } => {
                    unknown(format!("{full_name} is defined by a type that marshals itself"))
                }
                underlying => underlying.kind.into(),
            }
        };
        resolved.has_is_zero |= has(&IS_ZERO);
        self.named.insert(key, resolved.clone());
        resolved
    }

    fn reserve(&mut self) -> StructId {
        self.structs.push(Declared::default());
        StructId(self.structs.len() - 1)
    }

    fn resolve(&mut self, scope: Scope<'_>, node: Node<'_>) -> Resolved {
        self.depth += 1;
        let resolved =
            if self.depth > DEEPEST { unknown("it is nested too deeply".into()) } else { self.meaning(scope, node) };
        self.depth -= 1;
        resolved
    }

    fn meaning(&mut self, scope: Scope<'_>, node: Node<'_>) -> Resolved {
        let text = scope.source.text_of(node);
        let parts: Vec<Node<'_>> = children(node).into_iter().filter(|it| it.kind() != "comment").collect();
        match (node.kind(), &parts[..]) {
            ("type_identifier", _) => self.unqualified(scope, text),
            ("qualified_type", [package, name]) => {
                self.qualified(scope, scope.source.text_of(*package), scope.source.text_of(*name))
            }
            ("parenthesized_type", [inner]) => self.resolve(scope, *inner),
            ("pointer_type", [target]) => {
                let target = self.resolve(scope, *target);
                Resolved { kind: Type::Pointer(target.kind.into()), ..target }
            }
            ("slice_type", [element]) => match self.resolve(scope, *element).kind {
                byte if Some(&byte) == usual::predeclared("byte").as_ref() => Type::Bytes.into(),
                element => Type::Slice(element.into()).into(),
            },
            ("map_type", [_, value]) => Type::Map(self.resolve(scope, *value).kind.into()).into(),
            ("interface_type", []) => Type::Any.into(),
            ("struct_type", _) => {
                let id = self.reserve();
                self.structure(scope, node, id)
            }
            (kind, _) => unknown(format!("{text} is of a kind that is not followed ({})", kind.replace('_', " "))),
        }
    }

    fn unqualified(&mut self, scope: Scope<'_>, name: &str) -> Resolved {
        if scope.loaded.package.mentioning(name).is_none() {
            if let Some(predeclared) = usual::predeclared(name) {
                return predeclared.into();
            }
            for import in scope.source.imports().iter().filter(|import| import.alias == Some(".")) {
                let declares = |it: Rc<Loaded>| it.package.mentioning(name).is_some();
                if usual::known(import.path, name).is_some()
                    || self.imported(scope.module, import.path).is_some_and(declares)
                {
                    return self.exported(scope.module, import.path, name);
                }
            }
        }
        self.named(scope.module, scope.loaded, name)
    }

    fn qualified(&mut self, scope: Scope<'_>, qualifier: &str, name: &str) -> Resolved {
        let mut imports = scope.source.imports();
        imports.retain(|import| import.alias.is_none_or(|alias| alias == qualifier));
        let likeliest = |it: &&Import<'_>| (it.alias.is_none(), it.path.rsplit('/').next() != Some(qualifier));
        let by_path = imports.iter().filter(|import| import.may_be_called(qualifier)).min_by_key(likeliest);
        let mut is_called =
            |it: &&Import<'_>| self.imported(scope.module, it.path).is_some_and(|it| it.package.name == qualifier);
        match by_path.or_else(|| imports.iter().find(&mut is_called)) {
            Some(import) => self.exported(scope.module, import.path, name),
            None => unknown(format!("the package of {qualifier}.{name} is not found")),
        }
    }

    fn exported(&mut self, module: &Module, import: &str, name: &str) -> Resolved {
        if let Some(known) = usual::known(import, name) {
            return known.into();
        }
        match self.imported(module, import) {
            Some(loaded) => self.named(module, &loaded, name),
            None => unknown(no_source(import, name)),
        }
    }

    fn structure(&mut self, scope: Scope<'_>, node: Node<'_>, id: StructId) -> Resolved {
        let mut whole = Resolved::from(Type::Struct(id));
        let mut members = Vec::new();
        for declared in scope.source.struct_fields(node) {
            let mut words = declared.tag("json").unwrap_or_default().split(',');
            let (tag, options) = (words.next().unwrap_or_default(), words.collect::<Vec<_>>());
            let StructField { names, spelling, written, .. } = &declared;
            let (is_embedded, is_left_out) = (names.is_empty(), tag == "-" && options.is_empty());
            if !is_embedded && (is_left_out || !names.iter().copied().any(is_exported)) {
                continue;
            }
            let mut resolved = self.resolve(scope, *written);
            if is_embedded && resolved.has_codec {
                whole = Resolved { has_codec: true, ..resolved.clone() };
            }
            whole.has_is_zero |= is_embedded && resolved.has_is_zero;
            if declared.is_embedded_pointer {
                resolved.kind = Type::Pointer(resolved.kind.into());
            }
            let has = |option: &str| options.contains(&option);
            let is_scalar = matches!(
                resolved.kind.without_pointers(),
                Type::Bool | Type::Int { .. } | Type::Float32 | Type::Float64 | Type::String
            );
            if has("omitzero") && resolved.has_is_zero {
                resolved = unknown(format!("{spelling} decides itself when it is zero"));
            } else if has("string") && is_scalar {
                resolved = unknown("its tag has the option `string`".into());
            }
            let is_struct = matches!(resolved.kind.without_pointers(), Type::Struct(_) | Type::Unknown(_));
            let own_name = spelling.rsplit('.').next().filter(|_| is_embedded && !is_left_out);
            let encoded =
                names.iter().copied().chain(own_name).filter(|name| is_exported(name) || is_embedded && is_struct);
            members.extend(encoded.map(|name| Member {
                is_tagged: !tag.is_empty(),
                is_embedded,
                field: Field {
                    json_name: if tag.is_empty() { name } else { tag }.to_owned(),
                    kind: resolved.kind.clone(),
                    spelling: (*spelling).to_owned(),
                    omits_empty: has("omitempty"),
                    omits_zero: has("omitzero"),
                    behind: Vec::new(),
                    place: scope.place(declared.line),
                },
            }));
        }
        self.structs[id.0] = Declared { members, place: scope.place(line_of(node)) };
        whole
    }
}

impl Scope<'_> {
    fn place(&self, line: usize) -> Option<Place> {
        self.file.path.clone().map(|file| Place { file, line })
    }
}

fn is_exported(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

fn no_source(import: &str, name: &str) -> String {
    format!("the source of {import}.{name} is not found; run `go mod download` or `go mod vendor`")
}

fn absence(loaded: &Loaded, name: &str, full_name: &str) -> String {
    let fault = |file: &File| Some((file.path.clone()?, file.parsed()?.source.syntax_errors().next()?));
    match loaded.package.mentioning(name).and_then(fault) {
        Some((path, line)) => format!("{}:{line} does not parse", path.display()),
        None if loaded.package.files.iter().all(|file| file.path.is_none()) => no_source(&loaded.import, name),
        None => format!("{full_name} is not declared"),
    }
}
