//! The one place that sends a request, and what it tries again.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::Value as Json;
use ureq::http::{self, header::RETRY_AFTER};

use crate::Connection;

const TRIES_WHEN_THROTTLED: u32 = 10;
const TRIES_AFTER_A_FAULT: u32 = 3;
const FIRST_PAUSE: Duration = Duration::from_millis(200);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// After so many requests in a row without an answer the server counts as gone.
const MOST_UNANSWERED: usize = 16;

/// Why something could not be read.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Failure {
    /// `status` is the server's `Status` object, or null if the answer was something else.
    #[error("{}", refusal(*code, status))]
    Refused { code: u16, status: Json },
    #[error("no answer within {0:?}; --request-timeout allows more")]
    TimedOut(Duration),
    #[error("no answer: {0}")]
    Unanswered(String),
    #[error("the answer is not what a Kubernetes API server sends")]
    Malformed,
}

fn refusal(code: u16, status: &Json) -> String {
    let name = http::StatusCode::from_u16(code).map_or_else(|_| code.to_string(), |code| code.to_string());
    match status["message"].as_str() {
        _ if code == 401 => format!("{name}: the server does not accept the kubeconfig's credentials"),
        Some(message) => format!("{name}: {message}"),
        None => name,
    }
}

impl Failure {
    /// Without the server's words, which differ for each object.
    pub fn brief(&self) -> String {
        if let Self::Refused { code, .. } = self { refusal(*code, &Json::Null) } else { self.to_string() }
    }
}

impl Connection {
    pub(crate) fn fetch_json<T: DeserializeOwned>(&self, path: &str) -> Result<T, Failure> {
        serde_json::from_str(&self.fetch(path)?).map_err(|_| Failure::Malformed)
    }

    pub(crate) fn fetch(&self, path: &str) -> Result<String, Failure> {
        if self.unanswered_in_a_row.load(Relaxed) >= MOST_UNANSWERED {
            return Err(Failure::Unanswered("the server has stopped answering".into()));
        }
        let result = self.fetch_patiently(path);
        match result {
            Err(Failure::TimedOut(_) | Failure::Unanswered(_)) => _ = self.unanswered_in_a_row.fetch_add(1, Relaxed),
            _ => self.unanswered_in_a_row.store(0, Relaxed),
        }
        result
    }

    fn fetch_patiently(&self, path: &str) -> Result<String, Failure> {
        let mut tries = 0;
        loop {
            let mut retry_after = None;
            let failure = match self.send(path, &mut retry_after) {
                Ok(text) => return Ok(text),
                Err(failure) => failure,
            };
            let most_tries = match failure {
                Failure::Refused { code: 429, .. } => TRIES_WHEN_THROTTLED,
                Failure::Refused { code: 500 | 502..=504, .. } | Failure::Unanswered(_) => TRIES_AFTER_A_FAULT,
                _ => 1,
            };
            tries += 1;
            if tries >= most_tries {
                return Err(failure);
            }
            std::thread::sleep(retry_after.unwrap_or(FIRST_PAUSE * (1 << (tries - 1))).min(LONGEST_PAUSE));
        }
    }

    fn send(&self, path: &str, retry_after: &mut Option<Duration>) -> Result<String, Failure> {
        let request = self.client.get(path).map_err(|error| Failure::Unanswered(format!("{error:#}")))?;
        let unanswered = |error| match error {
            ureq::Error::Timeout(_) => Failure::TimedOut(self.timeout),
            ureq::Error::Io(cause) => Failure::Unanswered(cause.to_string()),
            other => Failure::Unanswered(other.to_string()),
        };
        let (head, body) = request.call().map_err(unanswered)?.into_parts();
        let seconds = head.headers.get(RETRY_AFTER).and_then(|value| value.to_str().ok()?.parse().ok());
        *retry_after = seconds.map(Duration::from_secs);
        let bytes = body.into_with_config().read_to_vec().map_err(unanswered)?;
        if head.status.is_success() {
            let lossy = |error: std::string::FromUtf8Error| String::from_utf8_lossy(error.as_bytes()).into_owned();
            return Ok(String::from_utf8(bytes).unwrap_or_else(lossy));
        }
        let status = serde_json::from_slice(&bytes).ok().filter(|body: &Json| body["kind"] == "Status");
        Err(Failure::Refused { code: head.status.as_u16(), status: status.unwrap_or_default() })
    }
}
