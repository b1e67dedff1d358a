//! Seccomp and AppArmor profiles, which a pod names in fields or in the annotations that came before those.

use kratchet_catalog::gates::AppArmorFields;
use kratchet_core::{Cursor, Unique};
use kratchet_syntax::Value;

use super::{all_containers, container_values, is_windows};
use crate::core::volume::paths::DESCENDING_PATH;

kratchet_core::rules! {
    /// A seccomp profile has a known type, and a relative path only if that is `Localhost`. Its annotation agrees with
    /// it.
    SECCOMP = "seccomp";
    /// An AppArmor profile has a known type, and a name only if that is `Localhost`. Its annotation is for a container
    /// of the pod.
    APPARMOR = "apparmor";
    /// A container's AppArmor annotation agrees with the profile in its own or its pod's security context.
    APPARMOR_AGREEMENT = "apparmor-agreement".with_gate(&AppArmorFields).new_field();
}

pub(super) const POD_SECCOMP: &str = "seccomp.security.alpha.kubernetes.io/pod";
pub(super) const SECCOMP_PREFIX: &str = "container.seccomp.security.alpha.kubernetes.io/";
pub(super) const APPARMOR_PREFIX: &str = "container.apparmor.security.beta.kubernetes.io/";
const LONGEST_APPARMOR_NAME: usize = 4095;
const TYPES: [&str; 3] = ["RuntimeDefault", "Unconfined", "Localhost"];

/// A profile, whichever way it was written.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Profile<'a> {
    Unconfined,
    RuntimeDefault,
    Localhost(Option<&'a str>),
}

impl<'a> Profile<'a> {
    pub(super) fn from_field(field: &'a Value) -> Option<Self> {
        match field.get("type").str() {
            "Unconfined" => Some(Self::Unconfined),
            "RuntimeDefault" => Some(Self::RuntimeDefault),
            "Localhost" => Some(Self::Localhost(field.get("localhostProfile").as_str())),
            _ => None,
        }
    }

    pub(super) fn from_apparmor_annotation(text: &'a str) -> Option<Self> {
        match text {
            "unconfined" => Some(Self::Unconfined),
            "runtime/default" => Some(Self::RuntimeDefault),
            _ => text.strip_prefix("localhost/").map(|name| Self::Localhost(Some(name))),
        }
    }

    pub(super) fn from_seccomp_annotation(text: &'a str) -> Option<Self> {
        Self::from_apparmor_annotation(if text == "docker/default" { "runtime/default" } else { text })
    }

    pub(super) fn is_valid_for_apparmor(self) -> bool {
        !matches!(self, Self::Localhost(Some(name)) if name.trim() != name || name.len() > LONGEST_APPARMOR_NAME)
    }

    pub(super) fn to_field(self) -> Option<Value> {
        match self {
            Self::Unconfined => Some([("type", "Unconfined".into())].into()),
            Self::RuntimeDefault => Some([("type", "RuntimeDefault".into())].into()),
            Self::Localhost(None | Some("")) => None,
            Self::Localhost(Some(name)) => {
                Some([("type", "Localhost".into()), ("localhostProfile", name.into())].into())
            }
        }
    }

    pub(super) fn to_annotation(self) -> Option<String> {
        match self {
            Self::Unconfined => Some("unconfined".into()),
            Self::RuntimeDefault => Some("runtime/default".into()),
            Self::Localhost(name) => name.map(|name| format!("localhost/{name}")),
        }
    }
}

pub(super) fn seccomp_field(profile: Cursor) {
    profile.rule(&SECCOMP, |profile| {
        let (kind, path) = (profile.field("type"), profile.field("localhostProfile"));
        kind.required_one_of(&TYPES);
        match (kind.str() == "Localhost", path.is_set()) {
            (true, true) => _ = path.check(&DESCENDING_PATH),
            (true, false) => path.missing("is required with the type Localhost"),
            (false, true) => path.invalid("can be set only with the type Localhost"),
            (false, false) => {}
        }
    });
}

pub(super) fn apparmor_field(profile: Cursor) {
    profile.rule(&APPARMOR, |profile| {
        let (kind, name) = (profile.field("type"), profile.field("localhostProfile"));
        if kind.str() == "Localhost" {
            if name.str().trim() != name.str() {
                name.invalid("must not start or end with white space");
            }
            name.required();
            name.max_length(LONGEST_APPARMOR_NAME);
        } else if kind.required_one_of(&TYPES) && name.is_set() {
            name.invalid("can be set only with the type Localhost");
        }
    });
}

pub(super) fn seccomp_annotation(annotation: Cursor) {
    annotation.rule(&SECCOMP, |it| match Profile::from_seccomp_annotation(it.str()) {
        Some(Profile::Localhost(Some(path))) => _ = it.check_text(path, &DESCENDING_PATH),
        Some(_) => {}
        None => it.invalid("must be runtime/default, unconfined or localhost/PATH"),
    });
}

pub(super) fn apparmor_annotations(annotations: Cursor, spec: &Value) {
    let mut containers = None;
    for (key, value) in annotations.value().entries() {
        let Some(container) = key.strip_prefix(APPARMOR_PREFIX) else { continue };
        annotations.key(key).rule(&APPARMOR, |it| {
            let names = || container_values(spec).map(|it| it.get("name").str()).collect::<Unique<_>>();
            if !containers.get_or_insert_with(names).contains(&container) {
                it.invalid(format_args!("is for a container {container:?}, which the pod does not have"));
            }
            if !value.is_empty() && Profile::from_apparmor_annotation(value.str()).is_none() {
                it.invalid("must be runtime/default, unconfined or localhost/NAME");
            }
        });
    }
}

/// Whether any annotation is about a profile; few pods have one.
pub(super) fn are_annotated(annotations: &Value) -> bool {
    annotations
        .entries()
        .any(|(key, _)| key == POD_SECCOMP || key.starts_with(SECCOMP_PREFIX) || key.starts_with(APPARMOR_PREFIX))
}

pub(super) fn annotation_key(prefix: &str, container: &Value) -> String {
    format!("{prefix}{}", container.get("name").str())
}

/// Where a profile is given in both ways, the two say the same.
pub(super) fn agreement(annotations: Cursor, spec: Cursor) {
    let annotations = annotations.value();
    if !are_annotated(annotations) {
        return;
    }
    let seccomp = |holder: Cursor, key: &str| {
        if let Some(text) = annotations.get(key).as_str() {
            let field = holder.field("securityContext").field("seccompProfile");
            field.rule(&SECCOMP, |it| agrees(it, Profile::from_seccomp_annotation(text), key));
        }
    };
    seccomp(spec, POD_SECCOMP);
    for container in all_containers(spec) {
        seccomp(container, &annotation_key(SECCOMP_PREFIX, container.value()));
        let key = annotation_key(APPARMOR_PREFIX, container.value());
        if let Some(text) = annotations.get(&key).as_str().filter(|_| !is_windows(spec.value())) {
            let [own, inherited] = [container, spec].map(|it| it.field("securityContext").field("appArmorProfile"));
            let field = if own.is_set() { own } else { inherited.spelled_like(own) };
            field.rule(&APPARMOR_AGREEMENT, |it| agrees(it, Profile::from_apparmor_annotation(text), &key));
        }
    }
}

fn agrees(field: Cursor, annotated: Option<Profile>, key: &str) {
    let part = match (Profile::from_field(field.value()), annotated) {
        (None, _) => return,
        (own, _) if own == annotated => return,
        (Some(Profile::Localhost(_)), Some(Profile::Localhost(_))) => "localhostProfile",
        _ => "type",
    };
    field.field(part).forbidden(format_args!("must agree with the annotation {key}"));
}
