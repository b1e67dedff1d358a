//! Public keys, and the signatures that they made.

use kratchet_core::{Cursor, Reason};
use ring::signature::{self, UnparsedPublicKey, VerificationAlgorithm};

use super::der::{CONTEXT, Der, INTEGER, SEQUENCE};
use super::x509::{Algorithm, PublicKey, Request};

kratchet_core::rules! {
    /// The RSA key of a certificate request has at least 1024 bits.
    SHORT_KEY = "csr-short-key".since(33);
}

/// The kind of a public key, with its size in bits.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Key {
    Rsa(usize),
    Ecdsa(usize),
    Ed25519,
    Other,
}

/// How a signature was made, with the size of its SHA hash in bits.
#[derive(Clone, Copy)]
pub(super) enum Scheme {
    Pkcs1(usize),
    Pss(usize),
    Ecdsa(usize),
    Ed25519,
    Other,
}

impl Key {
    pub(super) fn of(key: &PublicKey) -> Self {
        const ELLIPTIC: &str = "1.2.840.10045.2.1";
        let mut parameters = key.algorithm.parameters;
        match (key.algorithm.oid.as_str(), parameters.oid().as_deref()) {
            ("1.2.840.113549.1.1.1", _) => Self::rsa(key.bytes).unwrap_or(Self::Other),
            (ELLIPTIC, Some("1.3.132.0.33")) => Self::Ecdsa(224),
            (ELLIPTIC, Some("1.2.840.10045.3.1.7")) => Self::Ecdsa(256),
            (ELLIPTIC, Some("1.3.132.0.34")) => Self::Ecdsa(384),
            (ELLIPTIC, Some("1.3.132.0.35")) => Self::Ecdsa(521),
            ("1.3.101.112", _) => Self::Ed25519,
            _ => Self::Other,
        }
    }

    fn rsa(bytes: &[u8]) -> Option<Self> {
        let mut numbers = Der(bytes).take(SEQUENCE)?;
        let (Der(modulus), _exponent) = (numbers.take(INTEGER)?, numbers.take(INTEGER)?);
        Some(Self::Rsa(8 * modulus.iter().skip_while(|byte| **byte == 0).count()))
    }
}

impl Scheme {
    fn of(algorithm: &Algorithm) -> Self {
        match algorithm.oid.as_str() {
            "1.2.840.113549.1.1.5" | "1.3.14.3.2.29" => Self::Pkcs1(160),
            "1.2.840.113549.1.1.10" => Self::pss(algorithm.parameters).unwrap_or(Self::Other),
            "1.2.840.113549.1.1.11" => Self::Pkcs1(256),
            "1.2.840.113549.1.1.12" => Self::Pkcs1(384),
            "1.2.840.113549.1.1.13" => Self::Pkcs1(512),
            "1.2.840.10045.4.1" => Self::Ecdsa(160),
            "1.2.840.10045.4.3.2" => Self::Ecdsa(256),
            "1.2.840.10045.4.3.3" => Self::Ecdsa(384),
            "1.2.840.10045.4.3.4" => Self::Ecdsa(512),
            "1.3.101.112" => Self::Ed25519,
            _ => Self::Other,
        }
    }

    /// Go takes PSS only with a salt as long as the hash.
    fn pss(mut parameters: Der) -> Option<Self> {
        let mut fields = parameters.take(SEQUENCE)?;
        let (hash, _mask) = (Algorithm::read(&mut fields.take(CONTEXT)?)?, fields.take(CONTEXT + 1));
        match (hash.oid.as_str(), fields.take(CONTEXT + 2)?.take(INTEGER)?.0) {
            ("2.16.840.1.101.3.4.2.1", [32]) => Some(Self::Pss(256)),
            ("2.16.840.1.101.3.4.2.2", [48]) => Some(Self::Pss(384)),
            ("2.16.840.1.101.3.4.2.3", [64]) => Some(Self::Pss(512)),
            _ => None,
        }
    }

    fn suits(self, key: Key) -> bool {
        matches!(
            (self, key),
            (Self::Pkcs1(_) | Self::Pss(_), Key::Rsa(_))
                | (Self::Ecdsa(_), Key::Ecdsa(_))
                | (Self::Ed25519, Key::Ed25519)
        )
    }

    fn verifier(self, key: Key) -> Option<&'static dyn VerificationAlgorithm> {
        Some(match (self, key) {
            (Self::Pkcs1(160), Key::Rsa(1024..=8192)) => &signature::RSA_PKCS1_1024_8192_SHA1_FOR_LEGACY_USE_ONLY,
            (Self::Pkcs1(256), Key::Rsa(1024..=8192)) => &signature::RSA_PKCS1_1024_8192_SHA256_FOR_LEGACY_USE_ONLY,
            (Self::Pkcs1(384), Key::Rsa(2048..=8192)) => &signature::RSA_PKCS1_2048_8192_SHA384,
            (Self::Pkcs1(512), Key::Rsa(1024..=8192)) => &signature::RSA_PKCS1_1024_8192_SHA512_FOR_LEGACY_USE_ONLY,
            (Self::Pss(256), Key::Rsa(2048..=8192)) => &signature::RSA_PSS_2048_8192_SHA256,
            (Self::Pss(384), Key::Rsa(2048..=8192)) => &signature::RSA_PSS_2048_8192_SHA384,
            (Self::Pss(512), Key::Rsa(2048..=8192)) => &signature::RSA_PSS_2048_8192_SHA512,
            (Self::Ecdsa(256), Key::Ecdsa(256)) => &signature::ECDSA_P256_SHA256_ASN1,
            (Self::Ecdsa(384), Key::Ecdsa(256)) => &signature::ECDSA_P256_SHA384_ASN1,
            (Self::Ecdsa(256), Key::Ecdsa(384)) => &signature::ECDSA_P384_SHA256_ASN1,
            (Self::Ecdsa(384), Key::Ecdsa(384)) => &signature::ECDSA_P384_SHA384_ASN1,
            (Self::Ed25519, Key::Ed25519) => &signature::ED25519,
            _ => return None,
        })
    }

    /// `None` for a pair of scheme and key that the server can check and kratchet cannot, as with the curve P-521.
    pub(super) fn verifies(self, key: &PublicKey, message: &[u8], signature: &[u8]) -> Option<bool> {
        if !self.suits(Key::of(key)) {
            return Some(false);
        }
        let key = UnparsedPublicKey::new(self.verifier(Key::of(key))?, key.bytes);
        Some(key.verify(message, signature).is_ok())
    }
}

/// A request is signed with its own key.
pub(super) fn self_signed(place: Cursor, request: &Request) {
    if matches!(Key::of(&request.key), Key::Rsa(..1024)) && place.holds(&SHORT_KEY) {
        return place.rule(&SHORT_KEY, |it| it.fail(Reason::Invalid, "must have an RSA key of at least 1024 bits"));
    }
    report_signature(place, Scheme::of(&request.algorithm).verifies(&request.key, request.content, request.signature));
}

pub(super) fn report_signature(place: Cursor, is_valid: Option<bool>) {
    match is_valid {
        Some(true) => {}
        Some(false) => place.fail(Reason::Invalid, "must be signed with its own RSA, ECDSA or Ed25519 key, and SHA"),
        None => place.doubt("is signed with a kind of key and hash that kratchet cannot verify"),
    }
}
