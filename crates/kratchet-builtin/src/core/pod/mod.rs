//! Pods, and the pod template that workloads embed.

use kratchet_core::{Cluster, Cursor, Value};

/// A `PodTemplateSpec`: its labels, annotations and spec.
pub(crate) fn template(_template: Cursor) {}

/// A `PodSpec`.
pub(crate) fn spec(_spec: Cursor) {}

/// Fills in a `PodTemplateSpec`.
pub(crate) fn default_template(_template: &mut Value, _cluster: &Cluster) {}

/// A list of tolerations.
pub(crate) fn tolerations(_tolerations: Cursor) {}
