//! An account can limit its pods to the secrets that it lists.

use kratchet_core::{Cursor, Outcome, Releases};
use kratchet_syntax::Value;
use rustc_hash::FxHashSet;

use crate::admission::Attributes;
use crate::admission::resources::containers;
use crate::context::Entry;

kratchet_core::rules! {
    /// If its account has the annotation `kubernetes.io/enforce-mountable-secrets`, a pod uses only the secrets that
    /// the account lists.
    MOUNTABLE = "service-account-secrets";
}

/// `envFrom` was overlooked until the last patches of 1.27.
const COVERS_ENV_FROM: Releases = Releases::since(27);

pub(super) fn are_limited(account: &Value) -> bool {
    let flag = account.get("metadata").get("annotations").get("kubernetes.io/enforce-mountable-secrets");
    matches!(flag.str(), "1" | "t" | "T" | "true" | "True" | "TRUE")
}

pub(super) fn validate(pod: &Value, account: &Entry, request: &Attributes<'_>, outcome: &mut Outcome) {
    if !are_limited(&account.object) {
        return;
    }
    let among = |list: &str, names: &mut dyn Iterator<Item = Cursor<'_>>| {
        let listed: FxHashSet<_> = account.object.get(list).items().iter().map(|it| it.get("name").str()).collect();
        for name in names.filter(|name| name.is_set() && !listed.contains(name.str())) {
            name.not_found(format_args!("must be among the {list} of {} at {}", account.identity, account.origin));
        }
    };
    request.inspect(pod, outcome, &MOUNTABLE, |pod| {
        let spec = pod.field("spec");
        among("secrets", &mut mounted(spec));
        among("imagePullSecrets", &mut spec.field("imagePullSecrets").items().map(|it| it.field("name")));
    });
}

/// The places that may name a secret, in volumes and in the environment.
pub(super) fn mounted(spec: Cursor<'_>) -> impl Iterator<Item = Cursor<'_>> {
    let each = move |list| containers(spec).flat_map(move |container| container.field(list).items());
    let volumes = spec.field("volumes").items().map(|volume| volume.field("secret").field("secretName"));
    let keys = each("env").map(|variable| variable.field("valueFrom").field("secretKeyRef").field("name"));
    let whole = each("envFrom").map(|source| source.field("secretRef").field("name"));
    volumes.chain(keys).chain(whole.filter(move |_| COVERS_ENV_FROM.contains(spec.cluster().release)))
}
