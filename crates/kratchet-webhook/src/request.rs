//! Reads the request of an AdmissionReview.

use hyper::StatusCode;
use kratchet_core::Subresource;
use kratchet_engine::Review;
use kratchet_syntax::{Value, read};

pub const API_VERSION: &str = "admission.k8s.io/v1";
pub const KIND: &str = "AdmissionReview";

/// Why a request gets no review. The message is logged, so it quotes nothing from the request.
#[derive(Debug)]
pub struct Refusal {
    pub status: StatusCode,
    pub message: String,
}

impl Refusal {
    pub fn new(status: StatusCode, message: impl ToString) -> Self {
        Self { status, message: message.to_string() }
    }

    pub fn malformed(message: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }
}

pub struct Request(Value);

impl Request {
    pub fn parse(body: &[u8]) -> Result<Self, Refusal> {
        let text = str::from_utf8(body).map_err(|_| Refusal::malformed("the body is not UTF-8"))?;
        let mut review = read::parse_json(text).map_err(|error| {
            Refusal::malformed(format_args!("{error}, at byte {}", error.position.offset().unwrap_or_default()))
        })?;
        if review.get("apiVersion").str() != API_VERSION || review.get("kind").str() != KIND {
            return Err(Refusal::malformed(format_args!("the body is no {KIND} of {API_VERSION}")));
        }
        let mut request = Self(review.remove("request").unwrap_or(Value::null()));
        if request.uid().is_empty() {
            return Err(Refusal::malformed("request.uid is missing"));
        }
        let objects: &[&str] = match request.operation() {
            "CREATE" => &["object"],
            "UPDATE" => &["object", "oldObject"],
            "DELETE" | "CONNECT" => &[],
            _ => return Err(Refusal::malformed("request.operation must be CREATE, UPDATE, DELETE or CONNECT")),
        };
        objects.iter().try_for_each(|name| request.complete(name))?;
        Ok(request)
    }

    /// Packs are chosen by the object's own type, so an object without one would pass unjudged.
    fn complete(&mut self, name: &str) -> Result<(), Refusal> {
        let object = self.0.get(name);
        if object.as_map().is_none() {
            return Err(Refusal::malformed(format_args!("request.{name} must be an object")));
        }
        if object.get("apiVersion").str().is_empty() || object.get("kind").str().is_empty() {
            let (group, version, kind) = (self.group(), self.0.get("kind").get("version").str(), self.kind());
            if version.is_empty() || kind.is_empty() {
                return Err(Refusal::malformed(format_args!("request.{name} has no apiVersion and kind")));
            }
            let api_version = if group.is_empty() { version.to_owned() } else { format!("{group}/{version}") };
            let (kind, object) = (kind.to_owned(), self.0.child(name));
            object.set("apiVersion", api_version);
            object.set("kind", kind);
        }
        Ok(())
    }

    /// `None` for a delete or a connect, which write no object.
    pub fn write(&self) -> Option<Review<'_>> {
        let old = match self.operation() {
            "CREATE" => None,
            "UPDATE" => Some(self.0.get("oldObject")),
            _ => return None,
        };
        let subresource = match self.subresource() {
            "status" => Subresource::Status,
            "scale" => Subresource::Scale,
            // The others carry a whole object, as /resize does, or a kind of their own, as /eviction does.
            _ => Subresource::None,
        };
        let resource = (self.0.get("resource").get("group").str(), self.0.get("resource").get("resource").str());
        Some(Review { object: self.0.get("object"), old, subresource, resource })
    }

    pub fn uid(&self) -> &str {
        self.0.get("uid").str()
    }

    pub fn operation(&self) -> &str {
        self.0.get("operation").str()
    }

    pub fn subresource(&self) -> &str {
        self.0.get("subResource").str()
    }

    pub fn group(&self) -> &str {
        self.0.get("kind").get("group").str()
    }

    pub fn kind(&self) -> &str {
        self.0.get("kind").get("kind").as_str().unwrap_or(self.0.get("object").get("kind").str())
    }

    pub fn namespace(&self) -> &str {
        self.0.get("namespace").str()
    }

    pub fn name(&self) -> &str {
        self.0.get("name").as_str().unwrap_or(self.0.get("object").get("metadata").get("name").str())
    }
}
