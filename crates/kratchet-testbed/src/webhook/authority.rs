use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use anyhow::Result;
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::pki_types::CertificateDer;

/// A certificate authority that lives as long as one test.
pub struct Authority(CertifiedIssuer<'static, KeyPair>);

/// A certificate for 127.0.0.1 and its key.
pub struct Pair {
    pub der: CertificateDer<'static>,
    pub certificate: String,
    pub key: String,
}

impl Authority {
    pub fn new() -> Result<Self> {
        let mut parameters = CertificateParams::default();
        parameters.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        parameters.distinguished_name.push(DnType::CommonName, "testbed");
        Ok(Self(CertifiedIssuer::self_signed(parameters, KeyPair::generate()?)?))
    }

    pub fn pem(&self) -> String {
        self.0.pem()
    }

    pub(super) fn der(&self) -> CertificateDer<'static> {
        self.0.der().clone()
    }

    pub fn issue(&self) -> Result<Pair> {
        let key = KeyPair::generate()?;
        let certificate = CertificateParams::new(["127.0.0.1".into()])?.signed_by(&key, &self.0)?;
        Ok(Pair { der: certificate.der().clone(), certificate: certificate.pem(), key: key.serialize_pem() })
    }
}

impl Pair {
    /// Writes or rotates `tls.crt` and `tls.key` as the kubelet does: both lead through one symlink, which is swapped.
    pub fn mount(&self, folder: &Path) -> Result<()> {
        let (link, next) = (folder.join("..data"), folder.join("..next"));
        let (before, revision) = (fs::read_link(&link), tempfile::tempdir_in(folder)?.keep());
        fs::write(revision.join("tls.crt"), &self.certificate)?;
        fs::write(revision.join("tls.key"), &self.key)?;
        symlink(revision, &next)?;
        fs::rename(next, link)?;
        Ok(match before {
            Ok(before) => fs::remove_dir_all(before),
            Err(_) => ["tls.crt", "tls.key"].iter().try_for_each(|it| symlink(format!("..data/{it}"), folder.join(it))),
        }?)
    }
}
