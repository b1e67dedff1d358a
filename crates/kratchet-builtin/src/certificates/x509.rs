//! Certificates, certificate requests and their signatures.

use kratchet_core::url::Url;
use kratchet_core::{Cursor, Reason, Unique};
use ring::signature::{self, UnparsedPublicKey, VerificationAlgorithm};
use x509_parser::oid_registry::OID_X509_EXT_SUBJECT_ALT_NAME;
use x509_parser::prelude::{
    FromDer, GeneralName, ParsedCriAttribute, ParsedExtension, SubjectPublicKeyInfo, X509Certificate,
    X509CertificationRequest, X509Extension,
};
use x509_parser::public_key::PublicKey;
use x509_parser::signature_algorithm::RsaSsaPssParams;
use x509_parser::x509::AlgorithmIdentifier;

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

/// Reads a value that takes up all the bytes.
pub(super) fn whole<'a, T: FromDer<'a, E>, E>(der: &'a [u8]) -> Option<T> {
    T::from_der(der).ok().and_then(|(rest, parsed)| rest.is_empty().then_some(parsed))
}

pub(super) fn certificate(der: &[u8]) -> Option<X509Certificate<'_>> {
    whole(der).filter(|it: &X509Certificate| are_readable(it.extensions()))
}

pub(super) fn request(der: &[u8]) -> Option<X509CertificationRequest<'_>> {
    whole(der).filter(|it: &X509CertificationRequest| {
        it.certification_request_info.iter_attributes().all(|attribute| match attribute.parsed_attribute() {
            ParsedCriAttribute::ExtensionRequest(requested) => are_readable(&requested.extensions),
            _ => true,
        })
    })
}

/// Go's parser also refuses a repeated extension, and a malformed alternative name.
fn are_readable(extensions: &[X509Extension]) -> bool {
    let mut seen = Unique::new();
    extensions.iter().all(|extension| {
        seen.insert(&extension.oid)
            && match extension.parsed_extension() {
                ParsedExtension::SubjectAlternativeName(names) => names.general_names.iter().all(is_well_formed),
                _ => extension.oid != OID_X509_EXT_SUBJECT_ALT_NAME,
            }
    })
}

fn is_well_formed(name: &GeneralName) -> bool {
    let has_domain = |url: Url| url.host.is_empty() || !url.host.split('.').any(str::is_empty);
    match name {
        GeneralName::DNSName(text) | GeneralName::RFC822Name(text) => text.is_ascii(),
        GeneralName::URI(text) => text.is_ascii() && Url::parse(text).is_ok_and(has_domain),
        GeneralName::IPAddress(bytes) => matches!(bytes.len(), 4 | 16),
        GeneralName::Invalid(tag, _) => !matches!(tag.0, 1 | 2 | 6),
        _ => true,
    }
}

/// Certificates that follow one another with nothing between them.
pub(super) fn are_certificates(mut der: &[u8]) -> bool {
    while let Ok((rest, certificate)) = X509Certificate::from_der(der)
        && are_readable(certificate.extensions())
    {
        if rest.is_empty() {
            return true;
        }
        der = rest;
    }
    false
}

impl Key {
    pub(super) fn of(key: &SubjectPublicKeyInfo) -> Self {
        let curve = key.algorithm.parameters.as_ref().and_then(|it| it.as_oid().ok()).map(|oid| oid.to_id_string());
        match (key.parsed(), curve.as_deref()) {
            (Ok(PublicKey::RSA(rsa)), _) => Self::Rsa(8 * rsa.modulus.iter().skip_while(|byte| **byte == 0).count()),
            (Ok(PublicKey::EC(_)), Some("1.3.132.0.33")) => Self::Ecdsa(224),
            (Ok(PublicKey::EC(_)), Some("1.2.840.10045.3.1.7")) => Self::Ecdsa(256),
            (Ok(PublicKey::EC(_)), Some("1.3.132.0.34")) => Self::Ecdsa(384),
            (Ok(PublicKey::EC(_)), Some("1.3.132.0.35")) => Self::Ecdsa(521),
            _ if key.algorithm.algorithm.to_id_string() == "1.3.101.112" => Self::Ed25519,
            _ => Self::Other,
        }
    }
}

impl Scheme {
    fn of(algorithm: &AlgorithmIdentifier) -> Self {
        match algorithm.algorithm.to_id_string().as_str() {
            "1.2.840.113549.1.1.5" | "1.3.14.3.2.29" => Self::Pkcs1(160),
            "1.2.840.113549.1.1.10" => Self::pss(algorithm).unwrap_or(Self::Other),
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
    fn pss(algorithm: &AlgorithmIdentifier) -> Option<Self> {
        let parameters = RsaSsaPssParams::try_from(algorithm.parameters.as_ref()?).ok()?;
        match (parameters.hash_algorithm()?.algorithm.to_id_string().as_str(), parameters.salt_length()) {
            ("2.16.840.1.101.3.4.2.1", 32) => Some(Self::Pss(256)),
            ("2.16.840.1.101.3.4.2.2", 48) => Some(Self::Pss(384)),
            ("2.16.840.1.101.3.4.2.3", 64) => Some(Self::Pss(512)),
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
    pub(super) fn verifies(self, key: &SubjectPublicKeyInfo, message: &[u8], signature: &[u8]) -> Option<bool> {
        if !self.suits(Key::of(key)) {
            return Some(false);
        }
        let key = UnparsedPublicKey::new(self.verifier(Key::of(key))?, &key.subject_public_key.data);
        Some(key.verify(message, signature).is_ok())
    }
}

/// A request is signed with its own key.
pub(super) fn self_signed(place: Cursor, request: &X509CertificationRequest) {
    let (content, scheme) = (&request.certification_request_info, Scheme::of(&request.signature_algorithm));
    if matches!(Key::of(&content.subject_pki), Key::Rsa(..1024)) && place.holds(&SHORT_KEY) {
        return place.rule(&SHORT_KEY, |it| it.fail(Reason::Invalid, "must have an RSA key of at least 1024 bits"));
    }
    report_signature(place, scheme.verifies(&content.subject_pki, content.raw, &request.signature_value.data));
}

pub(super) fn report_signature(place: Cursor, is_valid: Option<bool>) {
    match is_valid {
        Some(true) => {}
        Some(false) => place.fail(Reason::Invalid, "must be signed with its own RSA, ECDSA or Ed25519 key, and SHA"),
        None => place.doubt("is signed with a kind of key and hash that kratchet cannot verify"),
    }
}
