//! The differential fuzzer: sends the same requests to a real server and to the engine. docs/parity.md has the method.

mod admission;
mod answer;
mod custom;
mod edit;
mod episode;
mod guide;
mod mutate;
mod print;
#[cfg(test)]
mod properties;
mod shrink;
mod stored;
mod subject;
mod tally;
mod trial;
mod vocabulary;

use std::cmp::Reverse;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use anyhow::{Result, anyhow, ensure};
use fastrand::Rng;
use kratchet_core::Cluster;
use kratchet_engine::{Admission, World};
use kratchet_testbed::{Client, PLUGINS_OFF};

use self::custom::Grammar;
use self::episode::Episode;
use self::guide::Site;
use self::subject::Subject;
use self::tally::Tally;
use self::trial::{Sides, Write};
use self::vocabulary::Vocabulary;
use crate::server::ServerFlags;

#[derive(clap::Args)]
pub struct Options {
    /// The same seed gives the same requests
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Compare at least this many requests
    #[arg(long, value_name = "N", default_value_t = 2000)]
    cases: usize,
    /// Test generated CRDs, CEL rules and custom resources in place of the built-in kinds
    #[arg(long, conflicts_with = "kinds")]
    custom: bool,
    /// Test the admission plugins and policies, in generated namespaces
    #[arg(long, conflicts_with_all = ["custom", "kinds", "writes"])]
    admission: bool,
    /// Only these kinds
    #[arg(long, value_name = "KIND,…", value_delimiter = ',')]
    kinds: Vec<String>,
    /// Only these ways of writing
    #[arg(long, value_name = "WRITE,…", value_delimiter = ',')]
    writes: Vec<Write>,
    /// Shrink and print this many faults; the others get one line each
    #[arg(long, value_name = "N", default_value_t = 10)]
    show: usize,
    /// Fail if fewer verdicts agree
    #[arg(long, value_name = "PERCENT", default_value_t = 0.0)]
    min_verdicts: f64,
    /// Fail if fewer of the denials that name fields have the same causes or, with --admission, the same plugin
    #[arg(long, value_name = "PERCENT", default_value_t = 0.0)]
    min_causes: f64,
    /// Fail if fewer of the allowed writes give the same object
    #[arg(long, value_name = "PERCENT", default_value_t = 0.0, requires = "admission")]
    min_objects: f64,
    /// Requests in flight
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u8).range(1..))]
    threads: u8,
    #[command(flatten)]
    server: ServerFlags,
}

pub fn run(options: &Options) -> Result<()> {
    let tally = if options.admission {
        options.server.with_admitting_client(|client| admission::compare(client, options))
    } else {
        options.server.with_client(|client| compare(client, options))
    };
    let total = tally?.total();
    ensure!(total.cases > 0, "no case ran");
    ensure!(total.verdicts() >= options.min_verdicts, "fewer than {}% of verdicts agree", options.min_verdicts);
    ensure!(total.causes() >= options.min_causes, "fewer than {}% of causes agree", options.min_causes);
    ensure!(total.objects() >= options.min_objects, "fewer than {}% of objects agree", options.min_objects);
    Ok(())
}

fn compare(client: &Client, options: &Options) -> Result<Tally> {
    let (release, start) = (client.release()?, Instant::now());
    let mut vocabulary = Vocabulary::new(&client.get("/openapi/v2")?.success()?)?;
    let examples = subject::examples(release)?;
    examples.iter().for_each(|it| vocabulary.learn(Site::root(it.guide(release)), &it.object));
    let lots = lots(&examples, &options.kinds)?;
    let cluster = Cluster { gates: options.server.feature_gates.clone(), ..Cluster::new(release) };
    let bare = PLUGINS_OFF.into_iter().try_fold(Admission::default(), Admission::disable)?;
    let sides = Sides { client, engine: World::new(cluster).with_admission(bare) };
    let (grammar, run) = (Grammar::new()?, fastrand::u16(..));
    let groups: Vec<String> = (0..options.threads).map(|worker| format!("parity-{run}-{worker}.example.com")).collect();

    // A panic of the engine is reported as a fault.
    std::panic::set_hook(Box::new(|_| {}));
    let tally = in_parallel(options, |worker, mut rng, tally| {
        let example = lots[rng.usize(..lots.len())];
        let mut episode = Episode { sides: &sides, vocabulary: &vocabulary, writes: &options.writes, rng, tally };
        if options.custom { episode.custom(&grammar, &groups[worker]) } else { episode.built_in(example) }
    });
    let tally = tally.and_then(|tally| report(tally, &sides, options, start));
    for group in groups.iter().filter(|_| options.custom) {
        custom::uninstall(client, group)?;
    }
    tally
}

fn report(mut tally: Tally, sides: &Sides<'_>, options: &Options, start: Instant) -> Result<Tally> {
    let release = sides.release();
    let mut faults: Vec<_> = tally.faults.iter_mut().collect();
    faults.sort_by_key(|(_, fault)| Reverse((fault.wrong_verdicts, fault.cases)));
    for (rank, (difference, fault)) in faults.into_iter().enumerate() {
        println!("{}", print::headline(difference, fault));
        if rank < options.show {
            shrink::shrink(sides, difference, fault)?;
            println!("{}\n", print::case(fault, release));
        }
    }
    print::summary(&tally, release, options.seed, start);
    Ok(tally)
}

/// The examples to draw from. A larger one has more rules to reach, and so comes up more often.
fn lots<'a>(examples: &'a [Subject], kinds: &[String]) -> Result<Vec<&'a Subject>> {
    let is_of = |example: &Subject, kind: &str| example.kind().eq_ignore_ascii_case(kind);
    for kind in kinds.iter().filter(|kind| !examples.iter().any(|example| is_of(example, kind))) {
        eprintln!("no example of {kind} is served by this release");
    }
    let chosen = examples.iter().filter(|example| kinds.is_empty() || kinds.iter().any(|kind| is_of(example, kind)));
    let lots: Vec<_> = chosen.flat_map(|it| vec![it; 1 + it.object.to_string().len().min(2000) / 300]).collect();
    ensure!(!lots.is_empty(), "--kinds leaves no example");
    Ok(lots)
}

/// Plays episodes until there are enough cases. Each has a generator that depends only on the seed and its number.
fn in_parallel(options: &Options, play: impl Fn(usize, Rng, &mut Tally) -> Result<()> + Sync) -> Result<Tally> {
    let mut rng = Rng::with_seed(options.seed);
    let seeds: Vec<u64> = (0..options.cases).map(|_| rng.u64(..)).collect();
    let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let work = &|worker: u8| {
        let mut tally = Tally::default();
        while let Some(&seed) = seeds.get(next.fetch_add(1, Relaxed)).filter(|_| done.load(Relaxed) < options.cases) {
            let before = tally.total().cases;
            play(worker.into(), Rng::with_seed(seed), &mut tally).inspect_err(|_| next.store(seeds.len(), Relaxed))?;
            done.fetch_add(tally.total().cases - before, Relaxed);
        }
        anyhow::Ok(tally)
    };
    std::thread::scope(|scope| {
        let workers: Vec<_> = (0..options.threads).map(|worker| scope.spawn(move || work(worker))).collect();
        let mut tally = Tally::default();
        for worker in workers {
            tally.absorb(
                worker
                    .join()
                    .map_err(|panic| anyhow!("the fuzzer panicked: {:?}", panic.downcast_ref::<String>()))??,
            );
        }
        Ok(tally)
    })
}
