//! What Kubernetes releases serve: the shapes of their types, their kinds and their feature gates.
//!
//! The tables are compiled from the text files in `data/`. This crate is an internal part of `kratchet`.

mod decode;
mod divisor;
mod resource;
mod shape;

pub use decode::{DROPPED_FIELD, FIELD_TYPE, UNKNOWN_FIELD, decode};
pub use resource::{Resource, split_api_version};
pub use shape::{Field, KeyDefault, Node, Shape, Struct, Topology};

/// Every feature gate, under its upstream name.
#[allow(non_upper_case_globals)]
pub mod gates {
    use kratchet_core::{Gate, Releases};

    include!(concat!(env!("OUT_DIR"), "/gates.rs"));
}

/// Every struct, named like `core_v1_PodSpec`.
#[allow(non_upper_case_globals)]
pub mod shapes {
    use kratchet_core::{Patch, Releases};

    use crate::{Field, KeyDefault, Node, Shape, Struct, Topology, shapes};

    include!(concat!(env!("OUT_DIR"), "/shapes.rs"));
}
