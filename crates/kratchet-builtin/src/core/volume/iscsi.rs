//! iSCSI targets and their names.

use kratchet_core::{Cursor, Format};
use kratchet_syntax::Value;

use super::sources::secret_parts;

static NODE_NAME: Format = Format {
    description: "an iSCSI name: like iqn.2001-04.com.example:disk1, or 'eui.' and 16 or 'naa.' and 32 letters and digits",
    test: |name| match name.split_at_checked(3) {
        Some(("iqn", _)) => ends_in_qualified_name(name),
        Some(("eui", rest)) => is_identifier(rest, 16),
        Some(("naa", rest)) => is_identifier(rest, 32),
        _ => false,
    },
};

pub(super) fn target(source: Cursor) {
    source.field("targetPortal").required();
    source.field("iqn").required_as(&NODE_NAME);
    source.field("lun").in_range(0..=255);
    if (source.has("chapAuthDiscovery") || source.has("chapAuthSession")) && !source.has("secretRef") {
        source.field("secretRef").missing("is required with CHAP authentication");
    }
    source.field("initiatorName").spelled("initiatorname").check_if_set(&NODE_NAME);
}

pub(crate) fn persistent_target(source: Cursor) {
    target(source);
    secret_parts(source, &["name"]);
    let object = source.object().value();
    let is_named = object.get("kind").str() == "PersistentVolume";
    let name = if is_named { object.get("metadata").get("name").str() } else { "" };
    interface_name(source.field("targetPortal").spelled("targetportal"), name, source.value());
}

/// With its own initiator a volume gets an interface that is named after the volume and the portal.
pub(super) fn interface_name(place: Cursor, volume_name: &str, target: &Value) {
    if target.has("initiatorName") && volume_name.len() + target.get("targetPortal").len() > 63 {
        place.invalid("is too long: with an initiatorName, the volume's name and targetPortal share 63 characters");
    }
}

/// The server takes any character for the dot.
fn is_identifier(text: &str, length: usize) -> bool {
    let digits = text.strip_prefix(|dot: char| dot != '\n').unwrap_or_default();
    digits.len() == length && digits.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

/// The server looks for `iqn.YYYY-MM.AUTHORITY:NAME` at the end of the text, wherever that starts.
fn ends_in_qualified_name(text: &str) -> bool {
    const START: &[u8] = b"iqn.0000-00.a";
    let fits = |(byte, model): (&u8, &u8)| match model {
        b'0' => byte.is_ascii_digit(),
        b'a' => true,
        _ => byte == model,
    };
    let tail = text.as_bytes().rsplit(|byte| b",;*&$| \t\n\r\x0c".contains(byte)).next().unwrap_or_default();
    let Some((_, before_last)) = tail.split_last() else { return false };
    before_last.rsplit(|byte| *byte == b':').skip(1).any(|before_colon| {
        let word = before_colon.rsplit(|byte| !byte.is_ascii_alphanumeric() && !b"-.".contains(byte)).next();
        word.unwrap_or_default().windows(START.len()).any(|window| window.iter().zip(START).all(fits))
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_pass_where_the_server_lets_them() {
        for name in ["iqn.2001-04.com.example:disk:1", "iqn iqn.2001-04.a::", "eui.0123456789ABCDEF"] {
            assert!(super::NODE_NAME.accepts(name), "{name}");
        }
        for name in
            ["", "iqn.2001-04.a", "iqn.2001-04.a:", "iqn.2001-04.:a", "iqn.2001-04.a:b c", "naa.0123456789ABCDEF"]
        {
            assert!(!super::NODE_NAME.accepts(name), "{name}");
        }
    }
}
