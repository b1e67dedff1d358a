//! PEM as Go reads it: text around the blocks, and a block that is malformed, are passed over.

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use kratchet_syntax::Value;

const BASE64: GeneralPurpose =
    GeneralPurpose::new(&base64::alphabet::STANDARD, GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true));

pub(super) struct Block<'a> {
    pub label: &'a str,
    pub has_headers: bool,
    pub der: Vec<u8>,
}

/// The content of a field of bytes. Decoding has refused one that is no base64.
pub(super) fn bytes(field: &Value) -> Vec<u8> {
    BASE64.decode(field.str()).unwrap_or_default()
}

pub(super) fn blocks(text: &str) -> impl Iterator<Item = Block<'_>> {
    let mut lines = text.lines().map(|line| line.trim_end_matches([' ', '\t']));
    std::iter::from_fn(move || {
        let (mut open, mut has_headers, mut body) = (None, false, String::new());
        for line in lines.by_ref() {
            if let Some(rest) = line.strip_prefix("-----BEGIN ") {
                (open, has_headers, body) = (rest.strip_suffix("-----"), false, String::new());
            } else if let Some(rest) = line.strip_prefix("-----END ") {
                let label = open.take().filter(|label| rest.strip_suffix("-----") == Some(label));
                if let (Some(label), Ok(der)) = (label, BASE64.decode(&body)) {
                    return Some(Block { label, has_headers, der });
                }
            } else if body.is_empty() && line.contains(':') {
                has_headers = true;
            } else {
                body.extend(line.split([' ', '\t', '\r']));
            }
        }
        None
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn passes_over_text_and_malformed_blocks() {
        let text = "note\n-----BEGIN A-----\n!!\n-----END A-----\n-----BEGIN B-----\nAQ==\n-----END C-----\n\
                    -----BEGIN D-----\r\nOwner: me\r\n\r\nAQ I=\r\n-----END D-----";
        let found: Vec<_> = blocks(text).map(|block| (block.label, block.has_headers, block.der)).collect();
        assert_eq!(found, [("D", true, vec![1, 2])]);
    }
}
