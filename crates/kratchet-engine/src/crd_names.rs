//! The names that CRDs hold in their groups. The server accepts a CRD that asks for one that is taken, but does not
//! establish it.

use kratchet_syntax::{Text, Value};
use rustc_hash::FxHashMap;

use crate::definitions::{Custom, Tier};

/// Kinds clash with list kinds, and plurals, singulars and short names with each other.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Namespace {
    Kinds,
    Resources,
}

/// One name that a CRD asks for.
#[derive(Clone)]
pub(crate) struct Name {
    /// Its field under `spec.names`.
    pub field: &'static str,
    namespace: Namespace,
    pub text: Text,
}

/// A name that another CRD holds.
#[derive(Clone)]
pub(crate) struct Clash {
    pub name: Name,
    /// The name and origin of that CRD.
    pub holder: String,
}

#[derive(Default)]
pub(crate) struct Register {
    /// The name of the CRD that holds each, and where that comes from.
    holders: FxHashMap<(Text, Namespace, Text), (Text, String)>,
    /// By the name of the CRD.
    unestablished: FxHashMap<Text, Clash>,
}

/// With the defaults of `singular` and `listKind`.
pub(crate) fn names_of(crd: &Value) -> Vec<Name> {
    let names = crd.get("spec").get("names");
    let kind = names.get("kind").str();
    let or_default = |field, default: String| {
        Some(names.get(field).str()).filter(|it| !it.is_empty()).map_or(default.into(), Text::from)
    };
    let single = [
        ("kind", Namespace::Kinds, kind.into()),
        ("listKind", Namespace::Kinds, or_default("listKind", format!("{kind}List"))),
        ("plural", Namespace::Resources, names.get("plural").str().into()),
        ("singular", Namespace::Resources, or_default("singular", kind.to_lowercase())),
    ];
    let short = names.get("shortNames").items().iter().map(|it| ("shortNames", Namespace::Resources, it.str().into()));
    let all = single.into_iter().chain(short).map(|(field, namespace, text)| Name { field, namespace, text });
    all.filter(|name| !name.text.is_empty()).collect()
}

impl Register {
    pub fn of<'a>(customs: impl Iterator<Item = &'a Custom>) -> Self {
        let (mut customs, mut register): (Vec<_>, _) = (customs.collect(), Self::default());
        customs.sort_by_key(|custom| custom.rank);
        let mut by_name: FxHashMap<&str, &Custom> = FxHashMap::default();
        for custom in customs {
            // A CRD that the server refuses holds nothing. Only a clash is worth reading one for that.
            let mut clashes: Vec<_> = register.clashes(&custom.group, &custom.name, &custom.names, |holder| {
                !by_name.get(holder).is_some_and(|holder| holder.is_never_created())
            });
            // Each name is accepted on its own, but the short ones only together.
            let is_refused = |name: &Name| clashes.iter().any(|clash| clash.name.field == name.field);
            for name in custom.names.iter().filter(|name| !is_refused(name)) {
                let key = (custom.group.clone(), name.namespace, name.text.clone());
                register.holders.insert(key, (custom.name.clone(), custom.current.origin.clone()));
            }
            // Which of two CRDs in a cluster came first is known only from their status.
            if !clashes.is_empty() && (custom.rank.tier == Tier::Input || custom.rank.is_unestablished) {
                register.unestablished.insert(custom.name.clone(), clashes.swap_remove(0));
            }
            by_name.insert(&custom.name, custom);
        }
        register
    }

    /// Those of the names that a CRD other than `crd` holds. `counts` is asked about that one.
    pub fn clashes(&self, group: &str, crd: &str, names: &[Name], counts: impl Fn(&str) -> bool) -> Vec<Clash> {
        let clash = |name: &Name| {
            let (holder, origin) = self.holders.get(&(group.into(), name.namespace, name.text.clone()))?;
            let is_clash = holder != crd && counts(holder);
            is_clash.then(|| Clash { name: name.clone(), holder: format!("{holder} at {origin}") })
        };
        names.iter().filter_map(clash).collect()
    }

    /// What keeps the server from establishing the CRD with this name.
    pub fn obstacle(&self, crd: &str) -> Option<&Clash> {
        self.unestablished.get(crd)
    }
}
