//! Objects that make further objects, and that no other step follows. What they send must not pass in silence.

use rayon::prelude::*;

use super::{Declared, Remark};
use crate::bundle::{Bundle, BundleId, Gathering, argo, flux, helm};
use crate::input::{Role, Source};

const FLUX_OPERATOR: &str = "fluxcd.controlplane.io";
const KINDS: [&str; 5] = ["Application", "ApplicationSet", "HelmRelease", "Kustomization", "ResourceSet"];

pub fn gather(gathering: &mut Gathering<'_>) {
    let may_declare = |text: &str| text.contains("fluxcd.") || text.contains("argoproj.io/v1");
    let piped = gathering.walk.files.iter().filter(|file| file.path == *"-").filter_map(|file| file.text.as_ref());
    let piped = piped.filter(|text| may_declare(text)).map(|text| Source::loose("-".into(), text.clone(), Role::Named));
    let mut all = Declared::in_walk(gathering, FLUX_OPERATOR, &["ResourceSet"]);
    all.retain(|it| it.source.name != "-");
    all.extend(piped.flat_map(|source| Declared::in_source(&source, &KINDS)));
    let sent = gathering.sources.par_iter().filter(|source| may_declare(&source.text));
    all.par_extend(sent.flat_map_iter(|source| {
        Declared::in_source(source, if is_from_chart(source) { &KINDS } else { &["ResourceSet"] })
    }));

    for (declared, remark) in all.iter().filter_map(|it| Some((it, remark_on(it)?))) {
        let kind = if argo::is_declaration(declared) { "argo" } else { "flux" };
        let id = BundleId { kind, name: declared.full_name(), variant: declared.kind().into() };
        gathering.rulings.push(declared.ruling(&Bundle { id, ..Bundle::at(kind, declared.source.path()) }, remark));
    }
}

fn is_from_chart(source: &Source) -> bool {
    source.rendering().is_some_and(|it| it.program == "helm")
}

fn remark_on(declared: &Declared) -> Option<Remark> {
    let (is_application, is_kustomization) = (argo::is_declaration(declared), flux::is_kustomization(declared));
    let (sender, is_piped) = (declared.source.bundle.id.kind, declared.source.name == "-");
    let only_as_object =
        |origin| Remark::Unfollowed(format!("is judged without what it sends, since it comes from {origin}"));
    if declared.is(FLUX_OPERATOR, "ResourceSet") {
        Some(Remark::Unknown("was not expanded, since kratchet does not run the Flux operator's templates".into()))
    } else if is_piped {
        (is_application || is_kustomization).then(|| only_as_object("standard input"))
    } else if sender == helm::KIND {
        let declares = is_application || is_kustomization || flux::is_release(declared);
        declares.then(|| only_as_object("a chart that neither Flux nor Argo CD renders"))
    } else {
        let is_unfollowed = is_kustomization || (is_application && sender == "helmrelease");
        is_unfollowed.then(|| Remark::Unknown("was not followed, since it comes from a chart".into()))
    }
}
