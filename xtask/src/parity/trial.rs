//! Sends one request to both sides.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use anyhow::Result;
use kratchet_core::{Outcome, Release, Subresource, Verdict};
use kratchet_engine::{Definitions, GUESS, Request, Way, World};
use kratchet_syntax::Value;
use kratchet_testbed::{Client, Response};
use serde_json::Value as Json;

use super::answer::{Answer, Difference};
use super::custom::install;
use super::edit::{Edit, edited};
use super::stored::{APPLY, Origin, Stored};
use super::subject::Subject;

pub const DRY_RUN: &str = "dryRun=All&fieldValidation=Strict";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Write {
    /// A POST
    Create,
    /// A PUT of the edited stored object
    Update,
    /// A PUT of the edited manifest
    Replace,
    /// A server-side apply of the edited manifest
    Apply,
    /// A PUT to /status
    Status,
}

/// All that it takes to repeat a request.
#[derive(Clone)]
pub struct Case {
    pub subject: Subject,
    /// `None` if there is no old object.
    pub origin: Option<Origin>,
    pub write: Write,
    pub edits: Vec<Edit>,
}

/// A request with both answers.
#[derive(Clone)]
pub struct Trial {
    pub old: Option<Json>,
    pub new: Json,
    pub server: Answer,
    pub engine: Answer,
    pub differences: Vec<Difference>,
}

pub struct Sides<'a> {
    pub client: &'a Client,
    pub engine: World,
}

impl Write {
    /// The object that its edits start from.
    pub fn base<'a>(self, subject: &'a Subject, stored: Option<&'a Stored<'_>>) -> &'a Json {
        match (self, stored) {
            (_, None) => &subject.object,
            (Self::Update | Self::Status, Some(stored)) => &stored.live,
            (_, Some(stored)) => &stored.manifest,
        }
    }
}

impl Sides<'_> {
    pub fn release(&self) -> Release {
        self.engine.cluster.release
    }

    /// The same server, and an engine that has this CRD.
    pub fn with_definition(&self, definition: &Json) -> Result<Self> {
        let mut definitions = Definitions::default();
        definitions.install(&definition.into(), "the generated CRD")?;
        let engine = self.engine.clone().with_definitions(Arc::new(definitions));
        Ok(Self { client: self.client, engine })
    }

    /// The inner error says why the case is set apart.
    pub fn run(&self, case: &Case, mut stored: Option<&mut Stored<'_>>) -> Result<Result<Trial, &'static str>> {
        let mut has_retried = false;
        loop {
            let mut new = edited(case.write.base(&case.subject, stored.as_deref()), &case.edits);
            if !fits_url(&new, case.write) {
                return Ok(Err("a name that kubectl cannot put into a URL"));
            }
            if let Some(stored) = stored.as_deref().filter(|_| case.write == Write::Replace) {
                new["metadata"]["resourceVersion"] = stored.live["metadata"]["resourceVersion"].clone();
            }
            let old =
                stored.as_deref().map(|it| if it.origin == Origin::Manifest { &it.manifest } else { &it.live }.clone());
            let outcome = self.judge(case.write, old.as_ref(), &new);
            let has_guessed = outcome.iter().flat_map(|it| &it.warnings).any(|warning| warning.is_of(&GUESS));
            let engine = outcome.map_or_else(|panic| panic, |outcome| Answer::of_engine(&outcome));
            let response = match self.ask_server(case, &new) {
                // A handler that panics drops the connection, and the server lives on.
                Err(_) if self.client.get("/version").is_ok() => {
                    return Ok(Err(match engine.verdict {
                        Verdict::Denied => "a request that crashed its handler, and that kratchet denies",
                        _ => "a request that crashed its handler, and that kratchet does not deny",
                    }));
                }
                response => response?,
            };
            if let Some(stored) = stored.as_deref_mut().filter(|_| response.status == 409 && !has_retried) {
                has_retried = true;
                stored.refresh()?;
                continue;
            }
            let by_message = case.subject.is_definition() || case.subject.definition().is_some();
            return Ok(Answer::of_server(&response).and_then(|server| {
                if has_guessed && (server.verdict, engine.verdict) == (Verdict::Denied, Verdict::Allowed) {
                    return Err("a denial that an old manifest cannot tell, and of which kratchet warns");
                }
                Ok(Trial { differences: server.differences(&engine, by_message), old, new, server, engine })
            }));
        }
    }

    /// Runs `task` with the sides that a case needs. `None` if the server refuses its CRD.
    pub fn ready_for<T>(&self, case: &Case, task: impl FnOnce(&Self) -> Result<T>) -> Result<Option<T>> {
        match case.subject.definition() {
            None => task(self).map(Some),
            Some(definition) if install(self.client, definition)? => task(&self.with_definition(definition)?).map(Some),
            Some(_) => Ok(None),
        }
    }

    /// Runs a case from scratch. `None` if it has no result.
    pub fn repeat(&self, case: &Case) -> Result<Option<Trial>> {
        let trial = self.ready_for(case, |sides| {
            let Some(origin) = case.origin else { return Ok(sides.run(case, None)?.ok()) };
            let Some(mut stored) = Stored::new(sides, &case.subject, origin)? else { return Ok(None) };
            Ok(sides.run(case, Some(&mut stored))?.ok())
        });
        Ok(trial?.flatten())
    }

    fn ask_server(&self, case: &Case, new: &Json) -> Result<Response> {
        let (client, url) = (self.client, case.subject.url(new));
        match case.write {
            Write::Create => client.post(&format!("{}?{DRY_RUN}", case.subject.collection(new)), new),
            Write::Update | Write::Replace => client.put(&format!("{url}?{DRY_RUN}"), new),
            Write::Status => client.put(&format!("{url}/status?{DRY_RUN}"), new),
            Write::Apply => client.apply(&format!("{url}?{DRY_RUN}&{APPLY}"), new),
        }
    }

    /// The error stands for a panic.
    pub fn judge(&self, write: Write, old: Option<&Json>, new: &Json) -> Result<Outcome, Answer> {
        let old = old.map(Value::from);
        let way = if write == Write::Apply { Way::ServerSide } else { Way::Replace };
        let subresource = if write == Write::Status { Subresource::Status } else { Subresource::None };
        let request = Request { new: new.into(), old: old.as_ref(), way, subresource };
        catch_unwind(AssertUnwindSafe(|| self.engine.judge(request))).map_err(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            let message = format!("panic: {}", text.unwrap_or_default());
            Answer { verdict: Verdict::Unknown, causes: [].into(), message }
        })
    }
}

/// kubectl refuses these itself, and the server would route them elsewhere.
fn fits_url(object: &Json, write: Write) -> bool {
    let is_segment = |text: &str| !text.contains(['/', '%']) && text != "." && text != "..";
    let metadata = &object["metadata"];
    let has_name = metadata["name"].as_str().is_some_and(|name| !name.is_empty() && is_segment(name));
    metadata["namespace"].as_str().is_none_or(is_segment) && (write == Write::Create || has_name)
}
