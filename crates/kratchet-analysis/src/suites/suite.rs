//! A suite as its file gives it.

use std::path::PathBuf;

use kratchet_core::Releases;
use kratchet_engine::User;
use kratchet_workspace::Version;

use super::object::Object;

pub struct Suite {
    pub file: String,
    pub line: usize,
    pub name: String,
    pub crd_name: Option<Written<String>>,
    pub crd_paths: Vec<Written<PathBuf>>,
    /// The one version of the CRD that is served.
    pub version: Option<Written<String>>,
    /// OpenShift's, which choose among the editions of the CRD. One that must be off starts with `-`.
    pub feature_gates: Vec<Written<String>>,
    pub releases: Vec<Version>,
    /// The server's, each `NAME=true` or `NAME=false`.
    pub server_gates: Vec<String>,
    pub packs: Vec<String>,
    pub setting: Setting,
    pub tests: Vec<Test>,
}

/// A value with its line.
#[derive(Clone)]
pub struct Written<T> {
    pub value: T,
    pub line: usize,
}

/// What a suite or a test says of the cluster that a request meets.
#[derive(Default)]
pub struct Setting {
    /// Even without any objects, a context says that the cluster has no others.
    pub has_context: bool,
    pub objects: Vec<Object>,
    /// More objects, until they are read.
    pub paths: Vec<Written<PathBuf>>,
    pub user: Option<User>,
}

pub struct Test {
    pub name: String,
    pub line: usize,
    pub releases: Releases,
    pub setting: Setting,
    /// They make the CRD under which `initial` is stored.
    pub patches: Option<Object>,
    pub initial: Object,
    /// Only an `onUpdate` test has it.
    pub updated: Option<Object>,
    pub expectation: Expectation,
}

pub enum Expectation {
    Denied(Denial),
    Allowed(Admittance),
}

pub struct Denial {
    /// It is the write to `/status` that is denied.
    pub is_of_status: bool,
    pub text: Option<Written<String>>,
    pub rule: Option<Written<String>>,
    pub line: usize,
}

pub struct Admittance {
    pub whole: Option<Object>,
    pub subset: Option<Object>,
    pub warning: Option<Written<String>>,
}

impl Suite {
    pub fn error(&self, line: usize, message: impl std::fmt::Display) -> anyhow::Error {
        anyhow::anyhow!("{}:{line}: {message}", self.file)
    }
}
