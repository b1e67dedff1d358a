//! The declarations of a Go package, with their `+tags`.

use std::collections::BTreeMap;

use super::between;

#[derive(Default)]
pub struct Package {
    /// Such as `core.v1`.
    pub name: String,
    /// The API group.
    pub group: String,
    pub types: BTreeMap<String, Declaration>,
    /// What the methods `APILifecycle…` return, by type and by the rest of the method's name.
    pub lifecycle: BTreeMap<(String, String), String>,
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
    /// What stands between the backquotes.
    pub annotations: String,
}

#[derive(Default)]
pub struct Tags(Vec<String>);

impl Tags {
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

impl Member {
    pub fn annotation(&self, name: &str) -> Option<&str> {
        between(&self.annotations, &format!("{name}:\""), "\"")
    }
}

impl Package {
    pub fn new(name: String) -> Self {
        Self { name, ..Self::default() }
    }

    pub fn add_file(&mut self, text: &str) {
        let imports = imports(text);
        let (mut tags, mut open_struct) = (Tags::default(), None::<(&str, Declaration)>);
        let mut lines = text.lines();
        while let Some(line) = lines.next() {
            if let Some(comment) = line.trim().strip_prefix("//") {
                tags.0.extend(comment.trim().strip_prefix('+').map(str::to_owned));
                continue;
            }
            // The tags of a type may stand in a block of their own above its comment.
            if line.is_empty() && open_struct.is_none() {
                continue;
            }
            let tags = std::mem::take(&mut tags);
            let words: Vec<&str> = line.split('`').next().unwrap_or_default().split_whitespace().collect();
            match (&mut open_struct, words.as_slice()) {
                (Some(_), ["}"]) => self.types.extend(open_struct.take().map(|(name, it)| (name.to_owned(), it))),
                (Some((_, declaration)), [.., go_type]) => {
                    let go_type = self.qualified(go_type, &imports);
                    let member = |annotations: &str| Member { tags, go_type, annotations: annotations.into() };
                    declaration.members.extend(between(line, "`", "`").map(member));
                }
                (None, ["type", name, "struct", "{"]) => {
                    open_struct = Some((*name, Declaration { tags, ..Declaration::default() }));
                }
                (None, ["type", name, "=", go_type, ..] | ["type", name, go_type, ..]) => {
                    let underlying = (!go_type.starts_with("struct")).then(|| self.qualified(go_type, &imports));
                    self.types.insert((*name).into(), Declaration { tags, underlying, members: Vec::new() });
                }
                (None, ["const", "GroupName", "=", group]) => self.group = group.trim_matches('"').into(),
                (None, ["func", _, receiver, method, ..]) => {
                    if let Some(stage) = between(method, "APILifecycle", "(") {
                        let key = (receiver.trim_matches(['*', ')']).into(), stage.into());
                        let body = lines.by_ref().take_while(|line| *line != "}");
                        self.lifecycle.insert(key, body.filter(|line| !line.trim().starts_with("//")).collect());
                    }
                }
                _ => {}
            }
        }
    }

    fn qualified(&self, go_type: &str, imports: &BTreeMap<&str, String>) -> String {
        let (wrappers, name) = go_type.split_at(go_type.rfind([']', '*']).map_or(0, |end| end + 1));
        match name.split_once('.') {
            Some((alias, name)) => format!("{wrappers}{}.{name}", imports.get(alias).map_or(alias, String::as_str)),
            None if name.starts_with(char::is_uppercase) => format!("{wrappers}{}.{name}", self.name),
            None => go_type.into(),
        }
    }
}

/// From the local name of each import to a name such as `meta.v1`.
fn imports(text: &str) -> BTreeMap<&str, String> {
    let lines = between(text, "import (", ")").or_else(|| between(text, "\nimport ", "\n")).unwrap_or_default().lines();
    let imports = lines.filter_map(|line| {
        let (alias, path) = line.split_once('"')?;
        let mut folders = path.split('"').next()?.rsplit('/');
        let (last, parent) = (folders.next()?, folders.next()?);
        Some((if alias.trim().is_empty() { last } else { alias.trim() }, format!("{parent}.{last}")))
    });
    imports.collect()
}
