//! The `windowsOptions` of a security context.

use kratchet_core::formats::DNS_SUBDOMAIN;
use kratchet_core::{Cursor, Format};

kratchet_core::rules! {
    /// A GMSA credential spec has at most 64 KiB and is named like a DNS subdomain, and `runAsUserName` is a Windows
    /// user name, optionally after a domain and a backslash.
    WINDOWS_OPTIONS = "windows-options";
}

static USER: Format = Format {
    description: r#"a user name of 1 to 104 bytes, not only dots and spaces, without control characters and without "/\:;|=,+*?<>@[]"#,
    test: |text| {
        text.len() <= 104
            && text.contains(|it| !matches!(it, '.' | ' '))
            && !text.contains(|it: char| it.is_ascii_control() || r#""/\:;|=,+*?<>@[]"#.contains(it))
    },
};

static DOMAIN: Format = Format {
    description: "a NetBIOS name or a DNS name of at most 255 characters before the backslash",
    test: |text| text.len() < 256 && (is_netbios_name(text) || text.split('.').all(is_host_label)),
};

fn is_netbios_name(text: &str) -> bool {
    (1..=15).contains(&text.chars().count())
        && !text.starts_with('.')
        && !text.contains(|it: char| it.is_ascii_control() || r#"\/:*?"<>|"#.contains(it))
}

fn is_host_label(label: &str) -> bool {
    (1..=63).contains(&label.len())
        && !label.starts_with('-')
        && !label.ends_with('-')
        && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
}

pub(super) fn options(options: Cursor) {
    options.rule(&WINDOWS_OPTIONS, |options| {
        options.field("gmsaCredentialSpecName").check_if_set(&DNS_SUBDOMAIN);
        if let Some(spec) = options.optional("gmsaCredentialSpec").filter(|it| !(1..=64 * 1024).contains(&it.len())) {
            spec.invalid("must have from 1 byte to 64 KiB");
        }
        if let Some(name) = options.optional("runAsUserName") {
            match name.str().split_once('\\') {
                Some((domain, user)) => name.check_text(domain, &DOMAIN) && name.check_text(user, &USER),
                None => name.check(&USER),
            };
        }
    });
}
