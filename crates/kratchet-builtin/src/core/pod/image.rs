//! Image references, as far as the default pull policy depends on them.

use kratchet_core::Release;

use super::eras;

/// `Always` for a valid reference to `latest`, said or implied.
pub(crate) fn default_pull_policy(reference: &str, release: Release) -> &'static str {
    if is_latest(reference, release) { "Always" } else { "IfNotPresent" }
}

fn is_latest(reference: &str, release: Release) -> bool {
    let (tagged, digest) = reference.split_once('@').map_or((reference, None), |(name, digest)| (name, Some(digest)));
    match tagged.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')) {
        Some((name, tag)) => tag == "latest" && is_name(name, release) && digest.is_none_or(is_digest),
        None => digest.is_none() && is_name(tagged, release) && !is_hex(tagged, 64),
    }
}

fn is_name(name: &str, release: Release) -> bool {
    let is_host = |first: &str| first == "localhost" || first.contains(|it: char| matches!(it, '.' | ':' | 'A'..='Z'));
    let split = name.split_once('/').filter(|(first, _)| is_host(first) && is_registry(first));
    let (registry, path) = split.unwrap_or(("docker.io", name));
    let implied = if registry == "docker.io" && !path.contains('/') { "library/".len() } else { 0 };
    let counted = if eras::REGISTRY_IN_NAME_LENGTH.contains(release) { registry.len() + 1 } else { 0 };
    counted + implied + path.len() <= 255 && path.split('/').all(is_path_part)
}

fn is_registry(text: &str) -> bool {
    let is_port = |port: &str| !port.is_empty() && port.bytes().all(|byte| byte.is_ascii_digit());
    let host = text.rsplit_once(':').filter(|(_, port)| is_port(port)).map_or(text, |(host, _)| host);
    match host.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(address) => !address.is_empty() && address.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b':'),
        None => host.split('.').all(|label| {
            !label.is_empty()
                && label.trim_matches('-') == label
                && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
        }),
    }
}

/// Runs of lower-case letters and digits, joined by `.`, `_`, `__` or dashes.
fn is_path_part(part: &str) -> bool {
    let is_plain = |it: char| it.is_ascii_lowercase() || it.is_ascii_digit();
    let is_joint = |joint: &str| matches!(joint, "." | "_" | "__") || joint.bytes().all(|byte| byte == b'-');
    part.starts_with(is_plain) && part.ends_with(is_plain) && part.split(is_plain).all(is_joint)
}

fn is_digest(digest: &str) -> bool {
    [("sha256:", 64), ("sha384:", 96), ("sha512:", 128)]
        .iter()
        .any(|(algorithm, length)| digest.strip_prefix(algorithm).is_some_and(|hex| is_hex(hex, *length)))
}

fn is_hex(text: &str, length: usize) -> bool {
    text.len() == length && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_valid_reference_to_latest_is_pulled_every_time() {
        let (hex, pinned) = ("a".repeat(64), format!("web:latest@sha256:{}", "a".repeat(64)));
        for reference in ["web", "web:latest", "Host.example:5000/a/b__c", "[::1]:5000/web", "a_b.c/web", &pinned] {
            assert_eq!(default_pull_policy(reference, Release::NEWEST), "Always", "{reference}");
        }
        for reference in
            ["", "web:1", "Web", "web ", "a..b", "a//b", "web:latest@sha256:1", &hex, &pinned.replace(":latest", "")]
        {
            assert_eq!(default_pull_policy(reference, Release::NEWEST), "IfNotPresent", "{reference}");
        }
    }

    #[test]
    fn the_implied_parts_of_a_name_count_towards_its_length() {
        for (release, longest) in [("1.31", 237), ("1.32", 247)] {
            let policy = |length| default_pull_policy(&"x".repeat(length), release.parse().unwrap());
            assert_eq!([policy(longest), policy(longest + 1)], ["Always", "IfNotPresent"], "{release}");
        }
    }
}
