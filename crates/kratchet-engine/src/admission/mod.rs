//! Admission: one list of steps, each of which may change or refuse a request before validation, and judge it after.
//!
//! A new plugin is a file with a [`Step`], and a line in [`STEPS`].

mod addresses;
mod admin_access;
mod admitted;
mod attributes;
mod chain;
mod claim_resize;
mod default_class;
mod default_ingress_class;
mod default_storage_class;
mod limit_ranger;
mod namespace_lifecycle;
mod not_run;
mod notation;
mod packs;
mod plugins;
mod pod_security;
mod policy;
mod priority;
mod quota;
mod recall;
mod resources;
mod runtime_class;
mod scaling;
mod serialize;
mod service_account;
mod settings;
mod storage_protection;
mod taint_nodes;
pub(crate) mod tolerations;

use std::any::Any;

pub(crate) use attributes::Attributes;
pub(crate) use chain::Chain;
use kratchet_core::Outcome;
use kratchet_syntax::Value;
pub use not_run::NotRun;
pub use plugins::PluginError;
pub use policy::patch_strictly;
pub(crate) use policy::{fault_of_stored, may_miss_annotations};
pub use settings::{Admission, User};

/// In the server's order, which is the same for changing and for judging.
static STEPS: &[&Step] = &[
    &namespace_lifecycle::STEP,
    &limit_ranger::STEP,
    &service_account::STEP,
    &taint_nodes::STEP,
    &pod_security::STEP,
    &priority::STEP,
    &tolerations::STEP,
    &default_storage_class::STEP,
    &storage_protection::STEP,
    &claim_resize::STEP,
    &runtime_class::STEP,
    &default_ingress_class::STEP,
    &policy::MUTATING,
    &packs::MUTATING,
    &policy::VALIDATING,
    &policy::TYPE_CHECKING,
    &packs::VALIDATING,
    &quota::STEP,
];

/// One admission plugin. It gets objects decoded and defaulted, in the version of the request.
///
/// It refuses by adding a cause to the outcome. The chain puts the plugin's name on its findings.
pub(crate) struct Step {
    /// The server's name for it.
    plugin: &'static str,
    /// Whether it has anything to do. It is asked for every request, so it must be quick.
    handles: fn(&Attributes<'_>) -> bool,
    /// Whether it may refuse the pod of a valid template that it handles, or make it invalid. If no step does, the pod
    /// is not built.
    minds: fn(&Value, &Attributes<'_>) -> bool,
    mutate: Option<Mutate>,
    validate: Option<Validate>,
}

/// Runs before validation. Nothing defaults the object afterwards, unless the step calls [`Attributes::redefault`].
type Mutate = fn(&mut Value, &Attributes<'_>, &mut Round, &mut Outcome);
/// Runs if validation passed, on the object as it would be stored.
type Validate = fn(&Value, &Attributes<'_>, &mut Outcome);

impl Step {
    const fn new(plugin: &'static str, handles: fn(&Attributes<'_>) -> bool) -> Self {
        Self { plugin, handles, minds: |_, _| true, mutate: None, validate: None }
    }

    const fn minds(self, minds: fn(&Value, &Attributes<'_>) -> bool) -> Self {
        Self { minds, ..self }
    }

    const fn mutates(self, mutate: Mutate) -> Self {
        Self { mutate: Some(mutate), ..self }
    }

    const fn validates(self, validate: Validate) -> Self {
        Self { validate: Some(validate), ..self }
    }
}

/// One pass through the mutating steps. If a step of the first asks for it, all of them run a second time.
#[derive(Default)]
pub(crate) struct Round {
    pub is_reinvocation: bool,
    /// Set by a webhook or a policy that changed the object.
    pub should_reinvoke: bool,
    /// What the policies keep from the first round for the second.
    pub memory: Option<Box<dyn Any>>,
}
