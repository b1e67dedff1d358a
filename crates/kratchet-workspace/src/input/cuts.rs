//! Cuts sources into pieces that can be parsed in parallel.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Piece, Source};

/// From this size on a `List` is cut into its items before it is parsed.
const LARGE_DOCUMENT: usize = 256 * 1024;

/// Pieces in their order, in less memory than a list of them takes.
pub(crate) struct Cuts<'a>(Vec<Stretch<'a>>);

enum Stretch<'a> {
    DocumentsOf(&'a Arc<Source>),
    Pieces(Vec<Piece<'a>>),
}

pub fn pieces(sources: &[Arc<Source>]) -> Vec<Piece<'_>> {
    Cuts::of(sources).to_vec()
}

impl<'a> Cuts<'a> {
    pub fn of(sources: &'a [Arc<Source>]) -> Self {
        Self(sources.par_iter().map(Stretch::of).collect())
    }

    pub fn count(&self) -> usize {
        let count = |stretch: &Stretch<'_>| match stretch {
            Stretch::DocumentsOf(source) => source.documents().len(),
            Stretch::Pieces(pieces) => pieces.len(),
        };
        self.0.iter().map(count).sum()
    }

    pub fn pieces(&self) -> impl Iterator<Item = Piece<'a>> {
        self.0.iter().flat_map(|stretch| {
            let (source, pieces) = match stretch {
                Stretch::DocumentsOf(source) => (Some(*source), &[][..]),
                Stretch::Pieces(pieces) => (None, &pieces[..]),
            };
            source.into_iter().flat_map(documents_of).chain(pieces.iter().cloned())
        })
    }

    pub fn batches(&self, size: usize) -> impl Iterator<Item = Vec<Piece<'a>>> {
        let mut pieces = self.pieces();
        std::iter::from_fn(move || Some(Vec::from_iter(pieces.by_ref().take(size))).filter(|batch| !batch.is_empty()))
    }

    pub fn to_vec(&self) -> Vec<Piece<'a>> {
        let mut pieces = Vec::with_capacity(self.count());
        self.pieces().for_each(|piece| pieces.push(piece));
        pieces
    }
}

impl<'a> From<Vec<Piece<'a>>> for Cuts<'a> {
    fn from(pieces: Vec<Piece<'a>>) -> Self {
        Self(vec![Stretch::Pieces(pieces)])
    }
}

impl<'a> Stretch<'a> {
    fn of(source: &'a Arc<Source>) -> Self {
        let is_large = |piece: &Piece<'_>| piece.document.text.len() >= LARGE_DOCUMENT;
        if !documents_of(source).any(|piece| is_large(&piece)) {
            return Self::DocumentsOf(source);
        }
        let cut = |piece: Piece<'a>| is_large(&piece).then(|| piece.items()).flatten().unwrap_or_else(|| vec![piece]);
        let joined = documents_of(source).map(cut).reduce(|mut all, more| {
            all.extend(more);
            all
        });
        Self::Pieces(joined.unwrap_or_default())
    }
}

fn documents_of(source: &Arc<Source>) -> impl Iterator<Item = Piece<'_>> {
    source.documents().map(|document| Piece::whole(source, document))
}
