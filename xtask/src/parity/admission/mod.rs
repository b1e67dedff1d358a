//! The admission mode: drawn worlds in a server with its default plugins, and dry runs into their namespaces.

mod grammar;
mod order;
mod request;
mod ruling;
mod score;
mod stage;

use std::time::Instant;

use anyhow::{Result, anyhow};
use fastrand::Rng;
use kratchet_core::Cluster;
use kratchet_engine::{Admission, Context, Coverage, Layer, Source, User, World};
use kratchet_testbed::Client;
use serde_json::Value as Json;

use self::grammar::{Drawer, Grammar};
use self::request::{Hearing, Request};
use self::score::Score;
use self::stage::{Held, Tenant};
use super::tally::Tally;
use super::trial::Sides;
use super::{Options, print};

/// The server takes up to a second to see new policies, so a world has several namespaces and many requests.
const NAMESPACES: usize = 8;
const REQUESTS_PER_NAMESPACE: usize = 50;

struct Run<'a> {
    client: &'a Client,
    options: &'a Options,
    /// Without a context.
    engine: World,
    score: Score,
}

pub fn compare(client: &Client, options: &Options) -> Result<Tally> {
    let (release, start, grammar) = (client.release()?, Instant::now(), Grammar::new()?);
    let mut gates = options.server.feature_gates.clone();
    gates.extend((release.minor() >= 34).then(|| ("MutatingAdmissionPolicy".into(), true)));
    let admission = Admission::default().with_user(User::new("admin", ["system:masters".into()])).returning_objects();
    let engine = World::new(Cluster { gates, ..Cluster::new(release) }).with_admission(admission);
    let mut run = Run { client, options, engine, score: Score::default() };

    let mut drawer = grammar.drawer(release, Rng::with_seed(options.seed));
    // Names do not follow the seed, so that runs with one seed can share a server.
    let first = usize::from(fastrand::u16(1..)) * 1000;
    for number in (first..).take(options.cases.div_ceil(NAMESPACES * REQUESTS_PER_NAMESPACE)) {
        run.world(drawer.given("number", number).given("world", format!("w{number}")), number)?;
    }

    run.score.print_faults();
    print::summary(&run.score.tally, release, options.seed, start);
    run.score.print_shares();
    Ok(run.score.tally)
}

impl<'a> Run<'a> {
    fn world(&mut self, mut drawer: Drawer<'_>, number: usize) -> Result<()> {
        let (client, threads) = (self.client, self.options.threads.into());
        let mut classes = Held::new();
        let mut refused = stage::store_all(client, &drawer.objects("classes")?, &mut classes)?;
        let drawers = (0..NAMESPACES).map(|index| drawer.given("namespace", format!("w{number}-{index}")));
        let tenants = in_parallel(&Vec::from_iter(drawers), threads, |it| Tenant::settle(client, it.clone()))?;
        stage::await_caches(client, &mut drawer)?;

        refused.extend(tenants.iter().flat_map(|tenant| tenant.refused.clone()));
        for message in refused {
            eprintln!("{}", print::comment(&format!("left out of a world: {message}")));
        }
        let all = tenants.iter().map(|tenant| &tenant.context).chain([&classes]).flat_map(Held::values);
        let sides = self.sides(all)?;
        let hearings = in_parallel(&tenants, threads, |tenant| hear(tenant, &sides))?;
        for (tenant, hearings) in tenants.iter().zip(hearings) {
            for hearing in hearings {
                self.record(hearing, &sides, [&classes, &tenant.context])?;
            }
        }
        in_parallel(&tenants, threads, |tenant| stage::clear(client, &tenant.context))?;
        stage::clear(client, &classes)
    }

    /// The engine gets these objects as a snapshot of the cluster.
    fn sides<'o>(&self, held: impl Iterator<Item = &'o Json>) -> Result<Sides<'a>> {
        let mut objects: Vec<_> = held.map(Into::into).collect();
        for name in ["system-cluster-critical", "system-node-critical"] {
            let class = self.client.get(&format!("/apis/scheduling.k8s.io/v1/priorityclasses/{name}"))?.success()?;
            objects.push((&class).into());
        }
        let mut layer = Layer::default();
        for object in &objects {
            layer.add(&self.engine, object, Source { is_stored: true, ..Source::default() })?;
        }
        layer.cover(Coverage::AllBut(Vec::new()));
        Ok(Sides { client: self.client, engine: self.engine.clone().with_context(Context::default().with(layer)) })
    }

    /// A new fault is shrunk and printed at once, while the server still holds its world.
    fn record(&mut self, hearing: Option<Hearing>, sides: &Sides<'_>, context: [&Held; 2]) -> Result<()> {
        let Some(mut hearing) = hearing else {
            self.score.tally.set_apart("a failure of the server");
            return Ok(());
        };
        let context: Vec<&Json> = context.into_iter().flat_map(Held::values).collect();
        if hearing.difference.is_some() && self.agrees_in_another_order(&hearing, &context)? {
            self.score
                .tally
                .set_apart("an answer that hangs on the order of mutating policies, which the server draws");
            return Ok(());
        }
        let known = self.score.faults.len();
        self.score.record(&hearing);
        if self.score.faults.len() > known && known < self.options.show {
            hearing.shrink(sides)?;
            println!("{}", score::case(&hearing, &context, sides.release()));
        }
        Ok(())
    }

    fn agrees_in_another_order(&self, hearing: &Hearing, context: &[&Json]) -> Result<bool> {
        for reordered in order::all(context) {
            if hearing.server.difference(&hearing.request.judge(&self.sides(reordered.iter())?)).is_none() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn hear(tenant: &Tenant<'_>, sides: &Sides<'_>) -> Result<Vec<Option<Hearing>>> {
    let mut drawer = tenant.drawer.clone();
    (0..REQUESTS_PER_NAMESPACE).map(|_| Request::draw(&mut drawer, &tenant.residents)?.send(sides)).collect()
}

/// The results are in the order of the items.
fn in_parallel<T: Sync, R: Send>(items: &[T], threads: usize, work: impl Fn(&T) -> Result<R> + Sync) -> Result<Vec<R>> {
    std::thread::scope(|scope| {
        let chunks = items.chunks(items.len().div_ceil(threads));
        let workers: Vec<_> =
            chunks.map(|chunk| scope.spawn(|| chunk.iter().map(&work).collect::<Result<Vec<R>>>())).collect();
        let mut results = Vec::new();
        for worker in workers {
            results.extend(worker.join().map_err(|_| anyhow!("the fuzzer panicked"))??);
        }
        Ok(results)
    })
}
