use std::fmt;

use super::{Builder, Judgement, Object, Request};
use kratchet_engine::World;

/// Judges writes for one cluster. It does no I/O, and can be cloned cheaply and shared between threads.
#[derive(Clone)]
pub struct Validator(pub(super) World);

impl Validator {
    /// Starts from the newest known release, with its default gates and with no CRD or pack.
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// The cluster's whole answer: admission, with the packs as its webhooks, around the API server's own validation.
    pub fn judge(&self, request: Request<'_>) -> Judgement {
        Judgement::new(self.0.judge(request.as_write()))
    }

    /// The packs' rules alone, for a validating webhook. The API server has done the rest by the time it calls one, so
    /// the objects are taken as they are and the request's [`Way`](crate::Way) plays no part.
    ///
    /// A kind that no pack covers is allowed.
    pub fn review(&self, request: Request<'_>) -> Judgement {
        Judgement::new(self.0.review(request.as_review()))
    }

    /// The new object with the packs' defaults, for a mutating webhook. `None` if they change nothing.
    pub fn mutate(&self, request: Request<'_>) -> Option<Object> {
        self.0.mutate(request.as_review()).map(Object)
    }
}

impl fmt::Debug for Validator {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Validator");
        fields.field("release", &self.0.cluster.release.to_string()).field("packs", &self.0.packs());
        fields.finish_non_exhaustive()
    }
}
