//! Which fields of a struct are encoded, by the rules of `encoding/json`.

use rustc_hash::FxHashMap;

use super::{Field, Struct, StructId, Type};

/// A struct as it is declared.
#[derive(Default)]
pub struct Declared {
    pub members: Vec<Member>,
    pub place: Option<super::Place>,
}

pub struct Member {
    pub field: Field,
    pub is_tagged: bool,
    pub is_embedded: bool,
}

/// Of the fields with one name the shallowest wins, then the tagged one; with a tie none is encoded.
pub fn flatten(all: &[Declared], id: StructId) -> Struct {
    let mut flat = Struct { place: all[id.0].place.clone(), ..Struct::default() };
    let mut found = Vec::new();
    collect(all, &mut vec![id], &[], &mut found, &mut flat);
    let mut best: FxHashMap<&str, (Rank, usize)> = FxHashMap::default();
    for (rank, field) in &found {
        let (least, count) = best.entry(&field.json_name).or_insert((*rank, 0));
        if rank < least {
            (*least, *count) = (*rank, 0);
        }
        *count += usize::from(rank == least);
    }
    let winners = found.iter().filter(|(rank, field)| best.get(field.json_name.as_str()) == Some(&(*rank, 1)));
    flat.fields = winners.map(|(_, field)| field.clone()).collect();
    flat
}

/// The depth, and whether the name is not from a tag.
type Rank = (usize, bool);

fn collect(
    all: &[Declared],
    way: &mut Vec<StructId>,
    behind: &[String],
    found: &mut Vec<(Rank, Field)>,
    flat: &mut Struct,
) {
    let Some(id) = way.last().copied() else { return };
    for Member { field, is_tagged, is_embedded } in &all[id.0].members {
        match field.kind.without_pointers() {
            Type::Struct(inner) if *is_embedded && !is_tagged => {
                let pointer = matches!(field.kind, Type::Pointer(_)).then(|| field.json_name.clone());
                if !way.contains(inner) {
                    way.push(*inner);
                    collect(all, way, &behind.iter().cloned().chain(pointer).collect::<Vec<_>>(), found, flat);
                    way.pop();
                }
            }
            Type::Unknown(why) if *is_embedded && !is_tagged => flat.unknown_part = Some(why.clone()),
            _ => found.push(((way.len(), !is_tagged), Field { behind: behind.to_vec(), ..field.clone() })),
        }
    }
}
