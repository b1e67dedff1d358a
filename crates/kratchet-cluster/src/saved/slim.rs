//! Takes from a stored object what no verdict depends on, and what changes by itself.

use kratchet_core::apply::client_side::LAST_APPLIED;
use kratchet_syntax::Value;

use super::secrets;

/// A CRD in a group of Kubernetes is refused without it.
const APPROVAL: &str = "api-approved.kubernetes.io";

/// A shorter `caBundle` is a placeholder, which excuses the same placeholder in an update.
const SHORTEST_CERTIFICATE: usize = 256;

/// The groups in whose `status` a controller reports on its last run.
const POLICY_GROUPS: [&str; 4] =
    ["admissionregistration.k8s.io", "constraints.gatekeeper.sh", "kyverno.io", "policies.kyverno.io"];

/// For a snapshot.
pub fn object(mut object: Value) -> Value {
    let metadata = object.child("metadata");
    for name in ["generation", "managedFields", "resourceVersion", "selfLink"] {
        metadata.remove(name);
    }
    metadata.get_mut("annotations").and_then(|annotations| annotations.remove(LAST_APPLIED));
    let group = object.get("apiVersion").str().split_once('/').map_or("", |(group, _)| group);
    if POLICY_GROUPS.contains(&group) {
        object.remove("status");
        object.items_mut("webhooks").iter_mut().for_each(drop_certificate);
    }
    secrets::remove_from(&mut object);
    object
}

/// For a snapshot, where it is also the old object of an update.
pub fn stored_definition(mut crd: Value) -> Value {
    if let Some(webhook) = crd.child("spec").get_mut("conversion").and_then(|it| it.get_mut("webhook")) {
        drop_certificate(webhook);
    }
    slim_versions(crd.child("spec"));
    for condition in crd.get_mut("status").into_iter().flat_map(|status| status.items_mut("conditions")) {
        condition.as_map_mut().into_iter().for_each(|it| it.retain(|name, _| matches!(name, "type" | "status")));
    }
    crd.get_mut("status").and_then(|status| status.remove("observedGeneration"));
    crd.set("apiVersion", "apiextensions.k8s.io/v1");
    object(crd)
}

fn drop_certificate(webhook: &mut Value) {
    let client = webhook.get_mut("clientConfig").filter(|it| it.get("caBundle").str().len() >= SHORTEST_CERTIFICATE);
    client.and_then(|client| client.remove("caBundle"));
}

/// What is left is still a CRD that a server accepts.
pub fn definition(crd: &Value) -> Value {
    let mut metadata = Value::from([("name", crd.get("metadata").get("name").clone())]);
    if let Some(approval) = crd.get("metadata").get("annotations").get(APPROVAL).as_str() {
        metadata.child("annotations").set(APPROVAL, approval);
    }
    let mut spec = crd.get("spec").clone();
    if let Some(client) = spec.get_mut("conversion").and_then(|it| it.get_mut("webhook")?.get_mut("clientConfig")) {
        client.remove("caBundle");
    }
    slim_versions(&mut spec);
    Value::from([
        ("apiVersion", "apiextensions.k8s.io/v1".into()),
        ("kind", "CustomResourceDefinition".into()),
        ("metadata", metadata),
        ("spec", spec),
    ])
}

fn slim_versions(spec: &mut Value) {
    for version in spec.items_mut("versions") {
        version.remove("additionalPrinterColumns");
        version.get_mut("schema").and_then(|it| it.get_mut("openAPIV3Schema")).into_iter().for_each(drop_prose);
    }
}

/// It follows only keywords that hold schemas, since a property or a default may be called `description` too.
fn drop_prose(schema: &mut Value) {
    let Some(keywords) = schema.as_map_mut() else { return };
    keywords.retain(|keyword, _| !matches!(keyword, "description" | "title" | "example" | "externalDocs"));
    for (keyword, value) in keywords.iter_mut() {
        match keyword {
            "items" | "additionalProperties" | "not" => drop_prose(value),
            "allOf" | "anyOf" | "oneOf" => value.as_list_mut().into_iter().flatten().for_each(drop_prose),
            "properties" => {
                value.as_map_mut().into_iter().flat_map(|it| it.iter_mut()).for_each(|(_, it)| drop_prose(it))
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use kratchet_syntax::read::parse;

    #[test]
    fn prose_goes_and_data_of_the_same_name_stays() {
        let schema = |prose: &str| {
            parse(&format!(
                "{{{prose} properties: {{
                    description: {{{prose} type: object, default: {{title: a}}, enum: [{{example: b}}]}},
                    list: {{items: {{{prose} anyOf: [{{{prose} not: {{{prose}}}}}]}}}},
                    map: {{additionalProperties: {{{prose} type: string}}}}}}}}"
            ))
            .unwrap()
        };
        let mut slimmed = schema("description: d, title: t, example: 1, externalDocs: {url: u},");
        super::drop_prose(&mut slimmed);
        assert_eq!(slimmed, schema(""));
    }
}
