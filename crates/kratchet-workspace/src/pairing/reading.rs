//! Reads the old objects of one source.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::anyhow;
use kratchet_engine::Identity;

use super::{Kept, Old, Sender};
use crate::context;
use crate::gitops::stand_in_for_decryption;
use crate::input::{Item, Piece};

pub struct Reading<'a> {
    pub sender: Arc<Sender>,
    /// For objects that name none.
    pub namespace: &'a str,
    /// An input has the same text, and is parsed in its turn.
    pub is_unchanged: bool,
}

type Objects = Vec<anyhow::Result<(Identity, Old)>>;

impl Reading<'_> {
    pub fn objects_of(&self, piece: &Piece<'_>) -> Objects {
        let head = self.is_unchanged.then(|| piece.head()).flatten();
        let mut by_head = head.map(|head| self.read(&head)).unwrap_or_default();
        match by_head.as_mut_slice() {
            [Ok((_, Old { kept: kept @ Kept::Written(..), .. }))] => {
                *kept = Kept::written(piece.source, &piece.document);
                by_head
            }
            _ => self.read(piece),
        }
    }

    fn read(&self, piece: &Piece<'_>) -> Objects {
        let (source, mut found) = (piece.source, Vec::with_capacity(1));
        piece.read(|item| match item {
            Item::Object { document, mut value, .. } => {
                let is_encrypted = stand_in_for_decryption(&mut value);
                context::restore(source, &mut value);
                let has_resource_version = value.get("metadata").has("resourceVersion");
                let is_as_written = piece.is_just(&document) && !is_encrypted && !has_resource_version;
                let kept =
                    if is_as_written { Kept::written(source, &document) } else { Kept::Json(value.to_string().into()) };
                let (line, has_heir) = (document.locate(value.position).0 as u32, AtomicBool::new(false));
                let old = Old { sender: self.sender.clone(), kept, line, has_resource_version, has_heir };
                found.push(Ok((Identity::of(&value, source.namespace(self.namespace)), old)));
            }
            Item::Broken(error) if !self.is_unchanged => {
                found.push(Err(anyhow!("cannot read an old object in {}: {error}", piece.place(error.position))));
            }
            Item::Broken(_) | Item::RefusedList(_) | Item::Skipped(_) => {}
        });
        found
    }
}
