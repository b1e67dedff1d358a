//! An operator's admission webhook, with kube-rs and a pack in Rust. It listens on 127.0.0.1:8443:
//! `cargo run -p kratchet --example kube_webhook tls.crt tls.key`.

use std::net::SocketAddr;

use anyhow::Context;
use axum::routing::post;
use axum::{Json, Router};
use axum_server::tls_rustls::RustlsConfig;
use kratchet::pack::{Check, Field, Kind, Pack, Policy, Rule};
use kratchet::{Object, Request, Subresource, Validator};
use kube::core::DynamicObject;
use kube::core::admission::{AdmissionRequest, AdmissionResponse, AdmissionReview};

type Review = AdmissionReview<DynamicObject>;
type Step = fn(&Validator, Request, &Object, AdmissionResponse) -> anyhow::Result<AdmissionResponse>;

/// Earlier releases of the operator took any count, so a stored even one must not block other edits.
static ODD_REPLICAS: Rule = Rule::new("database-odd-replicas").forgive(Policy::Unchanged);
static TEMPLATE: Rule = Rule::new("database-template");

fn database(database: Field) {
    let spec = database.field("spec");
    spec.field("replicas").rule(&ODD_REPLICAS, |replicas| {
        if replicas.as_i64().is_some_and(|count| count % 2 == 0) {
            replicas.invalid("must be odd, so that there is always a majority");
        }
    });
    spec.field("template").rule(&TEMPLATE, |template| template.check(Check::PodTemplate));
}

fn defaults(database: &mut serde_json::Value) {
    if let Some(spec) = database.get_mut("spec").and_then(|spec| spec.as_object_mut()) {
        spec.entry("replicas").or_insert(3.into());
    }
}

fn validator() -> Result<Validator, kratchet::Error> {
    let kind = Kind::new("example.com/v1", "Database", database).defaults(defaults);
    Validator::builder().release("1.34").pack(Pack::new("database").kind(kind)).build()
}

const VALIDATE: Step = |validator, write, _, mut response| {
    let judgement = validator.review(write);
    response.warnings =
        Some(judgement.warnings().iter().chain(judgement.forgiven()).map(ToString::to_string).collect());
    Ok(if judgement.is_allowed() { response } else { response.deny(judgement) })
};

const MUTATE: Step = |validator, write, sent, response| match validator.mutate(write) {
    Some(wanted) => Ok(response.with_patch(json_patch::diff(&sent.to_json(), &wanted.to_json()))?),
    None => Ok(response),
};

fn answer(validator: &Validator, step: Step, review: Review) -> Review {
    let Some(request) = review.request else { return AdmissionResponse::invalid("no request").into_review() };
    let request = AdmissionRequest { types: review.types, ..request };
    admit(validator, step, &request).unwrap_or_else(|error| AdmissionResponse::from(&request).deny(error)).into_review()
}

fn admit(
    validator: &Validator,
    step: Step,
    request: &AdmissionRequest<DynamicObject>,
) -> anyhow::Result<AdmissionResponse> {
    // A delete has no new object.
    let Some(new) = &request.object else { return Ok(request.into()) };
    let (new, old) =
        (Object::from_serialize(new)?, request.old_object.as_ref().map(Object::from_serialize).transpose()?);
    let mut write = old.as_ref().map_or(Request::create(&new), |old| Request::update(old, &new));
    if request.sub_resource.as_deref() == Some("status") {
        write = write.subresource(Subresource::Status);
    }
    step(validator, write, &new, request.into())
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let mut files = std::env::args().skip(1);
    let (certificate, key) = files.next().zip(files.next()).context("give a certificate and its key")?;
    let (tls, validator) = (RustlsConfig::from_pem_file(certificate, key).await?, validator()?);
    let handler = |step: Step| {
        let validator = validator.clone();
        post(move |Json(review)| async move { Json(answer(&validator, step, review)) })
    };
    let routes = Router::new().route("/validate", handler(VALIDATE)).route("/mutate", handler(MUTATE));
    let address = SocketAddr::from(([127, 0, 0, 1], 8443));
    Ok(axum_server::bind_rustls(address, tls).serve(routes.into_make_service()).await?)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn update(step: Step, old: Value, new: Value) -> AdmissionResponse {
        let object = |spec| json!({"apiVersion": "example.com/v1", "kind": "Database", "metadata": {}, "spec": spec});
        let request = json!({
            "uid": "1", "operation": "UPDATE", "userInfo": {}, "object": object(new), "oldObject": object(old),
            "kind": {"group": "example.com", "version": "v1", "kind": "Database"},
            "resource": {"group": "example.com", "version": "v1", "resource": "databases"},
        });
        let review = json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request});
        answer(&validator().unwrap(), step, serde_json::from_value(review).unwrap()).response.unwrap()
    }

    #[test]
    fn a_stored_even_count_is_forgiven_and_a_new_one_is_not() {
        let kept = update(VALIDATE, json!({"replicas": 2}), json!({"replicas": 2, "paused": true}));
        assert_eq!((kept.allowed, kept.warnings.unwrap().len()), (true, 1));
        let changed = update(VALIDATE, json!({"replicas": 2}), json!({"replicas": 4}));
        assert!(!changed.allowed && changed.result.message.contains("spec.replicas must be odd"));
    }

    #[test]
    fn a_missing_count_is_patched_in() {
        let patch: Value = serde_json::from_slice(&update(MUTATE, json!({}), json!({})).patch.unwrap()).unwrap();
        assert_eq!(patch, json!([{"op": "add", "path": "/spec/replicas", "value": 3}]));
    }
}
