//! Reads the old objects and the CRDs that some inputs need, and no others.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::anyhow;
use kratchet_cluster::{Connection, Discovery, Failure, Resource};
use kratchet_engine::{Definitions, Identity};
use kratchet_syntax::Text;
use kratchet_workspace::counted;
use kratchet_workspace::definitions::Found;
use kratchet_workspace::live::{self, Held, Wanted};
use rustc_hash::FxHashSet;

use super::{Live, ORIGIN, progress};

/// Above this many names in one namespace, a list is faster than a request for each.
const MOST_BY_NAME: usize = 64;

/// Some objects of one kind in one namespace.
struct Query<'a> {
    resource: &'a Resource,
    namespace: &'a str,
    names: Vec<&'a str>,
}

#[derive(Default)]
struct Unread {
    objects: Vec<(Identity, String)>,
    /// How many, and the first reason.
    by_kind: BTreeMap<Text, (usize, Failure)>,
}

/// Adds an error for each kind of which something could not be read.
pub fn look_up(
    live: &Live,
    wanted: &[Wanted],
    definitions: &mut Definitions,
    errors: &mut Vec<anyhow::Error>,
) -> anyhow::Result<Held> {
    let groups: FxHashSet<&str> = wanted.iter().map(|it| it.identity.group.as_str()).collect();
    let discovery = live.discover(|group| groups.contains(group))?;
    let mut unread = Unread::default();
    let (resources, queries) = plan(wanted, &discovery, &mut unread);
    add_definitions(&live.connection, resources, definitions, errors);
    let objects = fetch(live, &queries, &mut unread);
    errors.extend(unread.by_kind.into_iter().map(|(kind, (count, why))| {
        anyhow!("cannot read {} of kind {kind} from the cluster: {why}", counted(count, "old object"))
    }));
    Ok(Held { objects, unread: unread.objects })
}

/// The resources of the inputs, and what to ask for. An object is asked for once, in its first input's version.
fn plan<'a>(
    wanted: &'a [Wanted],
    discovery: &'a Discovery,
    unread: &mut Unread,
) -> (BTreeSet<&'a Resource>, Vec<Query<'a>>) {
    let (mut resources, mut asked) = (BTreeSet::new(), FxHashSet::default());
    let mut names = BTreeMap::<_, Vec<&str>>::new();
    for Wanted { identity, api_version, needs_old } in wanted {
        let found = discovery.find(api_version, &identity.kind);
        resources.extend(found.ok().flatten());
        match found {
            _ if !needs_old => {}
            Ok(Some(resource)) if resource.is_stored => {
                let namespace = if resource.is_namespaced { identity.namespace.as_str() } else { "" };
                if asked.insert((&identity.group, &identity.kind, namespace, &identity.name)) {
                    names.entry((resource, namespace)).or_default().push(&identity.name);
                }
            }
            Ok(_) => {}
            Err(failure) => unread.fail(identity.clone(), failure),
        }
    }
    let queries = names.into_iter().map(|((resource, namespace), names)| Query { resource, namespace, names });
    (resources, queries.collect())
}

/// A list that fails is made up for by name, since the right to get is the only one that is needed.
fn fetch(live: &Live, queries: &[Query<'_>], unread: &mut Unread) -> Vec<String> {
    let (connection, progress) = (&live.connection, progress("reading old objects"));
    let lists = connection.for_each(queries, |Query { resource, namespace, names }| {
        (names.len() > MOST_BY_NAME && !live::is_secret(resource.group(), &resource.kind)).then_some(())?;
        let (wanted, mut found) = (names.iter().copied().collect::<FxHashSet<_>>(), Vec::new());
        let listed = live.objects(resource, Some(namespace), |object| {
            found.extend(wanted.contains(object.get("metadata").get("name").str()).then(|| object.to_string()));
            progress.inc(1);
        });
        listed.ok().map(|()| found)
    });
    let (mut objects, mut singles) = (Vec::new(), Vec::new());
    for (query, list) in queries.iter().zip(lists) {
        match list {
            Some(found) => objects.extend(found),
            None => singles.extend(query.names.iter().map(|name| (query.resource, query.namespace, *name))),
        }
    }
    let answers = connection.for_each(&singles, |(resource, namespace, name)| {
        progress.inc(1);
        connection.get(resource, namespace, name).map(|object| object.map(|it| it.to_string()))
    });
    for ((resource, namespace, name), answer) in singles.into_iter().zip(answers) {
        match answer {
            Ok(found) => objects.extend(found),
            Err(failure) => {
                let (group, kind) = (resource.group().into(), resource.kind.as_str().into());
                unread.fail(Identity { group, kind, namespace: namespace.into(), name: name.into() }, &failure);
            }
        }
    }
    objects
}

impl Unread {
    fn fail(&mut self, identity: Identity, failure: &Failure) {
        self.by_kind.entry(identity.kind.clone()).or_insert_with(|| (0, failure.clone())).0 += 1;
        self.objects.push((identity, failure.brief().to_string()));
    }
}

/// A kind that is neither built in nor has a CRD belongs to an extension server, and stays unknown.
fn add_definitions(
    connection: &Connection,
    resources: BTreeSet<&Resource>,
    definitions: &mut Definitions,
    errors: &mut Vec<anyhow::Error>,
) {
    let known: FxHashSet<_> = definitions.kinds().collect();
    let lacks_one =
        |it: &&Resource| !live::is_built_in(it.group(), &it.kind) && !known.contains(&(it.group(), &it.kind));
    let names =
        Vec::from_iter(resources.into_iter().filter(lacks_one).map(Resource::to_string).collect::<BTreeSet<_>>());
    let _progress = progress("reading CRDs");
    let answers = connection.for_each(&names, |name| connection.get(&Resource::definitions(), "", name));
    for (name, answer) in names.iter().zip(answers) {
        match answer {
            Ok(crd) => crd.into_iter().for_each(|crd| Found::of(crd, ORIGIN.into()).offer_as_stored(definitions)),
            Err(failure) => errors.push(anyhow!("cannot read the CRD {name} from the cluster: {failure}")),
        }
    }
}
