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
/// Bodies up to this size never wait for larger ones.
const SMALL: usize = 64 << 10;
/// For all large bodies together.
const BUDGET: usize = 32 << 20;

pub struct Intake {
    budget: Arc<Semaphore>,
    timeout: Duration,
}

pub struct Body {
    pub bytes: Vec<u8>,
    /// A large body's part of the budget, which it pays as its bytes arrive.
    share: Option<OwnedSemaphorePermit>,
}

impl Body {
    pub fn is_large(&self) -> bool {
        self.share.is_some()
    }
}

impl Intake {
    pub fn new(timeout: Duration) -> Self {
        Self { budget: Arc::new(Semaphore::new(BUDGET)), timeout }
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

    async fn collect(&self, incoming: &mut Incoming) -> Result<Body, Refusal> {
        let declared = usize::try_from(incoming.size_hint().lower()).unwrap_or(usize::MAX);
        check_size(declared)?;
        let mut body = Body { bytes: Vec::with_capacity(declared.min(SMALL)), share: None };
        while let Some(frame) = incoming.frame().await {
            let frame = frame.map_err(|error| Refusal::malformed(format_args!("the body broke off: {error}")))?;
            let Some(chunk) = frame.data_ref() else { continue };
            let size = body.bytes.len() + chunk.len();
            check_size(size)?;
            if size > SMALL {
                self.charge(&mut body, chunk.len())?;
            }
            body.bytes.extend_from_slice(chunk);
        }
        Ok(body)
    }

    fn charge(&self, body: &mut Body, size: usize) -> Result<(), Refusal> {
        let more = Arc::clone(&self.budget).try_acquire_many_owned(size as u32).map_err(|_| {
            Refusal::new(StatusCode::TOO_MANY_REQUESTS, "too many large reviews are under way; try again")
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
