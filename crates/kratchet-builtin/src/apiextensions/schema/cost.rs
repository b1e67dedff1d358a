//! How often a rule can run, and which bounds would make it cheaper.

use kratchet_cel::Estimate;
use kratchet_core::Unique;
use kratchet_crd::{Additional, Type};

use super::node::Node;

/// The keyword that bounds how many values a list or a map holds, and its number.
fn capacity(node: &Node) -> Option<(&'static str, Option<i64>)> {
    match node.schema.kind? {
        Type::Array => Some(("maxItems", node.schema.item_count.max)),
        Type::Object if !matches!(node.schema.additional, Additional::Unset) => {
            Some(("maxProperties", node.schema.property_count.max))
        }
        _ => None,
    }
}

/// How many values of this node one object can have, if every list and map around it has a bound.
pub(super) fn most_runs(node: &Node) -> Option<u64> {
    let times = |product: u64, (_, most): (_, Option<i64>)| Some(product.saturating_mul(most?.max(0).unsigned_abs()));
    node.lineage().skip(1).filter_map(capacity).try_fold(1, times)
}

pub(super) fn advice(node: &Node, estimate: &Estimate, runs: u64) -> String {
    let own = node.field_path();
    let inside = estimate.missing_bounds.iter().map(|bound| {
        let below = bound.path.trim_start_matches("oldSelf").trim_start_matches("self");
        format!("{} on {}", bound.keyword, format!("{own}{below}").trim_start_matches('.'))
    });
    let around = node.lineage().skip(1).filter(|_| runs > 1).filter_map(|above| match capacity(above)? {
        (keyword, None) => Some(format!("{keyword} on {}", above.field_path())),
        _ => None,
    });
    let mut seen = Unique::new();
    let bounds: Vec<String> = inside.take(3).chain(around).filter(|it| seen.insert(it.clone())).collect();
    let each =
        if runs > 1 { format!("it can run {runs} times at {} each, so ", amount(estimate.cost)) } else { "".into() };
    if bounds.is_empty() {
        format!("{each}lower the bounds in the schema or simplify it")
    } else {
        format!("{each}set {}", bounds.join(", "))
    }
}

pub(super) fn amount(cost: u64) -> String {
    if cost == u64::MAX { "more than can be counted".into() } else { cost.to_string() }
}
