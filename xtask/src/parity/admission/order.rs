//! The server runs mutating policies in an order that it draws whenever a policy changes. kratchet goes by their names.

use serde_json::Value as Json;

/// The context once for each order of its mutating policies, which are renamed to sort so.
pub fn all(context: &[&Json]) -> Vec<Vec<Json>> {
    let policies = context.iter().filter(|object| object["kind"] == "MutatingAdmissionPolicy");
    let names: Vec<&str> = policies.filter_map(|policy| policy["metadata"]["name"].as_str()).collect();
    let in_order = |order: Vec<&str>| context.iter().map(|object| renamed(object, &order)).collect();
    permutations(&names).into_iter().map(in_order).collect()
}

fn renamed(object: &Json, order: &[&str]) -> Json {
    let mut object = object.clone();
    let name = match object["kind"].as_str() {
        Some("MutatingAdmissionPolicy") => &mut object["metadata"]["name"],
        Some("MutatingAdmissionPolicyBinding") => &mut object["spec"]["policyName"],
        _ => return object,
    };
    if let Some(rank) = order.iter().position(|it| name.as_str() == Some(*it)) {
        *name = format!("rank-{rank}").into();
    }
    object
}

fn permutations<'a>(names: &[&'a str]) -> Vec<Vec<&'a str>> {
    let Some((name, others)) = names.split_first() else { return vec![Vec::new()] };
    let insertions = |rest: Vec<&'a str>| (0..=rest.len()).map(move |at| [&rest[..at], &[*name], &rest[at..]].concat());
    permutations(others).into_iter().flat_map(insertions).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_binding_follows_its_policy_through_every_order() {
        let policy = |name: &str| json!({"kind": "MutatingAdmissionPolicy", "metadata": {"name": name}});
        let binding = json!({"kind": "MutatingAdmissionPolicyBinding", "spec": {"policyName": "a"}});
        let orders = all(&[&policy("a"), &policy("b"), &policy("c"), &binding]);
        assert!(orders.iter().all(|it| it[0]["metadata"]["name"] == it[3]["spec"]["policyName"]));
        let distinct: std::collections::HashSet<_> = orders.iter().collect();
        assert_eq!(distinct.len(), 6);
    }
}
