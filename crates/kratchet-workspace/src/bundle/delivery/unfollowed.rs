//! Objects that make further objects, and that no other step follows. What they send must not pass in silence.

use rayon::prelude::*;

use super::{Declared, Remark};
use crate::bundle::{Bundle, BundleId, Gathering};

const FLUX_OPERATOR: &str = "fluxcd.controlplane.io";

pub fn gather(gathering: &mut Gathering<'_>) {
    let sources = || gathering.sources.par_iter();
    let mut sets = Declared::in_walk(gathering, FLUX_OPERATOR, &["ResourceSet"]);
    sets.par_extend(sources().flat_map_iter(|source| Declared::in_source(source, &["ResourceSet"])));
    sets.retain(|it| it.is(FLUX_OPERATOR, "ResourceSet"));

    let of_releases = sources().filter(|source| source.bundle.id.kind == "helmrelease");
    let mut applications: Vec<_> =
        of_releases.flat_map_iter(|source| Declared::in_source(source, &["Application", "ApplicationSet"])).collect();
    applications.retain(|it| it.is("argoproj.io", it.kind()));

    for (kind, all, why) in [
        ("flux", sets, "was not expanded, since kratchet does not run the Flux operator's templates"),
        ("argo", applications, "was not followed, since it comes from the chart of a HelmRelease"),
    ] {
        for declared in all {
            let id = BundleId { kind, name: declared.full_name(), variant: declared.kind().into() };
            let bundle = Bundle { id, ..Bundle::at(kind, declared.source.path()) };
            gathering.rulings.push(declared.ruling(&bundle, Remark::Unknown(why.into())));
        }
    }
}
