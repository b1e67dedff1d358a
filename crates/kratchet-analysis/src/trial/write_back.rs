//! Tries what a typed Go client sends after it has read a stored object.

use kratchet_core::{Finding, Reason, Subresource, pipeline};
use kratchet_engine::{Held, Way};
use kratchet_go::types::{Structs, Type};
use kratchet_syntax::{Path, Position};

use super::{Operation, Trial, manifest};
use crate::roundtrip::Client;

kratchet_core::rules! {
    /// The Go type that `audit --types` finds for a stored object can hold each of its values.
    UNREADABLE = "go-unreadable";
}

/// The Go types of custom resources.
#[derive(Default)]
pub struct Clients {
    pub structs: Structs,
    /// By `apiVersion` and `kind`.
    pub roots: Vec<((String, String), Type)>,
}

impl Clients {
    fn root(&self, held: &Held<'_>) -> Option<&Type> {
        let (api_version, kind) = (held.served().get("apiVersion").str(), held.served().get("kind").str());
        self.roots.iter().find(|(key, _)| key.0 == api_version && key.1 == kind).map(|(_, root)| root)
    }
}

impl Trial {
    /// Adds the operations that are refused only to the object's Go client.
    pub fn with_write_back(mut self, held: &Held<'_>, clients: &Clients) -> Self {
        let Some((root, (_, version))) = clients.root(held).and_then(|root| Some((root, held.definition()?))) else {
            return self;
        };
        let back = Client::new(&clients.structs).object(root, held.served());
        if let Some(value) = back.unreadable {
            let message = format!("its Go type cannot hold the value {}, so a client fails to read it", value.brief());
            self.doubts.push(Finding::new(&UNREADABLE, Reason::Invalid, Path::default(), Position::default(), message));
            return self;
        }
        // Go clients do not ask for strict validation, so a field that the schema lacks is pruned.
        let mut sent = pipeline::load(version, back.value, &held.world.cluster);
        manifest::touch_metadata(&mut sent);
        let writes = [
            (Subresource::None, &[Operation::Metadata, Operation::Spec][..]),
            (Subresource::Status, if held.has_status() { &[Operation::Status] } else { &[] }),
        ];
        for (subresource, operations) in writes {
            if operations.first().is_none_or(|first| self.blocked().contains(*first)) {
                continue;
            }
            let mut outcome = held.update(sent.clone(), Way::Replace, subresource);
            outcome.causes.iter_mut().for_each(|cause| cause.message += ", as a Go client writes it back");
            if !outcome.causes.is_empty() {
                self.refused_to_client = self.refused_to_client.or(operations.iter().copied().collect());
            }
            operations.iter().for_each(|operation| drop(self.record(*operation, outcome.clone())));
        }
        self
    }
}
