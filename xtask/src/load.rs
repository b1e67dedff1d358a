//! Puts a bounded load on a `kratchet serve` of its own on loopback, and holds the webhook's targets.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use kratchet_testbed::webhook::reviews::{control_plane, ingress, review};
use kratchet_testbed::webhook::{Connection, Reply, Webhook};
use serde_json::{Value as Json, json};

const LEAST_PER_SECOND: f64 = 10_000.0;
const SLOWEST_OF_99: Duration = Duration::from_millis(5);
const MOST_MEGABYTES: f64 = 40.0;
const LEAST_REVIEWS: usize = 1_000_000;
/// A run that is this slow has missed its target anyway.
const LONGEST_RUN: Duration = Duration::from_secs(120);

#[derive(clap::Args)]
pub struct Options {
    /// The binary to measure [default: a release build of this checkout]
    #[arg(long, value_name = "FILE")]
    kratchet: Option<PathBuf>,

    /// How many reviews to send
    #[arg(long, default_value_t = LEAST_REVIEWS as u32, value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    reviews: u32,

    /// Each sends its next review as soon as it has the last answer
    #[arg(long, default_value_t = 8, value_parser = clap::value_parser!(u16).range(1..=256))]
    connections: u16,
}

/// A request, and the reply that it must get every time.
struct Exchange {
    request: String,
    reply: Reply,
}

#[derive(Default)]
struct Tally {
    latencies: Vec<Duration>,
    failures: usize,
}

pub fn run(options: &Options) -> Result<()> {
    let program = options.kratchet.clone().map_or_else(crate::bench::build_release, Ok)?;
    let webhook = Webhook::start(&program, &["--pack", "karmada", "--pack", "cluster-api"])?;
    let mix = mix(&mut webhook.connect()?)?;
    let (sent, start) = (AtomicU32::new(0), Instant::now());
    let next = || {
        let number = sent.fetch_add(1, Ordering::Relaxed);
        (number < options.reviews && start.elapsed() < LONGEST_RUN).then(|| &mix[number as usize % mix.len()])
    };
    let tallies: Vec<Tally> = std::thread::scope(|scope| {
        let clients: Vec<_> = (0..options.connections).map(|_| scope.spawn(|| drive(&webhook, next))).collect();
        clients.into_iter().map(|it| it.join().map_err(|_| anyhow!("a client panicked"))?).collect::<Result<_>>()
    })?;
    let (seconds, megabytes) = (start.elapsed().as_secs_f64(), webhook.peak_bytes()? as f64 / 1e6);

    let failures: usize = tallies.iter().map(|tally| tally.failures).sum();
    let mut latencies: Vec<Duration> = tallies.into_iter().flat_map(|tally| tally.latencies).collect();
    latencies.sort_unstable();
    let (count, bytes) = (latencies.len(), mix.iter().map(|it| it.request.len()).sum::<usize>() / mix.len());
    let within = |percent: usize| latencies[(count * percent).div_ceil(100) - 1];
    let rate = count as f64 / seconds;
    println!("{count} reviews of {bytes} bytes on average, over {} connections", options.connections);
    println!("Half within {:.2?}, and the slowest in {:.2?}\n", within(50), within(100));
    let rows = [
        ("reviews a second", format!("{rate:.0}"), format!("at least {LEAST_PER_SECOND}"), rate >= LEAST_PER_SECOND),
        ("99% within", format!("{:.2?}", within(99)), format!("{SLOWEST_OF_99:?}"), within(99) <= SLOWEST_OF_99),
        ("memory", format!("{megabytes:.0} MB"), format!("under {MOST_MEGABYTES} MB"), megabytes < MOST_MEGABYTES),
        (
            "failures",
            format!("{failures} in {count}"),
            format!("0 in {LEAST_REVIEWS}"),
            failures == 0 && count >= LEAST_REVIEWS,
        ),
    ];
    println!("| figure | measured | target |\n| --- | --- | --- |");
    rows.iter().for_each(|(figure, measured, target, _)| println!("| {figure} | {measured} | {target} |"));
    let missed: Vec<_> = rows.iter().filter(|(.., is_met)| !is_met).map(|(figure, ..)| *figure).collect();
    ensure!(missed.is_empty(), "missed the target for: {}", missed.join("; "));
    Ok(())
}

fn drive<'a>(webhook: &Webhook, next: impl Fn() -> Option<&'a Exchange>) -> Result<Tally> {
    let (mut connection, mut tally) = (webhook.connect()?, Tally::default());
    while let Some(exchange) = next() {
        let start = Instant::now();
        let reply = connection.exchange(&exchange.request);
        tally.latencies.push(start.elapsed());
        if !reply.is_ok_and(|reply| reply == exchange.reply) {
            tally.failures += 1;
            connection = webhook.connect().context("the webhook takes no more connections")?;
        }
    }
    Ok(tally)
}

/// Of ten reviews six are clean updates; one each is forgiven, denied, a defaulting and a control plane's update.
fn mix(connection: &mut Connection) -> Result<Vec<Exchange>> {
    let finalized = |old: Json| {
        let mut new = old.clone();
        new["metadata"]["finalizers"] = json!(["example.com/cleanup"]);
        review(Some(&old), &new)
    };
    let clean = finalized(ingress("shop", &["192.0.2.1"]));
    let forgiven = finalized(ingress("shop", &["192.0.2.1", "pending"]));
    let denied = review(Some(&ingress("shop", &[])), &ingress("shop", &["pending"]));
    let mut defaulted = control_plane("main");
    defaulted["spec"]["version"] = json!("v1.34.1");
    defaulted["spec"]["replicas"] = json!(3);
    defaulted["spec"]["rollout"] = json!({"strategy": {"type": "RollingUpdate", "rollingUpdate": {"maxSurge": 1}}});
    let others = [
        ("/validate", forgiven, true, "warnings"),
        ("/validate", denied, false, "status"),
        ("/mutate", review(None, &control_plane("main")), true, "patch"),
        ("/validate", finalized(defaulted), true, "uid"),
    ];
    let exchange = |(path, review, is_allowed, key): (&str, Json, bool, &str)| {
        let request = Connection::request("POST", path, &review.to_string());
        let reply = connection.exchange(&request)?;
        let response = reply.response()?;
        ensure!(response["allowed"] == is_allowed && !response[key].is_null(), "a wrong answer: {response}");
        Ok(Exchange { request, reply })
    };
    std::iter::repeat_n(("/validate", clean, true, "uid"), 6).chain(others).map(exchange).collect()
}
