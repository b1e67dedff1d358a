//! What the rules need of certificates and certificate requests. `None` stands for one that Go's parser refuses.

use kratchet_core::Unique;
use kratchet_core::url::Url;

use super::der::{BMP_STRING, BOOLEAN, CONTEXT, Der, INTEGER, OCTET_STRING, SEQUENCE, SET};

const ALTERNATIVE_NAMES: &str = "2.5.29.17";
const BASIC_CONSTRAINTS: &str = "2.5.29.19";
const EXTENSION_REQUEST: &str = "1.2.840.113549.1.9.14";
const ORGANIZATION: &str = "2.5.4.10";

/// The attributes of a subject or an issuer: each identifier, with the tag and the bytes of its value.
type Name<'a> = Vec<(String, (u8, Der<'a>))>;

pub(super) struct Certificate<'a> {
    pub key: PublicKey<'a>,
    pub not_before: i64,
    pub not_after: i64,
    pub extensions: Extensions<'a>,
}

pub(super) struct Request<'a> {
    subject: Name<'a>,
    pub key: PublicKey<'a>,
    /// What the signature is over.
    pub content: &'a [u8],
    pub algorithm: Algorithm<'a>,
    pub signature: &'a [u8],
}

pub(super) struct PublicKey<'a> {
    pub as_written: &'a [u8],
    pub algorithm: Algorithm<'a>,
    pub bytes: &'a [u8],
}

#[derive(PartialEq)]
pub(super) struct Algorithm<'a> {
    pub oid: String,
    pub parameters: Der<'a>,
}

#[derive(Default)]
pub(super) struct Extensions<'a> {
    pub is_ca: bool,
    pub dns_names: Vec<&'a str>,
    pub emails: Vec<&'a str>,
}

/// When a certificate in DER ends, in seconds since 1970.
pub fn certificate_expiry(der: &[u8]) -> Option<i64> {
    certificate(der).map(|certificate| certificate.not_after)
}

pub(super) fn certificate(der: &[u8]) -> Option<Certificate<'_>> {
    whole(der, |der| Certificate::read(der.take(SEQUENCE)?))
}

pub(super) fn request(der: &[u8]) -> Option<Request<'_>> {
    whole(der, |der| Request::read(der.take(SEQUENCE)?))
}

pub(super) fn public_key(der: &[u8]) -> Option<PublicKey<'_>> {
    whole(der, PublicKey::read)
}

/// Certificates that follow one another with nothing between them.
pub(super) fn are_certificates(der: &[u8]) -> bool {
    Der(der).each(SEQUENCE, Certificate::read).is_some_and(|all| !all.is_empty())
}

fn whole<'a, T>(bytes: &'a [u8], read: impl FnOnce(&mut Der<'a>) -> Option<T>) -> Option<T> {
    let mut der = Der(bytes);
    read(&mut der).filter(|_| der.0.is_empty())
}

impl<'a> Certificate<'a> {
    fn read(mut signed: Der<'a>) -> Option<Self> {
        let mut content = signed.take(SEQUENCE)?;
        let version = content.take(CONTEXT).map_or(Some(&[0][..]), |mut it| Some(it.take(INTEGER)?.0))?;
        let (_serial, algorithm) = (content.take(INTEGER)?, Algorithm::read(&mut content)?);
        let (_issuer, mut validity, _subject) = (name(&mut content)?, content.take(SEQUENCE)?, name(&mut content)?);
        let key = PublicKey::read(&mut content)?;
        let _unique_ids = (content.take(0x81), content.take(0x82));
        let extensions = match (version, content.take(CONTEXT + 3)) {
            ([2], Some(mut list)) => Extensions::read(list.take(SEQUENCE)?)?,
            ([0..=2], _) => Extensions::default(),
            _ => return None,
        };
        let is_signed = Algorithm::read(&mut signed)? == algorithm && signed.bits().is_some();
        is_signed.then_some(Self { key, not_before: validity.time()?, not_after: validity.time()?, extensions })
    }
}

impl<'a> Request<'a> {
    pub fn has_organization(&self, wanted: &str) -> bool {
        let is_wanted = |tag, bytes: &[u8]| match tag {
            BMP_STRING => wanted.encode_utf16().flat_map(u16::to_be_bytes).eq(bytes.iter().copied()),
            _ => bytes == wanted.as_bytes(),
        };
        self.subject.iter().any(|(oid, (tag, value))| oid == ORGANIZATION && is_wanted(*tag, value.0))
    }

    fn read(mut signed: Der<'a>) -> Option<Self> {
        let (mut fields, content) = signed.sequence_as_written()?;
        let (_version, subject, key) = (fields.take(INTEGER)?, name(&mut fields)?, PublicKey::read(&mut fields)?);
        fields.take(CONTEXT)?.each(SEQUENCE, |mut attribute| match (attribute.oid(), attribute.take(SET)) {
            (Some(oid), Some(mut values)) if oid == EXTENSION_REQUEST && !values.0.is_empty() => {
                Extensions::read(values.take(SEQUENCE)?).map(drop)
            }
            _ => Some(()),
        })?;
        Some(Self { subject, key, content, algorithm: Algorithm::read(&mut signed)?, signature: signed.bits()? })
    }
}

fn name<'a>(der: &mut Der<'a>) -> Option<Name<'a>> {
    let attribute = |mut attribute: Der<'a>| attribute.oid().zip(attribute.element());
    der.take(SEQUENCE)?.each(SET, |attributes| attributes.each(SEQUENCE, attribute)).map(|sets| sets.concat())
}

impl<'a> PublicKey<'a> {
    fn read(der: &mut Der<'a>) -> Option<Self> {
        let (mut fields, as_written) = der.sequence_as_written()?;
        Some(Self { as_written, algorithm: Algorithm::read(&mut fields)?, bytes: fields.bits()? })
    }
}

impl<'a> Algorithm<'a> {
    pub fn read(der: &mut Der<'a>) -> Option<Self> {
        let mut fields = der.take(SEQUENCE)?;
        Some(Self { oid: fields.oid()?, parameters: fields })
    }
}

impl<'a> Extensions<'a> {
    fn read(list: Der<'a>) -> Option<Self> {
        let (mut extensions, mut seen) = (Self::default(), Unique::new());
        list.each(SEQUENCE, |mut extension| {
            let (oid, _is_critical) = (extension.oid()?, extension.take(BOOLEAN));
            let mut value = extension.take(OCTET_STRING)?;
            match oid.as_str() {
                ALTERNATIVE_NAMES => extensions.add_names(value.take(SEQUENCE)?)?,
                BASIC_CONSTRAINTS => {
                    let flag = value.take(SEQUENCE).and_then(|mut constraints| constraints.take(BOOLEAN));
                    extensions.is_ca = flag == Some(Der(&[0xFF]));
                }
                _ => {}
            }
            seen.insert(oid).then_some(())
        })?;
        Some(extensions)
    }

    fn add_names(&mut self, mut names: Der<'a>) -> Option<()> {
        const EMAIL: u8 = 0x81;
        const DNS_NAME: u8 = 0x82;
        const URI: u8 = 0x86;
        const IP_ADDRESS: u8 = 0x87;
        let has_domain = |url: Url| url.host.is_empty() || !url.host.split('.').any(str::is_empty);
        while !names.0.is_empty() {
            let (tag, Der(bytes)) = names.element()?;
            let text = str::from_utf8(bytes).ok().filter(|text| text.is_ascii());
            match tag {
                EMAIL => self.emails.push(text?),
                DNS_NAME => self.dns_names.push(text?),
                URI if !Url::parse(text?).is_ok_and(has_domain) => return None,
                IP_ADDRESS if !matches!(bytes.len(), 4 | 16) => return None,
                _ => {}
            }
        }
        Some(())
    }
}
