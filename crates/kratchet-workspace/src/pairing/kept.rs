//! How an old object is kept: as text, which takes a fraction of the memory of a tree.

use std::ops::Range;
use std::sync::Arc;

use kratchet_syntax::Value;
use kratchet_syntax::read::{self, Document};

use crate::input::Source;

#[derive(Clone)]
pub(crate) enum Kept {
    /// A document that is sent as it is written.
    Written(Arc<Source>, Range<usize>),
    Json(Box<str>),
}

impl Kept {
    pub fn written(source: &Arc<Source>, document: &Document<'_>) -> Self {
        Self::Written(source.clone(), document.bookmark(&source.text).bytes())
    }

    pub fn text(&self) -> &str {
        match self {
            Self::Written(source, bytes) => &source.text[bytes.clone()],
            Self::Json(json) => json,
        }
    }

    /// Without positions.
    pub fn object(&self) -> Result<Value, read::SyntaxError> {
        match self {
            Self::Written(..) => read::parse(self.text()).map(Value::detached),
            Self::Json(json) => read::parse_json(json),
        }
    }

    /// Most objects of a change are as they were, and a copy of the new one is quicker than the parser.
    pub fn object_beside(&self, new: &Value, source: &Source, document: &Document<'_>) -> Option<Value> {
        let is_same =
            matches!(self, Self::Written(..)) && source.role.is_sent_as_written() && self.text() == document.text;
        if is_same { Some(new.working_copy()) } else { self.object().ok() }
    }
}
