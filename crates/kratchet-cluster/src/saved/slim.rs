//! Takes from a CRD what no verdict depends on. What is left is still a CRD that a server accepts.

use kratchet_syntax::Value;

/// A CRD in a group of Kubernetes is refused without it.
const APPROVAL: &str = "api-approved.kubernetes.io";

pub fn definition(crd: &Value) -> Value {
    let mut metadata = Value::from([("name", crd.get("metadata").get("name").clone())]);
    if let Some(approval) = crd.get("metadata").get("annotations").get(APPROVAL).as_str() {
        metadata.child("annotations").set(APPROVAL, approval);
    }
    let mut spec = crd.get("spec").clone();
    if let Some(client) = spec.get_mut("conversion").and_then(|it| it.get_mut("webhook")?.get_mut("clientConfig")) {
        client.remove("caBundle");
    }
    for version in spec.items_mut("versions") {
        version.remove("additionalPrinterColumns");
        version.get_mut("schema").and_then(|it| it.get_mut("openAPIV3Schema")).into_iter().for_each(drop_prose);
    }
    Value::from([
        ("apiVersion", "apiextensions.k8s.io/v1".into()),
        ("kind", "CustomResourceDefinition".into()),
        ("metadata", metadata),
        ("spec", spec),
    ])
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
