//! The three lists of containers, and what each of them allows.

use kratchet_core::formats::DNS_LABEL;
use kratchet_core::{Cursor, Unique};

use super::claims::ClaimNames;
use super::{env, is_sidecar, items_of, mounts, ports, probes, resources, restart, security};
use crate::core::volume::Volumes;

kratchet_core::rules! {
    /// A pod has at least one container. Each has an image, valid policies and a name that is a DNS label and is unique
    /// in the pod.
    CONTAINER = "container";
    /// An init container has probes and lifecycle hooks only if it is a sidecar.
    INIT_CONTAINER = "init-container";
    /// An ephemeral container has no ports, resources, probes, hooks or sub-paths, and its target is in the pod.
    EPHEMERAL_CONTAINER = "ephemeral-container";
    /// In a Pod, unlike in a template, an image has no white space at either end.
    IMAGE_PADDING = "image-padding";
}

pub(super) fn containers(spec: Cursor, volumes: &Volumes, claims: &ClaimNames) {
    spec.rule(&CONTAINER, |spec| {
        let (regular, mut names) = (spec.field("containers"), Unique::new());
        if regular.is_empty() {
            regular.missing("needs at least one container");
        }
        for container in regular.items() {
            names.check(common(container, spec, volumes, claims), container.value().get("name").str());
            probes::probes_and_hooks(container, spec.value());
            restart::regular(container);
        }
        ports::unique_host_ports(regular);
        for container in items_of(spec, "initContainers") {
            let name = common(container, spec, volumes, claims);
            if !name.is_empty() || names.contains(&"") {
                names.check(name, name.str());
            }
            init(container, spec);
        }
        if let Some(list) = spec.optional("ephemeralContainers") {
            let lasting = ["containers", "initContainers"].into_iter().flat_map(|it| spec.value().get(it).items());
            let targets: Unique<_> = lasting.map(|it| it.get("name").str()).collect();
            for container in list.items() {
                let name = common(container, spec, volumes, claims);
                if !names.insert(name.str()) || targets.contains(&name.str()) {
                    name.duplicate();
                }
                container.rule(&EPHEMERAL_CONTAINER, |it| ephemeral(it, &targets));
            }
        }
    });
}

/// What holds for a container in any list. Returns its name.
fn common<'a>(container: Cursor<'a>, spec: Cursor, volumes: &Volumes, claims: &ClaimNames) -> Cursor<'a> {
    let name = container.field("name");
    name.required_as(&DNS_LABEL);
    container.field("image").required();
    for (field, value) in container.value().entries() {
        let place = || container.found_member(field, value);
        match field {
            "imagePullPolicy" => _ = place().one_of(&["Always", "IfNotPresent", "Never"]),
            "terminationMessagePolicy" => _ = place().one_of(&["File", "FallbackToLogsOnError"]),
            "ports" => ports::ports(place()),
            "env" => env::variables(place()),
            "envFrom" => env::sources(place()),
            "volumeMounts" => mounts::mounts(place(), container.value(), volumes),
            "volumeDevices" => mounts::devices(place(), container.value(), volumes),
            "resources" => resources::container_resources(place(), claims),
            "resizePolicy" => restart::resize_policies(place(), spec.value()),
            "securityContext" => security::container_context(place(), spec.value()),
            _ => {}
        }
    }
    name
}

fn init(container: Cursor, spec: Cursor) {
    restart::init(container, spec);
    ports::unique_init_host_ports(container);
    if is_sidecar(container.value()) {
        return probes::probes_and_hooks(container, spec.value());
    }
    for (_, place) in container.set_fields(&["lifecycle", "livenessProbe", "readinessProbe", "startupProbe"]) {
        place.rule(&INIT_CONTAINER, |it| {
            it.forbidden("can be set on an init container only if it is a sidecar, with `restartPolicy: Always`");
        });
    }
}

fn ephemeral(container: Cursor, targets: &Unique<&str>) {
    const WITHHELD: [&str; 8] = [
        "ports",
        "livenessProbe",
        "readinessProbe",
        "startupProbe",
        "lifecycle",
        "resizePolicy",
        "restartPolicy",
        "restartPolicyRules",
    ];
    const MESSAGE: &str = "cannot be set on an ephemeral container";
    unpadded_image(container);
    if let Some(target) = container.optional("targetContainerName").filter(|it| !targets.contains(&it.str())) {
        target.not_found("must name one of the pod's containers or init containers");
    }
    // Even an empty list or map counts as set here.
    for place in WITHHELD.map(|name| container.field(name)).into_iter().filter(|it| !it.value().is_null()) {
        place.forbidden(MESSAGE);
    }
    let resources = container.field("resources");
    if ["limits", "requests", "claims"].iter().any(|name| !resources.value().get(name).is_null()) {
        resources.forbidden(MESSAGE);
    }
    for mount in items_of(container, "volumeMounts") {
        mount.set_fields(&["subPath", "subPathExpr"]).for_each(|(_, path)| path.forbidden(MESSAGE));
    }
}

pub(super) fn unpadded_image(container: Cursor) {
    let image = container.value().get("image").str();
    if image.trim() != image {
        container.field("image").rule(&IMAGE_PADDING, |it| it.invalid("must not start or end with white space"));
    }
}
