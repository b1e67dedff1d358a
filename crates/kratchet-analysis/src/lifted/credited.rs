//! The declarations that a plain comment says are copies.

use std::sync::Arc;

use kratchet_go::Declaration;
use kratchet_go::credit::Credit;
use rustc_hash::FxHashSet;

use super::copies::{Claim, CopiedFile, Lifted};
use super::{Checked, Finding};

/// More addresses than this above a run of declarations are no list of sources.
const MOST_SOURCES: usize = 16;

/// Spares parsing most files. What a vendored project has copied is its own concern.
pub fn may_be_in(relative: &str, text: &str) -> bool {
    let is_foreign = relative.split('/').any(|name| name == "vendor" || name == "testdata");
    !is_foreign && ["/blob/", "/tree/", "raw.githubusercontent.com/"].iter().any(|part| text.contains(part))
}

/// A declaration comes once for each address that may be its source; [`keep_likeliest`] decides.
pub fn in_file(file: &Arc<CopiedFile>, declarations: &[Declaration<'_>]) -> Vec<Lifted> {
    let credits = file.go.credits(file.relative.rsplit('/').next().unwrap_or_default());
    let mut own: Vec<Vec<&Credit>> = vec![Vec::new(); declarations.len()];
    let mut headings: Vec<&Credit> = Vec::new();
    for credit in &credits {
        let owners = owners(declarations, *credit.lines.end());
        headings.extend(owners.is_empty().then_some(credit));
        own[owners].iter_mut().filter(|it| it.len() < MOST_SOURCES).for_each(|it| it.push(credit));
    }
    let mut found = Vec::new();
    for (declaration, own) in declarations.iter().zip(own).filter(|(it, _)| it.syntax_error().is_none()) {
        let claim = |credit: &Credit| if credit.is_one_sentence { Claim::Comment } else { Claim::Namesake };
        found.extend(own.iter().map(|credit| lifted(file, declaration, credit, claim(credit))));
        if own.is_empty() && !matches!(declaration.name.as_str(), "_" | "init" | "main") {
            let above = &headings[..headings.partition_point(|it| *it.lines.end() < declaration.line)];
            let nearest = &above[above.len().saturating_sub(MOST_SOURCES)..];
            found.extend(nearest.iter().map(|credit| lifted(file, declaration, credit, Claim::Namesake)));
        }
    }
    found
}

/// Those that a comment which ends in this line stands directly above, or in.
fn owners(declarations: &[Declaration<'_>], line: usize) -> std::ops::Range<usize> {
    let start = declarations.partition_point(|it| *it.lines.end() < line);
    let is_owner = |it: &&Declaration<'_>| it.keyword_line() == line + 1 || it.lines.contains(&line);
    start..start + declarations[start..].iter().take_while(is_owner).count()
}

fn lifted(file: &Arc<CopiedFile>, declaration: &Declaration<'_>, credit: &Credit, claim: Claim) -> Lifted {
    let mut address = credit.address.clone();
    address.lines.take_if(|_| claim == Claim::Namesake);
    let is_about_a_part = *credit.lines.start() > declaration.line;
    Lifted {
        file: Arc::clone(file),
        name: declaration.name.clone(),
        line: declaration.line,
        offset: declaration.offset,
        source: credit.url.clone(),
        claim,
        claim_line: *credit.lines.start(),
        is_marked_changed: credit.is_adapted || is_about_a_part,
        tokens: declaration.tokens(),
        address: Ok(address),
    }
}

/// Of the sources that comments offer for a declaration, the first that has an original. An address that leads to none
/// at all stays once, so that it is reported.
pub fn keep_likeliest(all: &mut Vec<Checked>) {
    let is_found = |it: &Checked| it.outcome.as_ref().is_ok_and(|it| !it.has(Finding::SourceNotFound));
    let credit = |it: &Checked| (it.copy.file.name.clone(), it.copy.claim_line, it.copy.source.clone());
    let mut told: FxHashSet<_> = all.iter().filter(|it| is_found(it)).map(credit).collect();
    let mut settled = FxHashSet::default();
    all.retain(|it| match it.copy.claim {
        Claim::Marker => true,
        _ if is_found(it) => settled.insert((it.copy.file.name.clone(), it.copy.offset)),
        _ => told.insert(credit(it)),
    });
}
