//! The seam between the pipeline and the kinds: built-in ones and custom resources both implement [`Model`].

use crate::{Alternative, Cluster, Cursor, Layout, Manifests, Run};
use kratchet_syntax::Value;

/// The part of a resource that a write goes to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subresource {
    /// The resource itself.
    #[default]
    None,
    /// `/status`.
    Status,
    /// `/scale`.
    Scale,
}

/// The circumstances of a write, for the stages that change the object.
#[derive(Clone, Copy)]
pub struct Write<'a> {
    pub cluster: &'a Cluster,
    /// The stored object in hub form; `None` on a create.
    pub old: Option<&'a Value>,
    pub subresource: Subresource,
}

/// One kind in one API version. The pipeline calls the stages in the order of this trait.
///
/// The *hub form* is the one version of a kind that its rules are written for.
pub trait Model: Sync {
    fn is_namespaced(&self) -> bool;

    fn has_status(&self, cluster: &Cluster) -> bool;

    /// Whether messages must not show the object's values.
    fn hides_values(&self) -> bool {
        false
    }

    /// The schema of this version.
    fn layout(&self) -> &dyn Layout;

    /// The schema of the hub form, if the field names that rules ask for are to be checked against it.
    fn hub_layout(&self) -> Option<&dyn Layout> {
        None
    }

    /// Reads the object as the server's decoder does, and reports unknown fields and wrong types.
    ///
    /// `old` is the stored object in hub form.
    fn decode(&self, object: &mut Value, old: Option<&Value>, run: &Run<'_>);

    fn default(&self, object: &mut Value, cluster: &Cluster);

    /// Whether this version is the hub form, so that conversion changes nothing.
    fn is_hub(&self) -> bool {
        true
    }

    fn convert_to_hub(&self, _object: &mut Value, _cluster: &Cluster) {}

    /// What the server changes before it validates: the status, a Job's selector.
    fn prepare(&self, object: &mut Value, write: Write<'_>);

    fn validate(&self, object: Cursor<'_>);

    /// What the server adds to a new object after it has validated it, such as a cluster IP.
    fn allocate(&self, _object: &mut Value, _cluster: &Cluster) {}

    /// The states that the stored object may also be in, as far as they matter to this update.
    fn alternatives<'a>(&self, _manifests: Manifests<'a>) -> Vec<Alternative<'a>> {
        Vec::new()
    }

    fn convert_from_hub(&self, _object: &mut Value, _cluster: &Cluster) {}
}
