//! `kratchet rules` and `kratchet explain`.

use std::io::Write;

use anyhow::{bail, ensure};
use kratchet_core::{Cluster, Condition, Effect, Policy, Release, Releases, Rule, did_you_mean};
use kratchet_engine::Definitions;
use kratchet_host::{Host, Trust};
use kratchet_workspace::packs::{self, Revision};

use crate::Status;
use crate::flags::{PackFlags, SettingsFlags};
use crate::report::Output;

#[derive(clap::Args)]
pub struct ListArguments {
    /// List only what is stricter than in this release
    #[arg(long, value_name = "VERSION")]
    from: Option<Release>,

    /// The release to compare it with [default: the newest known]
    #[arg(long, value_name = "VERSION", requires = "from")]
    to: Option<Release>,

    #[arg(long, short, value_enum, default_value = "human", value_name = "FORMAT")]
    output: ListFormat,

    #[command(flatten)]
    packs: RuleSources,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ListFormat {
    Human,
    Jsonl,
    Markdown,
}

#[derive(clap::Args)]
pub struct ExplainArguments {
    /// The id that a finding shows
    rule: String,

    #[command(flatten)]
    packs: RuleSources,
}

// The rules of the built-in packs are always known, and those of a pack's file once it is named.
#[derive(clap::Args)]
struct RuleSources {
    #[command(flatten)]
    packs: PackFlags,

    #[command(flatten)]
    settings: SettingsFlags,
}

impl RuleSources {
    fn rules(&self) -> anyhow::Result<Vec<kratchet_core::RuleRef>> {
        let Self { packs, settings } = self;
        let host = Host::new(Trust { paths: [packs.paths(), settings.paths()].concat(), ..settings.trust() });
        let sources = settings.open(&host)?.pack_sources(&packs.pack, Revision::Current)?;
        Ok(packs::all_rules(&sources.load(&Definitions::default())?))
    }
}

const REFERENCE_HEAD: &str = "# Rule reference

Written by `kratchet rules --output markdown`. Releases are those in which a rule holds with default feature gates.
[Ratcheting](ratcheting.md) explains the policies.

| rule | releases | policy | what it asks |
| --- | --- | --- | --- |";

pub fn list(arguments: &ListArguments) -> anyhow::Result<Status> {
    let mut rules = arguments.packs.rules()?;
    if let Some(from) = arguments.from {
        let to = arguments.to.unwrap_or(Release::NEWEST);
        ensure!(from != to, "--from and --to are both {from}");
        rules.retain(|rule| rule.is_stricter_on(&Cluster::new(to), &Cluster::new(from)));
    }
    let mut out = Output::new();
    let width = rules.iter().map(|rule| rule.id.len()).max().unwrap_or(0);
    match arguments.output {
        ListFormat::Human => writeln!(out, "{:width$}  {:14}  {:11}  WHAT IT ASKS", "RULE", "RELEASES", "FORGIVEN")?,
        ListFormat::Markdown => writeln!(out, "{REFERENCE_HEAD}")?,
        ListFormat::Jsonl => {}
    }
    for rule in &rules {
        let is_lost = arguments.from.is_some() && rule.effect == Effect::Loosens;
        let text = format!("{}{}", if is_lost { "No longer so: " } else { "" }, rule.documentation.trim());
        let (id, releases) = (&rule.id, span(rule));
        let policy = if is_lost { "no longer".into() } else { policy_name(rule) };
        match arguments.output {
            ListFormat::Human => writeln!(out, "{id:width$}  {releases:14}  {policy:11}  {text}")?,
            ListFormat::Markdown => writeln!(out, "| `{id}` | {releases} | {policy} | {} |", text.replace('|', "\\|"))?,
            ListFormat::Jsonl => writeln!(out, "{}", as_json(rule))?,
        }
    }
    out.flush()?;
    Ok(Status::Clean)
}

pub fn explain(arguments: &ExplainArguments) -> anyhow::Result<Status> {
    let rules = arguments.packs.rules()?;
    let Some(rule) = rules.iter().find(|rule| rule.id == arguments.rule) else {
        let hint = did_you_mean(&arguments.rule, rules.iter().map(|rule| &*rule.id));
        bail!("there is no rule {:?} (`kratchet rules` lists them){hint}", arguments.rule);
    };
    let mut out = Output::new();
    writeln!(out, "{}\n\n{}\n\nReleases: {}", rule.id, rule.documentation.trim(), span(rule))?;
    if let Some((gate, is_on)) = gate_of(rule) {
        writeln!(out, "Gate: it holds while {gate} is {}", if is_on { "on" } else { "off" })?;
    }
    let meaning = match rule.policy {
        _ if rule.is_warning => "it never denies a write",
        Policy::Unchanged => "an update may keep a bad value unchanged, but not set one",
        Policy::InOldList => "an update may keep a bad value that the old list has, at any index, but not add one",
        Policy::OldViolates => "if the old object breaks the rule anywhere, an update may break it too",
        _ => "wherever the server runs this check, a bad stored value is refused like a new one",
    };
    writeln!(out, "Policy: {}; {meaning}", policy_name(rule))?;
    out.flush()?;
    Ok(Status::Clean)
}

/// The releases in which a rule holds with default gates.
fn by_default(rule: &Rule) -> Releases {
    Release::all().filter(|release| rule.holds(&Cluster::new(*release))).collect()
}

fn span(rule: &Rule) -> String {
    let releases = by_default(rule);
    match releases.iter().next() {
        None => "behind a gate".into(),
        _ if releases == Releases::ALL => "all".into(),
        Some(first) if releases == Releases::since(first.minor()) => format!("from {first}"),
        _ => releases.to_string(),
    }
}

fn policy_name(rule: &Rule) -> String {
    if rule.is_warning { "warning".into() } else { format!("{:?}", rule.policy) }
}

fn gate_of(rule: &Rule) -> Option<(&'static str, bool)> {
    match rule.condition {
        Condition::Always => None,
        Condition::GateOn(gate) => Some((gate.name, true)),
        Condition::GateOff(gate) => Some((gate.name, false)),
    }
}

fn as_json(rule: &Rule) -> serde_json::Value {
    serde_json::json!({
        "rule": rule.id,
        "description": rule.documentation.trim(),
        "releases": by_default(rule).iter().map(|release| release.to_string()).collect::<Vec<_>>(),
        "gate": gate_of(rule).map(|(name, is_on)| format!("{name}={is_on}")),
        "policy": format!("{:?}", rule.policy),
        "effect": format!("{:?}", rule.effect),
        "warning": rule.is_warning,
    })
}
