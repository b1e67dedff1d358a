use crate::Kind;

pub(crate) static KINDS: &[&Kind] = &[];
