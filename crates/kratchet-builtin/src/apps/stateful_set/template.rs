//! A StatefulSet's pod template, which the server validates without the parts that its controller overwrites.

use kratchet_core::{Cursor, Finding, Unique};
use kratchet_syntax::{Segment, Value};

use crate::core::pod;

/// The template without the host names that the controller overwrites, and with a volume for each claim.
pub(super) fn as_pods_get_it(spec: Cursor) {
    let (template, claims) = (spec.field("template"), spec.field("volumeClaimTemplates").value().items());
    let pod_spec = template.field("spec");
    if claims.is_empty() && !pod_spec.has("hostname") && !pod_spec.has("subdomain") {
        return pod::template(template);
    }
    let volumes = volumes(claims, pod_spec.field("volumes").value().items());
    let mut changed = template.value().clone();
    let changed_spec = changed.child("spec");
    changed_spec.remove("hostname");
    changed_spec.remove("subdomain");
    if !claims.is_empty() {
        changed_spec.set("volumes", volumes.iter().map(Volume::value).collect::<Vec<_>>());
    }
    let changed = template.with_value(&changed);
    let changed = if template.is_update() { changed.with_old(template.old_value()) } else { changed };
    for cause in changed.try_out(pod::template) {
        spec.run().deny(at_real_place(cause, spec, &volumes));
    }
}

/// A volume of the pods, with its index in the list that it comes from.
enum Volume<'a> {
    Claimed { index: usize, name: &'a Value },
    Listed { index: usize, volume: &'a Value },
}

impl Volume<'_> {
    fn value(&self) -> Value {
        match *self {
            Self::Listed { volume, .. } => volume.clone(),
            Self::Claimed { name, .. } => {
                [("name", name.clone()), ("persistentVolumeClaim", [("claimName", name.clone())].into())].into()
            }
        }
    }
}

/// Claims come first, and hide the volumes of their names.
fn volumes<'a>(claims: &'a [Value], listed: &'a [Value]) -> Vec<Volume<'a>> {
    let mut names = Unique::new();
    let claims = claims.iter().map(|claim| claim.get("metadata").get("name")).enumerate();
    let mut volumes: Vec<_> = claims
        .filter(|(_, name)| names.insert(name.str()))
        .map(|(index, name)| Volume::Claimed { index, name })
        .collect();
    let listed = listed.iter().enumerate().filter(|(_, volume)| !names.contains(&volume.get("name").str()));
    volumes.extend(listed.map(|(index, volume)| Volume::Listed { index, volume }));
    volumes
}

/// The server counts volumes in the changed template, and the real path counts them where they were written.
fn at_real_place(mut cause: Finding, spec: Cursor, volumes: &[Volume]) -> Finding {
    if let [_, _, _, Segment::Field(list), Segment::Index(place), ..] = cause.path.0.as_mut_slice()
        && *list == "volumes"
    {
        match volumes.get(*place) {
            Some(Volume::Listed { index, .. }) => *place = *index,
            Some(Volume::Claimed { index, .. }) => {
                cause.path = spec.field("volumeClaimTemplates").item(*index).field("metadata").field("name").path();
            }
            None => {}
        }
    }
    cause
}
