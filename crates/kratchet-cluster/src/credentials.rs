//! What proves the user to the server.

use anyhow::{Context, bail};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use jiff::{SignedDuration, Timestamp};
use ureq::http::HeaderValue;
use ureq::tls::ClientCert;

use crate::kubeconfig::{Cluster, User};
use crate::tls;

/// Time for a request to reach the server before its credentials end.
const MARGIN: SignedDuration = SignedDuration::from_secs(10);

pub struct Credentials {
    pub authorization: Option<HeaderValue>,
    pub identity: Option<ClientCert>,
    pub expiry: Option<Timestamp>,
}

impl Credentials {
    /// As in kubectl, a plugin runs only for a user who has nothing else.
    pub fn of(user: &User, cluster: &Cluster) -> anyhow::Result<Self> {
        let authorization = authorization(user)?;
        let identity = match (&user.certificate, &user.key) {
            (Some(certificate), Some(key)) => Some(tls::identity(&certificate.read()?, &key.read()?)?),
            (Some(_), None) => bail!("it has a client certificate without a key"),
            (None, _) => None,
        };
        match &user.plugin {
            Some(plugin) if authorization.is_none() && identity.is_none() => plugin.run(cluster),
            _ => Ok(Self { authorization, identity, expiry: None }),
        }
    }

    pub fn are_expiring(&self) -> bool {
        self.expiry.is_some_and(|expiry| Timestamp::now().duration_until(expiry) < MARGIN)
    }
}

fn authorization(user: &User) -> anyhow::Result<Option<HeaderValue>> {
    let from_file = token_from_file(user);
    match (&user.token, &user.username, &user.provider) {
        _ if matches!(from_file, Ok(Some(_))) => from_file,
        (Some(token), ..) => bearer(token).map(Some),
        (_, Some(name), _) => header("Basic", &BASE64_STANDARD.encode(format!("{name}:{}", user.password))).map(Some),
        (.., Some(provider)) if provider.name == "oidc" => {
            bearer(provider.id_token.as_deref().context("its oidc provider has no id-token")?).map(Some)
        }
        (.., Some(provider)) => {
            bail!("kubectl no longer has the auth provider {:?}; take its exec credential plugin", provider.name)
        }
        _ => from_file,
    }
}

/// What the user's `tokenFile` holds now.
pub fn token_from_file(user: &User) -> anyhow::Result<Option<HeaderValue>> {
    let Some(file) = &user.token_file else { return Ok(None) };
    let read = || match std::fs::read_to_string(file)?.trim() {
        "" => bail!("it is empty"),
        token => bearer(token),
    };
    read().map(Some).with_context(|| format!("cannot read the tokenFile {}", file.display()))
}

pub fn bearer(token: &str) -> anyhow::Result<HeaderValue> {
    header("Bearer", token.trim())
}

fn header(scheme: &str, secret: &str) -> anyhow::Result<HeaderValue> {
    let mut value = HeaderValue::try_from(format!("{scheme} {secret}")).context("the token has a control character")?;
    value.set_sensitive(true);
    Ok(value)
}
