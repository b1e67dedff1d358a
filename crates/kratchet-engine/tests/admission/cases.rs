//! Each document of a file in `cases/` is one write. The first has only what the others share.
//!
//! `snapshot` is a complete cluster, to which a case adds with `stored`. With `open: true` the same objects are only
//! manifests. `causes`, `stalls` and `warnings` are all that is found, and `admitted` is a part of the returned object,
//! where `null` stands for a missing field. The cases of 1.25 and 1.34 that have none of `open`, `old`, `disable` or a
//! stored status were sent to real clusters, which accepted and refused the same; the others follow Kubernetes' source.

use kratchet_core::Subresource;
use kratchet_engine::{Admission, Context, Coverage, Request, Source, Way};
use kratchet_syntax::{Value, read};

use crate::shorthand::{completed, layer, told, world};

const KEYS: [&str; 12] =
    ["case", "release", "open", "stored", "disable", "put", "old", "new", "causes", "stalls", "warnings", "admitted"];

fn faults(shared: &Value, case: &Value) -> Vec<String> {
    case.entries().for_each(|(key, _)| assert!(KEYS.contains(&key), "unknown key {key}"));
    let world = world(case.get("release").as_str().unwrap_or("1.34"));
    let (objects, is_open) = ([shared.get("snapshot").items(), case.get("stored").items()].concat(), case.has("open"));
    let mut layer = layer(&world, &objects, Source { is_stored: !is_open, ..Source::default() });
    layer.cover(if is_open { Coverage::Nothing } else { Coverage::AllBut(Vec::new()) });
    let disabled = case.get("disable").items().iter();
    let admission = disabled.fold(Admission::default(), |it, name| it.disable(name.str()).unwrap());
    let world = world.with_context(Context::default().with(layer));

    let (new, old) = (completed(case.get("new")), case.get("old").if_set().map(completed));
    let way = if case.has("put") { Way::Replace } else { Way::AnyApply };
    let request = || Request { new: new.clone(), old: old.as_ref(), way, subresource: Subresource::None };
    // Steps leave out changes that nobody would see.
    let [unwatched, watched] =
        [admission.clone(), admission.returning_objects()].map(|it| world.clone().with_admission(it).judge(request()));

    let mut faults = Vec::new();
    for outcome in [&unwatched, &watched] {
        let causes = [&outcome.causes[..], &outcome.doubts].concat();
        for (key, found) in [("causes", &causes), ("stalls", &outcome.stalls), ("warnings", &outcome.warnings)] {
            let mut expected: Vec<_> = case.get(key).items().iter().map(Value::str).collect();
            expected.sort_unstable();
            if told(found) != expected {
                faults.push(format!("{key} are {:?}, not {expected:?}", told(found)));
            }
        }
    }
    let admitted = watched.admitted.unwrap_or(Value::null());
    if case.has("admitted") && !includes(&admitted, case.get("admitted")) {
        faults.push(format!("admitted is {admitted}"));
    }
    faults
}

fn includes(whole: &Value, part: &Value) -> bool {
    match (part.as_map(), part.as_list()) {
        (Some(_), _) => whole.is_set() && part.entries().all(|(name, member)| includes(whole.get(name), member)),
        (_, Some(items)) => whole.len() == items.len() && whole.items().iter().zip(items).all(|(a, b)| includes(a, b)),
        _ => whole == part || (whole.is_null() && part.is_null()),
    }
}

fn run(text: &str) {
    let documents: Vec<_> = text.split("\n---\n").map(|document| read::parse(document).unwrap()).collect();
    let (shared, cases) = documents.split_first().unwrap();
    let named = |case: &Value| {
        faults(shared, case).into_iter().map(|it| format!("{}: {it}", case.get("case"))).collect::<Vec<_>>()
    };
    let faults: Vec<_> = cases.iter().flat_map(named).collect();
    assert!(!cases.is_empty() && faults.is_empty(), "{}", faults.join("\n"));
}

macro_rules! files {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            run(&std::fs::read_to_string(concat!("tests/admission/cases/", stringify!($name), ".yaml")).unwrap());
        }
    )*};
}

files!(accounts, children, classes, limit_ranges, namespaces, quotas, replicas, storage);
