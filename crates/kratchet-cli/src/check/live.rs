//! `check --cluster`: reads the old objects and the CRDs that the inputs need, and no others.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::anyhow;
use kratchet_cluster::{Connection, Discovery, Failure, Resource};
use kratchet_core::{Finding, Outcome, Reason};
use kratchet_engine::{Definitions, Identity};
use kratchet_syntax::{Path, Position, Text, Value};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::old::OldObjects;
use super::treatment::Treatments;
use crate::config::Write;
use crate::input::{Item, Piece, Role, Source};
use crate::live::{self, Live};
use crate::report::counted;

kratchet_core::rules! {
    /// With --cluster, an object can only be judged if the cluster tells whether it holds one of that name.
    UNREAD = "old-object-not-read";
    /// With --cluster but without --secrets, a Secret is judged as a create.
    SECRET_UNREAD = "old-secret-not-read".warning();
}

/// Above this many names in one namespace, a list is faster than a request for each.
const MOST_BY_NAME: usize = 64;

/// Why it is not known whether an input has an old object.
#[derive(Clone)]
pub enum Gap {
    Secret,
    Failed(Arc<str>),
}

impl Gap {
    /// The outcome in place of a verdict, if there can be none.
    pub fn outcome(&self, position: Position) -> Option<Outcome> {
        let Self::Failed(why) = self else { return None };
        let message = format!("cannot be judged, since {why}");
        Some(Outcome::unknown(Finding::new(&UNREAD, Reason::Internal, Path::default(), position, message)))
    }

    pub fn warning(position: Position) -> Finding {
        let message = "is judged as a create, since the cluster's Secrets are only read with --secrets";
        Finding::new(&SECRET_UNREAD, Reason::Internal, Path::default(), position, message)
    }
}

pub type Gaps = FxHashMap<Identity, Gap>;

struct Input {
    identity: Identity,
    api_version: Text,
    /// False for an object that is deleted and created anew, which needs only its CRD.
    needs_old: bool,
}

/// Some objects of one kind in one namespace.
struct Query<'a> {
    resource: &'a Resource,
    namespace: &'a str,
    names: Vec<&'a str>,
}

pub struct Reader<'a> {
    pub live: &'a Live,
    pub reads_secrets: bool,
    pub treatments: &'a Treatments<'a>,
    pub namespace: &'a str,
}

impl Reader<'_> {
    /// Returns an error for each kind of which something could not be read.
    pub fn read(
        &self,
        pieces: &[Piece<'_>],
        old: &mut OldObjects,
        definitions: &mut Definitions,
    ) -> anyhow::Result<Vec<anyhow::Error>> {
        let inputs: Vec<_> = pieces.par_iter().flat_map_iter(|piece| self.inputs(piece)).collect();
        let groups: FxHashSet<&str> = inputs.iter().map(|input| input.identity.group.as_str()).collect();
        let discovery = self.live.discover(|group| groups.contains(group))?;
        let mut unread = Unread::default();
        let (resources, queries) = self.plan(&inputs, &discovery, &mut unread);
        let mut errors = add_definitions(&self.live.connection, resources, definitions);

        let sources = self.fetch(&queries, &mut unread);
        errors.extend(old.add(&sources, self.namespace));
        errors.extend(unread.by_kind.into_iter().map(|(kind, (count, why))| {
            anyhow!("cannot read {} of kind {kind} from the cluster: {why}", counted(count, "old object"))
        }));
        old.gaps = unread.gaps;
        Ok(errors)
    }

    fn inputs(&self, piece: &Piece<'_>) -> Vec<Input> {
        let (source, mut inputs) = (piece.source, Vec::with_capacity(1));
        let treatment = self.treatments.of(&source.name);
        piece.read(|item| {
            let Item::Object { value, .. } = item else { return };
            let (identity, api_version) =
                (Identity::of(&value, source.namespace(self.namespace)), value.get("apiVersion").str());
            if !matches!(source.role, Role::Unbuilt(_)) && !self.treatments.skips(api_version, &identity) {
                let needs_old = !identity.name.is_empty() && treatment.write(&value) != Write::Create;
                inputs.push(Input { identity, api_version: api_version.into(), needs_old });
            }
        });
        inputs
    }

    /// The resources of the inputs, and what to ask for. An object is asked for once, in its first input's version.
    fn plan<'a>(
        &self,
        inputs: &'a [Input],
        discovery: &'a Discovery,
        unread: &mut Unread,
    ) -> (BTreeSet<&'a Resource>, Vec<Query<'a>>) {
        let (mut resources, mut asked) = (BTreeSet::new(), FxHashSet::default());
        let mut names = BTreeMap::<_, Vec<&str>>::new();
        for Input { identity, api_version, needs_old } in inputs {
            let found = discovery.find(api_version, &identity.kind);
            resources.extend(found.ok().flatten());
            match found {
                _ if !needs_old => {}
                _ if live::is_secret(&identity.group, &identity.kind) && !self.reads_secrets => {
                    unread.gaps.insert(identity.clone(), Gap::Secret);
                }
                Ok(Some(resource)) if resource.is_stored => {
                    let namespace = if resource.is_namespaced { identity.namespace.as_str() } else { "" };
                    if asked.insert((&identity.group, &identity.kind, namespace, &identity.name)) {
                        names.entry((resource, namespace)).or_default().push(&identity.name);
                    }
                }
                Ok(_) => {}
                Err(failure) => unread.fail(identity, failure),
            }
        }
        let queries = names.into_iter().map(|((resource, namespace), names)| Query { resource, namespace, names });
        (resources, queries.collect())
    }

    /// A list that fails is made up for by name, since the right to get is the only one that is needed.
    fn fetch(&self, queries: &[Query<'_>], unread: &mut Unread) -> Vec<Source> {
        let (connection, progress) = (&self.live.connection, live::progress("reading old objects"));
        let source = |object: Value| Source { name: "the cluster".into(), text: object.to_string(), role: Role::Named };
        let lists = connection.for_each(queries, |Query { resource, namespace, names }| {
            (names.len() > MOST_BY_NAME && !live::is_secret(resource.group(), &resource.kind)).then_some(())?;
            let (wanted, mut found) = (names.iter().copied().collect::<FxHashSet<_>>(), Vec::new());
            let listed = self.live.objects(resource, Some(namespace), |object| {
                found.extend(wanted.contains(object.get("metadata").get("name").str()).then(|| source(object)));
                progress.inc(1);
            });
            listed.ok().map(|()| found)
        });
        let (mut sources, mut singles) = (Vec::new(), Vec::new());
        for (query, list) in queries.iter().zip(lists) {
            match list {
                Some(found) => sources.extend(found),
                None => singles.extend(query.names.iter().map(|name| (query.resource, query.namespace, *name))),
            }
        }
        let answers = connection.for_each(&singles, |(resource, namespace, name)| {
            progress.inc(1);
            connection.get(resource, namespace, name).map(|object| object.map(source))
        });
        for ((resource, namespace, name), answer) in singles.into_iter().zip(answers) {
            match answer {
                Ok(found) => sources.extend(found),
                Err(failure) => {
                    let (group, kind) = (resource.group().into(), resource.kind.as_str().into());
                    unread.fail(&Identity { group, kind, namespace: namespace.into(), name: name.into() }, &failure);
                }
            }
        }
        sources
    }
}

#[derive(Default)]
struct Unread {
    gaps: Gaps,
    /// How many, and the first reason.
    by_kind: BTreeMap<Text, (usize, Failure)>,
}

impl Unread {
    fn fail(&mut self, identity: &Identity, failure: &Failure) {
        self.by_kind.entry(identity.kind.clone()).or_insert_with(|| (0, failure.clone())).0 += 1;
        let why: Arc<str> = format!("the old {} could not be read: {}", identity.kind, failure.brief()).into();
        // Where discovery failed, whether the kind has namespaces is not known yet.
        for namespace in [identity.namespace.clone(), Text::default()] {
            self.gaps.insert(Identity { namespace, ..identity.clone() }, Gap::Failed(why.clone()));
        }
    }
}

/// A kind that is neither built in nor has a CRD belongs to an extension server, and stays unknown.
fn add_definitions(
    connection: &Connection,
    resources: BTreeSet<&Resource>,
    definitions: &mut Definitions,
) -> Vec<anyhow::Error> {
    let (names, _progress) = (live::without_definition(resources, definitions), live::progress("reading CRDs"));
    let answers = connection.for_each(&names, |name| connection.get(&Resource::definitions(), "", name));
    let mut errors = Vec::new();
    for (name, answer) in names.iter().zip(answers) {
        match answer {
            Ok(crd) => crd.iter().for_each(|crd| live::offer(crd, definitions)),
            Err(failure) => errors.push(anyhow!("cannot read the CRD {name} from the cluster: {failure}")),
        }
    }
    errors
}
