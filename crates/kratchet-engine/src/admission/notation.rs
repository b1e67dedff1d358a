//! The server returns a quantity in the notation that it was sent in: `1024` never becomes `1Ki`. Decoding here gives
//! each amount one spelling, so the notation is noted before, and put back in the admitted object.

use kratchet_catalog::{Node, Shape};
use kratchet_core::Quantity;
use kratchet_syntax::Value;
use rustc_hash::FxHashMap;

/// For an amount as decoding spells it, the server's spelling. Of two notations for one amount the first counts.
pub(super) struct Notations(FxHashMap<String, String>);

impl Notations {
    pub fn of(root: &Node, body: &mut Value) -> Self {
        let mut spellings = FxHashMap::default();
        each_quantity(root, body, &mut |value| {
            let text = value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_owned());
            if let Some(amount) = Quantity::parse(&text).filter(|it| it.is_whole() && it.count_of(0).is_some()) {
                spellings.entry(amount.to_string()).or_insert_with(|| in_notation_of(&text, amount.units()));
            }
        });
        Self(spellings)
    }

    pub fn restore(&self, root: &Node, object: &mut Value) {
        each_quantity(root, object, &mut |value| {
            if let Some(spelling) = self.0.get(value.str()) {
                value.assign(spelling.as_str());
            }
        });
    }
}

fn in_notation_of(text: &str, units: i128) -> String {
    let has_exponent = text.contains(['e', 'E']) && text.ends_with(|last: char| last.is_ascii_digit());
    let (base, suffixes) = match text.ends_with('i') {
        true if units.abs() >= 1024 => (1024, ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"]),
        _ if has_exponent => (1000, ["e3", "e6", "e9", "e12", "e15", "e18"]),
        _ => (1000, ["k", "M", "G", "T", "P", "E"]),
    };
    let (mut number, mut suffix) = (units, "");
    for larger in suffixes {
        if number == 0 || number % base != 0 {
            break;
        }
        (number, suffix) = (number / base, larger);
    }
    format!("{number}{suffix}")
}

fn each_quantity(node: &Node, value: &mut Value, visit: &mut dyn FnMut(&mut Value)) {
    match node.shape {
        Shape::Quantity => visit(value),
        Shape::List(item) => value.as_list_mut().into_iter().flatten().for_each(|it| each_quantity(item, it, visit)),
        shape => {
            for (name, member) in value.as_map_mut().into_iter().flat_map(|map| map.iter_mut()) {
                let inner = match shape {
                    Shape::Struct(fields) => fields.field_in_any_release(name).map(|field| &field.node),
                    Shape::Map(values) => Some(values),
                    _ => None,
                };
                inner.into_iter().for_each(|inner| each_quantity(inner, member, visit));
            }
        }
    }
}
