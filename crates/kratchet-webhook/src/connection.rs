//! One connection, from the handshake to its end.

use std::convert::Infallible;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;
use tokio::sync::watch;
use tokio::time::{Instant, sleep_until, timeout_at};
use tokio_rustls::TlsAcceptor;

use crate::log;
use crate::routes::Webhook;

/// Longer than the 90 seconds after which the API server drops an idle connection. Were this side to close first, a
/// review that was just being sent would fail.
const IDLE: Duration = Duration::from_secs(120);
/// Bounds a request's head, and so what a stalled connection holds.
const BUFFER: usize = 32 << 10;

#[derive(Clone)]
pub struct Door {
    pub webhook: Arc<Webhook>,
    pub tls: TlsAcceptor,
    pub timeout: Duration,
    /// Changes when connections are to end after their current request.
    pub closing: watch::Receiver<()>,
}

impl Door {
    pub async fn attend(mut self, stream: TcpStream) {
        let peer = stream.peer_addr().map(|address| address.to_string()).unwrap_or_default();
        if let Err(error) = self.converse(stream).await {
            self.webhook.admission.metrics.broken_connections.inc();
            log::warn("connection broken", &[("peer", peer.into()), ("error", format!("{error:#}").into())]);
        }
    }

    async fn converse(&mut self, stream: TcpStream) -> Result<()> {
        let first_deadline = Instant::now() + self.timeout;
        stream.set_nodelay(true)?;
        let stream = tokio::select! {
            stream = timeout_at(first_deadline, self.tls.accept(stream)) => stream.context("no TLS handshake")?,
            _ = self.closing.changed() => return Ok(()),
        };
        let stream = match stream {
            // A TCP probe connects and leaves.
            Err(error) if error.kind() == std::io::ErrorKind::UnexpectedEof => return Ok(()),
            other => other.context("the TLS handshake failed")?,
        };
        let had_request = AtomicBool::new(false);
        let service = service_fn(|request| {
            had_request.store(true, Ordering::Relaxed);
            let response = Arc::clone(&self.webhook).respond(request);
            async { Ok::<_, Infallible>(response.await) }
        });
        // The API server speaks only HTTP/1.1 to a webhook, so that its requests spread over the replicas.
        let connection = http1::Builder::new().max_buf_size(BUFFER).serve_connection(TokioIo::new(stream), service);
        let (mut connection, mut check, mut is_fresh) = (pin!(connection), pin!(sleep_until(first_deadline)), true);
        loop {
            tokio::select! {
                biased;
                end = &mut connection => return end.or_else(|it| if is_fault(&it) { Err(it.into()) } else { Ok(()) }),
                () = &mut check => {
                    if !had_request.swap(false, Ordering::Relaxed) {
                        ensure!(!is_fresh, "no request within {:?}", self.timeout);
                        return Ok(());
                    }
                    is_fresh = false;
                    check.as_mut().reset(Instant::now() + IDLE);
                }
                Ok(()) = self.closing.changed() => connection.as_mut().graceful_shutdown(),
            }
        }
    }
}

/// Many clients leave without ending TLS properly, which is nothing to report.
fn is_fault(error: &hyper::Error) -> bool {
    error.is_parse() || error.is_incomplete_message()
}
