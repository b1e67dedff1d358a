//! `kratchet check`.

mod arguments;
mod diagnostics;
mod fix;
mod jsonl;
mod places;
mod printer;
mod repeats;

use anyhow::ensure;
pub use arguments::Arguments;
use kratchet_host::Host;
use printer::Printer;

use crate::Status;
use crate::notices::Told;
use crate::report::Format;

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    let has_old = !arguments.old.is_empty() || arguments.base.is_some();
    ensure!(!(has_old && arguments.live.cluster), "--cluster takes the place of --old and --base; give only one");
    let reads_stdin = arguments.paths.contains(&"-".into());
    ensure!(
        !(reads_stdin && arguments.base.is_some()),
        "--base cannot tell what standard input was before; use --helm, --kustomize or --old"
    );
    ensure!(!(reads_stdin && (arguments.fix || arguments.diff)), "--fix and --diff need files, not standard input");
    let _pool = kratchet_host::work_on_this_thread();
    let host = Host::new(arguments.trust()?);
    let (workspace, mut options) = (arguments.settings.open(&host)?, arguments.options());
    let base = arguments.base.as_ref().map(|it| host.base(it, workspace.first_input(&options.inputs))).transpose()?;
    let live = arguments.live.connect(arguments.secret.secrets)?;
    (options.base, options.live) = (base.as_ref().map(|it| it as _), live.as_ref().map(|it| it as _));

    let mut told = Told::default();
    if arguments.diff {
        return fix::show(&host, &workspace, &options, &mut told);
    } else if arguments.fix {
        fix::write(&host, &workspace, &options, &mut told)?;
    }
    let check = told.during(|notices| workspace.check(&options, notices))?;
    let shows_mends = matches!(arguments.output, Format::Human | Format::Sarif) && !arguments.fix;
    let check = if shows_mends { check.with_mends() } else { check };
    let check = check.with_baseline(arguments.baseline.choice(&host), &options, !told.errors.is_empty())?;
    let mut printer = Printer::new(arguments, &check);
    let summary = told.during(|notices| check.run(notices, |batch| printer.print(batch)))?;
    // Returning would first take apart all that was read.
    printer.finish(&summary, &told.errors)?.exit()
}
