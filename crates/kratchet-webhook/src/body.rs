//! Receives the body of a review within limits of size, time and memory.

use std::sync::Arc;
use std::time::Duration;

use http_body_util::BodyExt;
use hyper::StatusCode;
use hyper::body::{Body as _, Incoming};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::request::Refusal;

/// The API server takes objects of up to 3 MiB, and a review of an update holds two.
const LARGEST_MIB: usize = 7;
const LARGEST: usize = LARGEST_MIB << 20;
/// So much of a body counts against no budget. The limit of connections bounds it.
const FREE: usize = 8 << 10;
/// Bodies up to this size have a budget of their own, so that larger ones cannot crowd them out.
const SMALL: usize = 64 << 10;
const BUDGET_OF_SMALL: usize = 16 << 20;
const BUDGET_OF_LARGE: usize = 32 << 20;

pub struct Intake {
    small: Arc<Semaphore>,
    large: Arc<Semaphore>,
    timeout: Duration,
}

pub struct Body {
    bytes: Vec<u8>,
    /// Its part of a budget, which it pays as its bytes arrive.
    share: Option<OwnedSemaphorePermit>,
}

impl Body {
    /// An answer can quote its request, so it keeps the request's share until the client has taken it.
    pub fn replace_with(self, answer: Vec<u8>) -> Self {
        Self { bytes: answer, ..self }
    }
}

impl AsRef<[u8]> for Body {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Intake {
    pub fn new(timeout: Duration) -> Self {
        Self { small: Semaphore::new(BUDGET_OF_SMALL).into(), large: Semaphore::new(BUDGET_OF_LARGE).into(), timeout }
    }

    pub async fn receive(&self, incoming: &mut Incoming) -> Result<Body, Refusal> {
        tokio::time::timeout(self.timeout, self.collect(incoming)).await.unwrap_or_else(|_| {
            let message = format_args!("the body did not arrive within {:?}", self.timeout);
            Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, message))
        })
    }

    /// Closing a connection with unread bytes resets it, and a client that is still sending would lose the answer.
    pub fn discard(&self, mut incoming: Incoming) {
        let drain = async move { while let Some(Ok(_)) = incoming.frame().await {} };
        tokio::spawn(tokio::time::timeout(self.timeout, drain));
    }

    /// A small body that has to wait for its turn must not keep ordinary ones out meanwhile.
    pub fn count_as_large(&self, body: &mut Body) -> Result<(), Refusal> {
        self.charge(body, body.bytes.len(), true)
    }

    async fn collect(&self, incoming: &mut Incoming) -> Result<Body, Refusal> {
        let declared = usize::try_from(incoming.size_hint().lower()).unwrap_or(usize::MAX);
        check_size(declared)?;
        let mut body = Body { bytes: Vec::with_capacity(declared.min(FREE)), share: None };
        while let Some(frame) = incoming.frame().await {
            let frame = frame.map_err(|error| Refusal::malformed(format_args!("the body broke off: {error}")))?;
            let Some(chunk) = frame.data_ref() else { continue };
            let size = body.bytes.len() + chunk.len();
            check_size(size)?;
            if size > FREE {
                self.charge(&mut body, size, size.max(declared) > SMALL)?;
            }
            body.bytes.extend_from_slice(chunk);
        }
        Ok(body)
    }

    fn charge(&self, body: &mut Body, size: usize, is_large: bool) -> Result<(), Refusal> {
        let budget = if is_large { &self.large } else { &self.small };
        body.share.take_if(|share| !Arc::ptr_eq(share.semaphore(), budget));
        let owed = size - body.share.as_ref().map_or(0, OwnedSemaphorePermit::num_permits);
        let more = Arc::clone(budget).try_acquire_many_owned(owed as u32).map_err(|_| {
            Refusal::new(StatusCode::TOO_MANY_REQUESTS, "too many reviews of this size are under way; try again")
        })?;
        match &mut body.share {
            Some(share) => share.merge(more),
            None => body.share = Some(more),
        }
        Ok(())
    }
}

fn check_size(size: usize) -> Result<(), Refusal> {
    if size <= LARGEST {
        return Ok(());
    }
    Err(Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, format_args!("a review may have at most {LARGEST_MIB} MiB")))
}
