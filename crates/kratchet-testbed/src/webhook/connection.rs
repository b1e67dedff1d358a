use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use rustls::pki_types::CertificateDer;
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};
use serde_json::Value as Json;

use super::{Authority, PATIENCE};

/// One TLS connection. Unlike an HTTP client it never reconnects or retries, and it can send half a request.
pub struct Connection(BufReader<StreamOwned<ClientConnection, TcpStream>>);

#[derive(Debug, PartialEq, Eq)]
pub struct Reply {
    pub status: u16,
    pub is_last: bool,
    pub body: String,
}

impl Connection {
    pub(super) fn open(address: SocketAddr, authority: &Authority) -> Result<Self> {
        let mut roots = RootCertStore::empty();
        roots.add(authority.der())?;
        #[allow(deprecated, reason = "a test on loopback needs no post-quantum key exchange")]
        let config = ClientConfig::builder_with_provider(rustls::crypto::ring::default_provider().into());
        let config = config.with_safe_default_protocol_versions()?.with_root_certificates(roots).with_no_client_auth();
        let mut tls = ClientConnection::new(Arc::new(config), address.ip().into())?;
        let mut socket = TcpStream::connect(address)?;
        socket.set_nodelay(true)?;
        socket.set_read_timeout(Some(PATIENCE))?;
        tls.complete_io(&mut socket)?;
        Ok(Self(BufReader::new(StreamOwned::new(tls, socket))))
    }

    pub fn certificate(&self) -> Option<&CertificateDer<'static>> {
        self.0.get_ref().conn.peer_certificates()?.first()
    }

    /// The text of a whole request.
    pub fn request(method: &str, path: &str, body: &str) -> String {
        let headers = format!("Host: 127.0.0.1\r\nContent-Type: application/json\r\nContent-Length: {}", body.len());
        format!("{method} {path} HTTP/1.1\r\n{headers}\r\n\r\n{body}")
    }

    pub fn get(&mut self, path: &str) -> Result<Reply> {
        self.exchange(&Self::request("GET", path, ""))
    }

    /// The `response` to an AdmissionReview.
    pub fn review(&mut self, path: &str, review: &Json) -> Result<Json> {
        self.exchange(&Self::request("POST", path, &review.to_string()))?.response()
    }

    pub fn exchange(&mut self, request: &str) -> Result<Reply> {
        self.send(request)?;
        self.receive()
    }

    pub fn send(&mut self, text: &str) -> Result<()> {
        self.0.get_mut().write_all(text.as_bytes())?;
        Ok(self.0.get_mut().flush()?)
    }

    pub fn receive(&mut self) -> Result<Reply> {
        let mut head = String::with_capacity(256);
        while !head.ends_with("\r\n\r\n") {
            ensure!(self.0.read_line(&mut head)? > 0, "the connection was closed");
        }
        let header = |name: &str| head.lines().find_map(|line| line.strip_prefix(name));
        let mut body = vec![0; header("content-length: ").unwrap_or("0").parse()?];
        self.0.read_exact(&mut body)?;
        let status = head.split(' ').nth(1).context("no status")?.parse()?;
        Ok(Reply { status, is_last: header("connection: ") == Some("close"), body: String::from_utf8(body)? })
    }
}

impl Reply {
    /// The `response` of the AdmissionReview in the body.
    pub fn response(&self) -> Result<Json> {
        ensure!(self.status == 200, "the webhook answered {}: {}", self.status, self.body);
        Ok(serde_json::from_str::<Json>(&self.body)?["response"].take())
    }
}
