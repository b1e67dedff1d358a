//! How a container uses the pod's volumes: as mounts, or as block devices.

use kratchet_core::{Cursor, Unique};
use kratchet_syntax::Value;
use rustc_hash::FxHashMap;

use crate::core::volume::Volumes;
use crate::core::volume::paths::{DESCENDING_PATH, WITHOUT_BACKSTEPS};

kratchet_core::rules! {
    /// A mount names a valid volume of the pod and has a path of its own. Its sub-path stays inside the volume, and
    /// only a privileged container propagates mounts to the host.
    MOUNT = "volume-mount";
    /// A recursive read-only mount is `readOnly` and has no propagation.
    RECURSIVE_READ_ONLY = "volume-mount-recursive".since(30).new_field();
    /// An image volume is mounted whole.
    IMAGE_SUB_PATH = "volume-mount-image-sub-path".since(31).until(32).new_field();
    /// The bind options of a mount are `noexec`, `nodev` and `nosuid`, each at most once and not on an image volume.
    BIND_OPTIONS = "volume-mount-bind-options".since(37).new_field();
    /// A block device comes from a claim, and shares neither its volume nor its path with another device or a mount.
    DEVICE = "volume-device";
}

/// The names and paths of a container's mounts, or of its devices.
struct Uses<'a> {
    names: FxHashMap<&'a str, &'a str>,
    paths: Unique<&'a str>,
}

impl<'a> Uses<'a> {
    /// Of several uses of one volume the server remembers only the last path.
    fn new(list: &'a Value, path_field: &str) -> Option<Self> {
        let uses = list.if_set()?.items().iter();
        let names: FxHashMap<_, _> = uses.map(|it| (it.get("name").str(), it.get(path_field).str())).collect();
        Some(Self { paths: names.values().copied().collect(), names })
    }

    fn forbid_sharing(&self, name: Cursor<'a>, path: Cursor<'a>, list: &str) {
        if self.names.contains_key(name.str()) {
            name.invalid(format_args!("must not also be in {list}"));
        }
        if self.paths.contains(&path.str()) {
            path.invalid(format_args!("must not also be a path in {list}"));
        }
    }
}

pub(super) fn mounts<'a>(mounts: Cursor<'a>, container: &'a Value, volumes: &Volumes) {
    mounts.rule(&MOUNT, |mounts| {
        let (devices, mut paths) = (Uses::new(container.get("volumeDevices"), "devicePath"), Unique::new());
        for mount in mounts.items() {
            let (name, path) = (mount.field("name"), mount.field("mountPath"));
            let volume = volume_named(name, volumes);
            path.required();
            if !paths.insert(path.str()) {
                path.invalid("must differ from the paths of the container's other mounts");
            }
            if let Some(devices) = &devices {
                devices.forbid_sharing(name, path, "volumeDevices");
            }
            options(mount, container, volume.is_some_and(|it| it.has("image")));
        }
    });
}

fn volume_named<'a>(name: Cursor, volumes: &Volumes<'a>) -> Option<&'a Value> {
    name.required();
    let volume = volumes.get(name.str());
    if volume.is_none() {
        name.not_found("must name one of the pod's volumes, and that volume must be valid");
    }
    volume
}

fn options(mount: Cursor, container: &Value, is_image: bool) {
    for (name, _) in mount.value().entries() {
        // For most of these the server leaves out the mount's index.
        let place = || mount.unspelled().member(name);
        match name {
            "subPath" | "subPathExpr" => {
                place().check(&DESCENDING_PATH);
                if name == "subPathExpr" && mount.has("subPath") {
                    mount.field(name).invalid("cannot be set together with subPath");
                }
                if is_image {
                    mount
                        .field(name)
                        .rule(&IMAGE_SUB_PATH, |it| it.invalid("needs Kubernetes 1.33 on an image volume"));
                }
            }
            "mountPropagation" => {
                place().one_of(&["None", "HostToContainer", "Bidirectional"]);
                if place().str() == "Bidirectional" && !container.get("securityContext").get("privileged").bool() {
                    place().forbidden("can be Bidirectional only in a privileged container");
                }
            }
            "recursiveReadOnly" => place().rule(&RECURSIVE_READ_ONLY, |it| recursive_read_only(it, mount.value())),
            "bindMountOptions" => mount.field(name).rule(&BIND_OPTIONS, |it| bind_options(it, is_image)),
            _ => {}
        }
    }
}

fn recursive_read_only(mode: Cursor, mount: &Value) {
    if !mode.one_of(&["Disabled", "IfPossible", "Enabled"]) || mode.str() == "Disabled" {
        return;
    }
    if !mount.get("readOnly").bool() {
        mode.forbidden("needs `readOnly: true`");
    }
    if mount.get("mountPropagation").as_str().is_some_and(|propagation| propagation != "None") {
        mode.forbidden("needs mountPropagation to be None or left out");
    }
}

fn bind_options(options: Cursor, is_image: bool) {
    if is_image {
        options.forbidden("cannot be set on the mount of an image volume");
    }
    let mut seen = Unique::new();
    for option in options.items().filter(|option| option.one_of(&["nodev", "noexec", "nosuid"])) {
        seen.check(option, option.str());
    }
}

pub(super) fn devices<'a>(devices: Cursor<'a>, container: &'a Value, volumes: &Volumes) {
    devices.rule(&DEVICE, |devices| {
        let mounts = Uses::new(container.get("volumeMounts"), "mountPath");
        let (mut names, mut paths) = (Unique::new(), Unique::new());
        for device in devices.items() {
            let (name, path) = (device.field("name"), device.field("devicePath"));
            if volume_named(name, volumes).is_some_and(|it| !it.has("persistentVolumeClaim") && !it.has("ephemeral")) {
                name.invalid("must name a persistentVolumeClaim or an ephemeral volume");
            }
            if !name.is_empty() && !names.insert(name.str()) {
                name.invalid("must differ from the names of the container's other devices");
            }
            path.required();
            if path.check(&WITHOUT_BACKSTEPS) && !paths.insert(path.str()) {
                path.invalid("must differ from the paths of the container's other devices");
            }
            if let Some(mounts) = &mounts {
                mounts.forbid_sharing(name, path, "volumeMounts");
            }
        }
    });
}
