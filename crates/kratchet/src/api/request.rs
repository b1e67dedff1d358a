use super::Object;

/// A write to be judged.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Request<'a> {
    new: &'a Object,
    old: Option<&'a Object>,
    way: Way,
    subresource: Option<Subresource>,
}

/// How a client sends the new object.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Way {
    /// A POST, or a PUT over the stored object. `resourceVersion` and `uid` may be missing.
    #[default]
    Replace,
    /// Either kind of apply, as in `kratchet check`. A fault that only one of them has is a warning.
    Apply,
    /// Exactly `kubectl apply`.
    ClientSideApply,
    /// `kubectl apply --server-side --force-conflicts`, by the manager of the old manifest.
    ServerSideApply,
}

/// A part of a resource that takes writes of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Subresource {
    /// `/status`.
    Status,
}

impl<'a> Request<'a> {
    /// The cluster does not hold the object yet.
    pub fn create(new: &'a Object) -> Self {
        Self { new, old: None, way: Way::Replace, subresource: None }
    }

    /// An `old` object with a `resourceVersion` is taken as stored. Any other is a manifest that was created before,
    /// and first gets what the server would have added. It is never judged itself.
    pub fn update(old: &'a Object, new: &'a Object) -> Self {
        Self { old: Some(old), ..Self::create(new) }
    }

    /// Sends it another way than [`Way::Replace`].
    pub fn way(self, way: Way) -> Self {
        Self { way, ..self }
    }

    /// Sends it to a subresource.
    pub fn subresource(self, subresource: Subresource) -> Self {
        Self { subresource: Some(subresource), ..self }
    }

    pub(super) fn as_write(self) -> kratchet_engine::Request<'a> {
        let way = match self.way {
            Way::Replace => kratchet_engine::Way::Replace,
            Way::Apply => kratchet_engine::Way::AnyApply,
            Way::ClientSideApply => kratchet_engine::Way::ClientSide,
            Way::ServerSideApply => kratchet_engine::Way::ServerSide,
        };
        let kratchet_engine::Review { object, old, subresource, .. } = self.as_review();
        kratchet_engine::Request { new: object.clone(), old, way, subresource }
    }

    pub(super) fn as_review(self) -> kratchet_engine::Review<'a> {
        let subresource = match self.subresource {
            None => kratchet_core::Subresource::None,
            Some(Subresource::Status) => kratchet_core::Subresource::Status,
        };
        kratchet_engine::Review {
            object: &self.new.0,
            old: self.old.map(|old| &old.0),
            subresource,
            resource: ("", ""),
        }
    }
}
