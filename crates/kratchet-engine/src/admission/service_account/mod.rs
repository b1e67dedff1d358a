//! ServiceAccount: gives a pod its account, with that account's token and pull secrets.

mod secrets;
mod token;

use kratchet_core::{Cursor, Outcome};
use kratchet_syntax::Value;

use super::{Attributes, Round, Step};
use crate::context::{ACCOUNT, Lookup};

kratchet_core::rules! {
    /// A pod's service account exists.
    EXISTS = "service-account-exists";
    /// A mirror pod refers to no service account, token or secret.
    MIRROR = "mirror-pod-references";
}

pub(super) static STEP: Step =
    Step::new("ServiceAccount", |request| request.creates("", "Pod")).mutates(mutate).validates(validate).minds(minds);

fn is_mirror(pod: &Value) -> bool {
    pod.get("metadata").get("annotations").has("kubernetes.io/config.mirror")
}

fn account_of<'a>(pod: &Value, request: &Attributes<'a>) -> Lookup<'a> {
    let name = pod.get("spec").get("serviceAccountName").if_set().map_or("default", Value::str);
    request.context().get(ACCOUNT, request.namespace, name)
}

fn minds(template: &Value, request: &Attributes<'_>) -> bool {
    is_mirror(template)
        || match account_of(template, request) {
            Lookup::Found(account) => secrets::are_limited(&account.object),
            Lookup::Unseen => false,
            Lookup::Missing => true,
        }
}

fn mutate(pod: &mut Value, request: &Attributes<'_>, _: &mut Round, outcome: &mut Outcome) {
    if !is_mirror(pod) {
        give_account(pod, request);
    }
    validate(pod, request, outcome);
}

fn give_account(pod: &mut Value, request: &Attributes<'_>) {
    let account = account_of(pod, request).found().map(|it| &it.object);
    let spec = pod.child("spec");
    spec.default("serviceAccountName", "default");
    spec.default("serviceAccount", "default");
    let wish = |holder: &Value| holder.get("automountServiceAccountToken").as_bool();
    // An account that is not seen may decline the token, so an old pod is not taken to have one.
    let usual = account.is_some() || !request.is_recalled;
    let is_watched = request.is_recalled || request.world.admission.returns_objects || request.may_meet_own_rules();
    if wish(spec).or(account.and_then(wish)).unwrap_or(usual) && (is_watched || token::may_clash(spec)) {
        token::mount(spec);
    }
    if let Some(account) = account.filter(|_| spec.get("imagePullSecrets").is_empty()) {
        spec.copy_field("imagePullSecrets", account);
    }
}

fn validate(pod: &Value, request: &Attributes<'_>, outcome: &mut Outcome) {
    match account_of(pod, request) {
        _ if is_mirror(pod) => request.inspect(pod, outcome, &MIRROR, |pod| mirror_pod(pod.field("spec"))),
        Lookup::Found(account) => secrets::validate(pod, account, request, outcome),
        Lookup::Unseen => {}
        Lookup::Missing => request.inspect(pod, outcome, &EXISTS, |pod| {
            let message = format_args!("must name a ServiceAccount that exists in {}", request.namespace);
            pod.field("spec").field("serviceAccountName").not_found(message);
        }),
    }
}

fn mirror_pod(spec: Cursor<'_>) {
    let sources = spec.field("volumes").items().flat_map(|it| it.field("projected").field("sources").items());
    let projected = sources.flat_map(|source| [source.field("serviceAccountToken"), source.field("secret")]);
    let pull_secrets = spec.field("imagePullSecrets").items();
    let references = secrets::mounted(spec).chain(projected).chain(pull_secrets);
    for place in references.chain([spec.field("serviceAccountName")]) {
        place.forbidden_if_set("must not be set in a mirror pod");
    }
}
