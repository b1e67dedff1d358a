//! What the generators of Kubernetes see in a package: its types with their `+tags`, and their life cycles.

use std::collections::BTreeMap;

use kratchet_go::{Comment, Expression, Import, SourceFile, StructField, TypeBody};

use crate::descriptors::model::KindName;

#[derive(Default)]
pub struct Package {
    /// Such as `core.v1`.
    pub name: String,
    /// The API group.
    pub group: String,
    pub types: BTreeMap<String, Declaration>,
    /// By type.
    pub life_cycles: BTreeMap<String, LifeCycle>,
}

#[derive(Default)]
pub struct Declaration {
    pub tags: Tags,
    /// For a type that is no struct.
    pub underlying: Option<String>,
    pub members: Vec<Member>,
}

pub struct Member {
    pub tags: Tags,
    /// Named types are qualified, as in `[]*core.v1.Container`.
    pub go_type: String,
    pub json: Option<String>,
    pub patch_strategy: Option<String>,
    pub patch_key: Option<String>,
}

/// What the methods `APILifecycle…` return. The numbers are minor releases.
#[derive(Clone, Default)]
pub struct LifeCycle {
    pub deprecated: Option<u8>,
    pub removed: Option<u8>,
    pub replacement: Option<KindName>,
}

#[derive(Default)]
pub struct Tags(Vec<String>);

impl Tags {
    fn among(comments: &[Comment<'_>]) -> Self {
        let tags = comments.iter().filter_map(|comment| comment.text.strip_prefix("//")?.trim().strip_prefix('+'));
        Self(tags.map(str::to_owned).collect())
    }

    pub fn has(&self, tag: &str) -> bool {
        self.0.iter().any(|it| it == tag)
    }

    pub fn values(&self, name: &str) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(move |tag| tag.strip_prefix(name)?.strip_prefix('='))
    }

    pub fn value(&self, name: &str) -> Option<&str> {
        self.values(name).next()
    }
}

impl Package {
    pub fn new(name: String) -> Self {
        Self { name, ..Self::default() }
    }

    pub fn add_file(&mut self, file: &SourceFile) {
        let imports = file.imports();
        for declared in file.declarations() {
            if let Some(body) = declared.type_body() {
                let mut declaration = Declaration { tags: Tags::among(&declared.comments), ..Declaration::default() };
                match body {
                    TypeBody::Struct(fields) => {
                        declaration.members = fields.iter().map(|field| self.member(field, &imports)).collect();
                    }
                    TypeBody::Other(spelling) => declaration.underlying = Some(self.qualified(spelling, &imports)),
                }
                self.types.insert(declared.name, declaration);
            } else if let Some((receiver, stage)) = declared.name.split_once(".APILifecycle") {
                self.life_cycles.entry(receiver.into()).or_default().add(stage, &declared.values());
            } else if declared.name == "GroupName" {
                self.group = declared.values().first().and_then(|it| it.string()).unwrap_or_default().into();
            }
        }
    }

    fn member(&self, field: &StructField<'_>, imports: &[Import<'_>]) -> Member {
        let star = if field.is_embedded_pointer { "*" } else { "" };
        let tag = |key| field.tag(key).map(str::to_owned);
        Member {
            tags: Tags::among(&field.doc),
            go_type: format!("{star}{}", self.qualified(field.spelling, imports)),
            json: tag("json"),
            patch_strategy: tag("patchStrategy"),
            patch_key: tag("patchMergeKey"),
        }
    }

    /// An imported package is named by the last two parts of its path, such as `meta.v1`.
    fn qualified(&self, go_type: &str, imports: &[Import<'_>]) -> String {
        let (wrappers, name) = go_type.split_at(go_type.rfind([']', '*']).map_or(0, |end| end + 1));
        let imported = |qualifier| {
            let mut folders = imports.iter().find(|import| import.may_be_called(qualifier))?.path.rsplit('/');
            let (last, parent) = (folders.next()?, folders.next()?);
            Some(format!("{parent}.{last}"))
        };
        match name.split_once('.') {
            Some((qualifier, name)) => format!("{wrappers}{}.{name}", imported(qualifier).unwrap_or(qualifier.into())),
            None if name.starts_with(char::is_uppercase) => format!("{wrappers}{}.{name}", self.name),
            None => go_type.into(),
        }
    }
}

impl LifeCycle {
    fn add(&mut self, stage: &str, returned: &[Expression<'_>]) {
        match (stage, returned) {
            ("Deprecated", [_, minor]) => self.deprecated = minor.text().parse().ok(),
            ("Removed", [_, minor]) => self.removed = minor.text().parse().ok(),
            ("Replacement", [kind]) => self.replacement = kind_name(*kind),
            _ => {}
        }
    }
}

fn kind_name(literal: Expression<'_>) -> Option<KindName> {
    let part = |name| literal.field(name)?.string();
    Some(KindName::new(part("Group")?, part("Version")?, part("Kind")?))
}
