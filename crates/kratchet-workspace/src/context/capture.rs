//! What to read of a cluster for admission: all of it for a snapshot, or what one run can need.

use std::collections::BTreeSet;

use kratchet_catalog::Resource;
use kratchet_engine::{Context, Definitions, Identity};
use kratchet_syntax::Value;
use rayon::prelude::*;

use super::counted;
use super::index::CountedNames;
use super::parameters::{Parameters, Reference, is_policy_or_binding, kind_taken_by};
use super::reader::{Ask, Capture, Reader};
use crate::Notices;
use crate::input::Piece;
use crate::live::{LiveCluster, Wanted};

/// Each of Gatekeeper's templates adds a kind to this group.
const CONSTRAINTS: &str = "constraints.gatekeeper.sh";

/// What a run can need.
#[derive(Default)]
pub struct Need {
    /// The empty name stands for all.
    pub namespaces: BTreeSet<String>,
    /// Policies and bindings that are not stored yet, whose parameters may be.
    pub policies: Vec<Value>,
    /// A Service asks for a port or an address, which one in any namespace may have.
    pub claims_addresses: bool,
}

impl Need {
    pub(crate) fn of_inputs(pieces: &[Piece<'_>], default_namespace: &str) -> Self {
        let add = |mut need: Self, piece: &Piece<'_>| {
            piece.objects(|object| need.add(object, piece.source.namespace(default_namespace)));
            need
        };
        let join = |mut need: Self, other: Self| {
            need.namespaces.extend(other.namespaces);
            need.policies.extend(other.policies);
            Self { claims_addresses: need.claims_addresses || other.claims_addresses, ..need }
        };
        pieces.par_iter().filter(|it| it.source.role.is_sent()).fold(Self::default, add).reduce(Self::default, join)
    }

    fn add(&mut self, object: Value, default_namespace: &str) {
        let Identity { group, kind, namespace, name } = Identity::of(&object, default_namespace);
        let built_in = Resource::of_kind(&kind).iter().find(|it| it.group() == group);
        if built_in.is_none_or(|it| it.is_namespaced) {
            self.namespaces.insert(namespace.to_string());
        }
        match (group.as_str(), kind.as_str()) {
            ("", "Namespace") if !name.is_empty() => _ = self.namespaces.insert(name.to_string()),
            ("", "Service") => self.claims_addresses |= names_an_address(object.get("spec")),
            _ if is_policy_or_binding(&object) => self.policies.push(object),
            _ => {}
        }
    }
}

fn names_an_address(spec: &Value) -> bool {
    !matches!(spec.get("clusterIP").str(), "" | "None")
        || spec.has("clusterIPs")
        || spec.has("healthCheckNodePort")
        || spec.get("ports").items().iter().any(|port| port.has("nodePort"))
}

impl Capture {
    /// Every object of the kinds that admission reads, and the names of those that quotas count.
    pub fn whole(live: &dyn LiveCluster) -> anyhow::Result<(Self, CountedNames)> {
        let mut reader = Reader::new(live);
        let fixed = Context::STORED_KINDS.iter().map(|&(group, kind)| Ask { group, kind, ..Ask::default() });
        reader.read(&Vec::from_iter(fixed), &Some)?;
        reader.read_constraints()?;

        let wanted = reader.capture.objects.values().filter_map(kind_taken_by);
        let wanted: Vec<_> = wanted.map(|it| (Identity::of(it, ""), it.get("apiVersion").str().to_owned())).collect();
        let asks = wanted.iter().map(|(it, api_version)| Ask {
            group: &it.group,
            kind: &it.kind,
            api_version,
            ..Ask::default()
        });
        reader.read(&Vec::from_iter(asks), &Some)?;
        let counted = counted::list(&mut reader)?;
        Ok((reader.capture, counted))
    }

    /// It is complete only for requests in the namespaces of `need`. Adds the CRDs of parameters.
    pub fn for_run(live: &dyn LiveCluster, need: &Need, definitions: &mut Definitions) -> anyhow::Result<Self> {
        let (mut reader, mut asks) = (Reader::new(live), Vec::new());
        for &(group, kind) in Context::STORED_KINDS.iter().filter(|(group, kind)| Context::reads(group, kind)) {
            let ask = Ask { group, kind, ..Ask::default() };
            match kind {
                "Namespace" => asks.extend(need.namespaces.iter().map(|name| Ask { name, ..ask })),
                "LimitRange" | "ResourceQuota" | "ServiceAccount" | "Policy" => asks.extend(in_each(ask, need)),
                _ => asks.push(ask),
            }
        }
        let services = Ask { kind: "Service", ..Ask::default() };
        asks.extend(need.claims_addresses.then_some(services));
        reader.read(&asks, &Some)?;
        if reader.capture.unlisted.contains_key(services.kind) {
            reader.read(&Vec::from_iter(in_each(services, need)), &Some)?;
        }
        reader.read_constraints()?;
        reader.read_parameters(need, definitions)?;
        Ok(reader.capture)
    }
}

fn in_each<'a>(ask: Ask<'a>, need: &'a Need) -> impl Iterator<Item = Ask<'a>> {
    need.namespaces.iter().map(move |namespace| Ask { namespace, ..ask })
}

impl Reader<'_> {
    fn read_constraints(&mut self) -> anyhow::Result<()> {
        self.discover([CONSTRAINTS].into_iter())?;
        let kinds = self.served.kinds.iter().filter(|it| it.group() == CONSTRAINTS);
        let kinds: Vec<_> = kinds.map(|it| it.kind.clone()).collect();
        let asks = kinds.iter().map(|kind| Ask { group: CONSTRAINTS, kind, ..Ask::default() });
        self.read(&Vec::from_iter(asks), &Some)
    }

    fn read_parameters(&mut self, need: &Need, definitions: &mut Definitions) -> anyhow::Result<()> {
        let parameters = Parameters::of(self.capture.objects.values().chain(&need.policies));
        let (mut asks, mut wanted) = (Vec::new(), Vec::new());
        for Reference { api_version, target, .. } in &parameters.references {
            let Identity { group, kind, namespace, name } = target;
            let ask = Ask { group, kind, api_version, namespace, name };
            if namespace.is_empty() && !need.namespaces.is_empty() {
                asks.extend(in_each(ask, need));
            } else {
                asks.push(ask);
            }
            wanted.push(Wanted {
                identity: target.clone(),
                api_version: api_version.as_str().into(),
                needs_old: false,
            });
        }
        if !wanted.is_empty() {
            // A verdict that hangs on a CRD that cannot be read says so itself.
            self.live.look_up(&wanted, definitions, &mut Notices::default())?;
        }
        self.read(&asks, &|object| parameters.include(&object).then_some(object))
    }
}
