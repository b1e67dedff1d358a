//! `check --fix` and `check --diff`.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, ensure};
use kratchet_host::Host;
use kratchet_workspace::check::Options;
use kratchet_workspace::fix::{Draft, Mended};
use kratchet_workspace::{Notices, Workspace, counted};

use crate::Status;
use crate::notices::{self, Told};
use crate::report::{self, Output, printable};

/// The check that follows tells what remains, and all that there is to tell of the inputs.
pub fn write(host: &Host, workspace: &Workspace<'_>, options: &Options<'_>, told: &mut Told) -> anyhow::Result<()> {
    let Mended { mut drafts, refusals, .. } = workspace.mend(host, options, &mut Notices::default())?;
    told.during(|notices| {
        drafts.retain(|Draft { name, before, after, .. }| {
            let written = host.rewrite(Path::new(name), before, after).with_context(|| format!("cannot mend {name}"));
            written.map_err(|error| notices.errors.push(error)).is_ok()
        });
        notices.warnings = refusals;
    });
    for Draft { name, count, .. } in &drafts {
        notices::tell("mended", &format!("{} in {name}", counted(*count, "fault")));
    }
    Ok(())
}

/// Nothing is written, so the status is that of the files as they are.
pub fn show(host: &Host, workspace: &Workspace<'_>, options: &Options<'_>, told: &mut Told) -> anyhow::Result<Status> {
    let Mended { drafts, refusals, before } = told.during(|notices| workspace.mend(host, options, notices))?;
    ensure!(before.has_found_any() || !told.errors.is_empty(), "found no object to check");
    refusals.iter().for_each(|refusal| notices::tell("warning", refusal));
    let mut out = Output::new();
    for (draft, diff) in drafts.iter().map(|draft| (draft, draft.diff())) {
        for line in &diff.lines {
            // A patch has to keep its tabs and line ends.
            let (text, end) = line.split_at(line.trim_end_matches(['\r', '\n']).len());
            write!(out, "{}{end}", text.split('\t').map(printable).collect::<Vec<_>>().join("\t"))?;
        }
        out.flush()?;
        let withhold = |line| report::remark(&format!("{}:{line} would change too, and may hold a secret", draft.name));
        diff.withheld.iter().for_each(withhold);
    }
    let (faults, files) = (counted(drafts.iter().map(|it| it.count).sum(), "fault"), counted(drafts.len(), "file"));
    report::remark(&format!("--fix would mend {faults} in {files}; as they are, {before}"));
    Ok(Status::of(before.fails(), &told.errors))
}
