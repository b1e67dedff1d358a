use std::sync::Arc;

use kratchet_core::{Cluster, Release};

use super::admission::Setup;
use super::{Error, ErrorKind, Object, Validator};
use crate::pack::Pack;
use kratchet_engine::{Definitions, World};

/// Describes the cluster that a [`Validator`] stands for. [`build`](Self::build) reports any mistake.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Builder {
    release: Option<String>,
    gates: Vec<(String, bool)>,
    crds: Vec<Object>,
    packs: Vec<PackSource>,
    pub(super) admission: Setup,
}

#[derive(Clone, Debug)]
enum PackSource {
    BuiltIn(String),
    Text { origin: String, text: String },
    Rust(Pack),
}

impl Builder {
    /// The release of Kubernetes, such as `1.34`, `1.34.3` or `v1.34.3-eks-1`.
    pub fn release(mut self, release: &str) -> Self {
        self.release = Some(release.into());
        self
    }

    /// Sets a gate of the release or of a built-in pack.
    pub fn feature_gate(mut self, name: &str, is_on: bool) -> Self {
        self.gates.push((name.into(), is_on));
        self
    }

    /// Adds CustomResourceDefinitions, which are taken as installed and are not judged.
    pub fn crds(mut self, crds: impl IntoIterator<Item = Object>) -> Self {
        self.crds.extend(crds);
        self
    }

    /// Adds a pack that is written in Rust. Packs run in the order in which they are added.
    pub fn pack(mut self, pack: Pack) -> Self {
        self.packs.push(PackSource::Rust(pack));
        self
    }

    /// Adds one of kratchet's own packs, by `NAME` or `NAME@REVISION`.
    pub fn built_in_pack(mut self, name: &str) -> Self {
        self.packs.push(PackSource::BuiltIn(name.into()));
        self
    }

    /// Adds a pack from the text of its file, which errors call `origin`.
    ///
    /// The ids and descriptions of its rules are never freed, so do not build a validator for each request.
    pub fn pack_from_yaml(mut self, origin: &str, text: &str) -> Self {
        self.packs.push(PackSource::Text { origin: origin.into(), text: text.into() });
        self
    }

    /// Checks the settings against each other.
    pub fn build(self) -> Result<Validator, Error> {
        let release = self.release.map_or(Ok(Release::NEWEST), |text| text.parse());
        let release = release.map_err(|error| ErrorKind::Release.because(error))?;
        let mut definitions = Definitions::default();
        for crd in &self.crds {
            let origin = format!("{} {:?}", crd.kind(), crd.name());
            definitions.install(&crd.0, &origin).map_err(|error| ErrorKind::Crd.because(error))?;
        }
        let packs = self.packs.into_iter().map(|source| source.load(&definitions)).collect::<Result<Vec<_>, _>>();
        let packs = packs.and_then(|packs| kratchet_engine::Pack::check_together(&packs).map(|()| packs));
        let packs = packs.map_err(|error| ErrorKind::Pack.because(error))?;
        for (name, is_on) in &self.gates {
            let of_packs = packs.iter().flat_map(kratchet_engine::Pack::gates).copied();
            kratchet_engine::check_gate(name, *is_on, [release].into_iter().collect(), of_packs)
                .map_err(|error| ErrorKind::FeatureGate.because(error))?;
        }
        let world = World::new(Cluster { gates: self.gates, ..Cluster::new(release) });
        self.admission.apply(world.with_definitions(Arc::new(definitions)).with_packs(packs)).map(Validator)
    }
}

impl PackSource {
    fn load(self, definitions: &Definitions) -> Result<kratchet_engine::Pack, kratchet_engine::PackError> {
        match self {
            Self::BuiltIn(name) => kratchet_engine::Pack::named(&name),
            Self::Text { origin, text } => kratchet_engine::Pack::from_text(&origin, &text, definitions),
            Self::Rust(pack) => Ok(pack.into_engine()),
        }
    }
}
