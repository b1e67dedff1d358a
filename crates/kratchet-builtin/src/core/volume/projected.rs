//! Projected volumes, which gather files from several sources.

use kratchet_core::formats::{DNS_SUBDOMAIN, QUALIFIED_NAME};
use kratchet_core::selector::label_selector;
use kratchet_core::{Cursor, Format, Reason, Unique, meta};

use super::files;
use super::paths::FILE_PATH;
use crate::shared::signer::{is_kubernetes_signer, signer_name};

kratchet_core::rules! {
    /// Each source of a projected volume is of one type and complete, and no two files have the same path.
    PROJECTED = "volume-projected";
    /// The path of a projected service account token is relative and stays inside the volume.
    TOKEN_PATH = "volume-token-path".since(30).forgive(OldViolates);
    /// The faults of a projected `clusterTrustBundle` are reported under the name `clusterTrustBundlePEM`.
    TRUST_BUNDLE_AS_PEM = "volume-trust-bundle-pem".until(30).restates();
}

const PROJECTIONS: [&str; 6] =
    ["secret", "configMap", "downwardAPI", "serviceAccountToken", "clusterTrustBundle", "podCertificate"];
const CERTIFICATE_PATHS: [&str; 3] = ["credentialBundlePath", "keyPath", "certificateChainPath"];

static TRUST_BUNDLE_NAME: Format = Format {
    description: "a DNS name, optionally after a signer's name that has ':' for its '/' and ends with ':'",
    test: |name| match name.rsplit_once(':') {
        Some((signer, rest)) => !signer.is_empty() && !signer.contains('/') && DNS_SUBDOMAIN.accepts(rest),
        None => DNS_SUBDOMAIN.accepts(name),
    },
};

pub(super) fn projected(volume: Cursor) {
    files::permissions(volume, "defaultMode", "defaultUser");
    volume.rule(&PROJECTED, |volume| {
        let mut paths = Unique::new();
        for source in volume.field("sources").items() {
            for (name, projection) in source.set_fields(&PROJECTIONS) {
                check_projection(name, projection, volume);
                files::owner(projection.member("user"));
                // The server lets a token take the path of another file.
                let files = file_paths(name, projection).filter(|_| name != "serviceAccountToken");
                for path in files.filter(|path| !path.is_empty() || name == "clusterTrustBundle") {
                    if !paths.insert(path.str()) {
                        path.spelled_like(volume).invalid("is the path of an earlier file in this volume");
                    }
                }
            }
            if source.len() > 1 {
                source.forbidden("must be of one type; give each its own entry in sources");
            }
        }
    });
}

fn check_projection<'a>(name: &str, projection: Cursor<'a>, volume: Cursor<'a>) {
    match name {
        "secret" | "configMap" => files::keyed_files(projection, "name"),
        "downwardAPI" => files::downward_files(projection),
        "serviceAccountToken" => token(projection, volume),
        "podCertificate" => pod_certificate(projection),
        _ if projection.holds(&TRUST_BUNDLE_AS_PEM) => trust_bundle(projection.spelled("clusterTrustBundlePEM")),
        _ => trust_bundle(projection),
    }
}

/// The paths of all files that a projected volume names.
pub(super) fn all_file_paths(volume: Cursor<'_>) -> impl Iterator<Item = Cursor<'_>> {
    let projections = volume.field("sources").items().flat_map(|source| source.set_fields(&PROJECTIONS));
    projections.flat_map(|(name, projection)| file_paths(name, projection))
}

fn file_paths<'a>(name: &str, projection: Cursor<'a>) -> impl Iterator<Item = Cursor<'a>> + use<'a> {
    let own: &[&str] = match name {
        "serviceAccountToken" | "clusterTrustBundle" => &["path"],
        "podCertificate" => &CERTIFICATE_PATHS,
        _ => &[],
    };
    let listed = projection.member("items").items().map(|item| item.field("path"));
    listed.chain(own.iter().map(move |name| projection.field(name)))
}

fn token<'a>(token: Cursor<'a>, volume: Cursor<'a>) {
    token_lifetime(token.field("expirationSeconds"));
    let path = token.spelled_like(volume).field("path");
    if path.required() {
        path.rule(&TOKEN_PATH, |it| _ = it.check(&FILE_PATH));
    }
}

/// The seconds for which a service account token can be requested.
pub(crate) fn token_lifetime(seconds: Cursor) {
    seconds.in_range(600..=1 << 32);
}

fn trust_bundle(bundle: Cursor) {
    match (bundle.optional("name"), bundle.optional("signerName")) {
        (Some(_), Some(_)) => bundle.invalid("takes only one of name and signerName"),
        (None, None) => bundle.missing("needs name or signerName"),
        (Some(name), None) => {
            name.required();
            name.check(&TRUST_BUNDLE_NAME);
            if let Some(selector) = bundle.optional("labelSelector") {
                selector.invalid("goes with signerName, and cannot be set beside name");
            }
        }
        (None, Some(signer)) => {
            signer_name(signer);
            label_selector(bundle.field("labelSelector"));
        }
    }
    bundle.field("path").required_as(&FILE_PATH);
}

fn pod_certificate(certificate: Cursor) {
    const HOUR: i64 = 60 * 60;
    let signer = certificate.field("signerName");
    signer_name(signer);
    user_annotations(certificate.field("userAnnotations"));
    certificate.field("keyType").one_of(&["RSA3072", "RSA4096", "ECDSAP256", "ECDSAP384", "ECDSAP521", "ED25519"]);
    if let Some(seconds) = certificate.optional("maxExpirationSeconds") {
        let days = if is_kubernetes_signer(signer.str()) { 1 } else { 91 };
        seconds.in_range(HOUR..=days * 24 * HOUR);
    }
    for (_, path) in certificate.set_fields(&CERTIFICATE_PATHS) {
        path.check(&FILE_PATH);
    }
    if !CERTIFICATE_PATHS.iter().any(|name| certificate.has(name)) {
        certificate.missing("needs at least one of credentialBundlePath, keyPath and certificateChainPath");
    }
}

/// What a pod tells the signer of its certificate.
pub(crate) fn user_annotations(annotations: Cursor) {
    let mut size = 0;
    for (key, entry) in annotations.entries() {
        size += key.len() + entry.len();
        let entry = entry.unspelled();
        if key.is_empty() {
            entry.missing("needs a key");
        } else if entry.check_text(&key.to_lowercase(), &QUALIFIED_NAME) && !key.contains('/') {
            entry.fail(Reason::Invalid, "needs a domain in its key, like example.com/purpose");
        }
    }
    if size > meta::ANNOTATIONS_LIMIT {
        annotations.fail(Reason::TooLong, format_args!("must take at most 256 KiB in all, but take {size} bytes"));
    }
}
