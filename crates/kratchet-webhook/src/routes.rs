//! The five paths.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::header::{ALLOW, CONNECTION, CONTENT_TYPE, HeaderValue, RETRY_AFTER};
use hyper::http::request::Parts;
use hyper::{Method, Request, StatusCode};

use crate::admission::{Admission, Endpoint};
use crate::body::Intake;
use crate::lanes::Lanes;
use crate::request::Refusal;
use crate::weight::Weight;
use crate::{log, metrics};

const JSON: &str = "application/json";
const TEXT: &str = "text/plain; charset=utf-8";

type Response = hyper::Response<Full<Bytes>>;

pub struct Webhook {
    pub admission: Admission,
    pub intake: Intake,
    pub lanes: Lanes,
    pub is_draining: AtomicBool,
}

impl Webhook {
    pub async fn respond(self: Arc<Self>, request: Request<Incoming>) -> Response {
        let (head, mut incoming) = request.into_parts();
        let mut response = self.route(&head, &mut incoming).await.unwrap_or_else(|refusal| {
            self.intake.discard(incoming);
            self.refuse(&head, refusal)
        });
        if self.is_draining.load(Ordering::Relaxed) {
            // The client's next request then opens a connection, which goes to another replica.
            response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
        }
        response
    }

    async fn route(self: &Arc<Self>, head: &Parts, incoming: &mut Incoming) -> Result<Response, Refusal> {
        let method = method_of(head).ok_or_else(|| {
            Refusal::new(StatusCode::NOT_FOUND, "the paths are /validate, /mutate, /healthz, /readyz and /metrics")
        })?;
        if head.method != method && (method, &head.method) != ("GET", &Method::HEAD) {
            return Err(Refusal::new(StatusCode::METHOD_NOT_ALLOWED, format_args!("this path takes {method}")));
        }
        Ok(match head.uri.path() {
            "/validate" => self.review(Endpoint::Validate, head, incoming).await?,
            "/mutate" => self.review(Endpoint::Mutate, head, incoming).await?,
            "/metrics" => response(StatusCode::OK, metrics::CONTENT_TYPE, self.admission.metrics.to_text()),
            "/readyz" if self.is_draining.load(Ordering::Relaxed) => {
                response(StatusCode::SERVICE_UNAVAILABLE, TEXT, "draining\n")
            }
            _ => response(StatusCode::OK, TEXT, "ok\n"),
        })
    }

    async fn review(
        self: &Arc<Self>,
        endpoint: Endpoint,
        head: &Parts,
        incoming: &mut Incoming,
    ) -> Result<Response, Refusal> {
        let start = Instant::now();
        let media_type = head.headers.get(CONTENT_TYPE).and_then(|value| value.to_str().ok()?.split(';').next());
        if !media_type.is_some_and(|it| it.trim().eq_ignore_ascii_case(JSON)) {
            return Err(Refusal::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, format_args!("Content-Type must be {JSON}")));
        }
        let mut body = self.intake.receive(incoming).await?;
        let (weight, webhook) = (Weight::of(body.as_ref()), Arc::clone(self));
        if !Lanes::runs_at_once(weight) {
            self.intake.count_as_large(&mut body)?;
        }
        let review = move || {
            let answer = webhook.admission.answer(endpoint, body.as_ref(), weight)?;
            Ok(body.replace_with(answer))
        };
        let answer = self.lanes.run(weight, review).await?;
        self.admission.metrics.time_review(endpoint, start.elapsed());
        Ok(response(StatusCode::OK, JSON, Bytes::from_owner(answer)))
    }

    fn refuse(&self, head: &Parts, Refusal { status, message }: Refusal) -> Response {
        self.admission.metrics.count_refusal(status);
        log::warn("request refused", &[("code", status.as_u16().into()), ("error", message.as_str().into())]);
        let mut response = response(status, TEXT, message + "\n");
        let header = match status {
            StatusCode::METHOD_NOT_ALLOWED => method_of(head).map(|method| (ALLOW, method)),
            StatusCode::TOO_MANY_REQUESTS => Some((RETRY_AFTER, "1")),
            StatusCode::REQUEST_TIMEOUT | StatusCode::PAYLOAD_TOO_LARGE => Some((CONNECTION, "close")),
            _ => None,
        };
        response.headers_mut().extend(header.map(|(name, value)| (name, HeaderValue::from_static(value))));
        response
    }
}

/// `None` for a path that does not exist.
fn method_of(head: &Parts) -> Option<&'static str> {
    match head.uri.path() {
        "/validate" | "/mutate" => Some("POST"),
        "/healthz" | "/readyz" | "/metrics" => Some("GET"),
        _ => None,
    }
}

fn response(status: StatusCode, content_type: &'static str, body: impl Into<Bytes>) -> Response {
    let mut response = Response::new(Full::new(body.into()));
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    response
}
