//! The writes that a rule or a default is for.

use kratchet_syntax::Value;

use super::source::Source;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operations {
    Both,
    Create,
    Update,
}

impl Operations {
    pub fn load(entry: &Value, source: &mut Source<'_>) -> Self {
        let names = if entry.has("operations") { source.texts(entry, "operations") } else { &[] };
        for name in names.iter().filter(|name| !["CREATE", "UPDATE"].contains(&name.str())) {
            source.fault(name.position, format_args!("an operation is CREATE or UPDATE, not {}", name.brief()));
        }
        match ["CREATE", "UPDATE"].map(|operation| names.iter().any(|name| name.str() == operation)) {
            [true, false] => Self::Create,
            [false, true] => Self::Update,
            _ => Self::Both,
        }
    }

    pub fn include(self, is_update: bool) -> bool {
        self != if is_update { Self::Create } else { Self::Update }
    }
}
