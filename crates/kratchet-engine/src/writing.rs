//! The ways in which clients turn a manifest into a request.

use kratchet_core::apply::server_side::{self, Scrutiny};
use kratchet_core::apply::{Ownership, client_side, unchanged};
use kratchet_core::{Cluster, Finding, Model, Outcome, Reason, Subresource, Verdict, meta};
use kratchet_syntax::{Map, Value};

use crate::admission::{Chain, may_miss_annotations};
use crate::limits::Size;
use crate::owners::Owners;
use crate::stored::{Stored, adopt_namespace};
use crate::{Request, World, finding_at};

kratchet_core::rules! {
    /// An apply needs `metadata.name`; only a create takes `generateName` in its place.
    APPLY_NAME = "apply-needs-name";
    /// `kubectl apply` keeps the whole manifest in an annotation, which counts towards the limit of 256 KiB.
    pub LAST_APPLIED_SIZE = "apply-annotation-size";
    /// Server-side apply refuses `managedFields`, and the `uid` of an object that does not exist.
    APPLY_METADATA = "apply-metadata";
    /// The old manifest fails as a create, so it may never have been applied, and then this write is a create.
    pub OLD_MANIFEST = "old-manifest-invalid".warning();
    /// A write to `/status` needs a kind that has that subresource, and an object that exists.
    STATUS_WRITE = "status-subresource";
}

/// How a manifest is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Way {
    /// Merges as `kubectl apply` does. A fault that only one kind of apply has is a warning.
    #[default]
    AnyApply,
    /// Exactly `kubectl apply`.
    ClientSide,
    /// `kubectl apply --server-side --force-conflicts`, by the manager of the old manifest.
    ServerSide,
    /// A PUT over the stored object, or a POST where there is none.
    Replace,
}

/// Whether what a controller makes of an admitted object is sent too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Children {
    Followed,
    Left,
}

/// The fixed parts of one request.
struct Writer<'a> {
    model: &'a dyn Model,
    cluster: &'a Cluster,
    way: Way,
    subresource: Subresource,
    is_custom: bool,
    size: Size,
    chain: Chain<'a>,
}

impl World {
    pub(crate) fn write(&self, model: &dyn Model, request: Request<'_>, children: Children, size: Size) -> Outcome {
        let Request { mut new, old, way, subresource } = request;
        old.inspect(|old| adopt_namespace(&mut new, old));
        if subresource == Subresource::Status && !(model.has_status(&self.cluster) && old.is_some()) {
            let why = if model.has_status(&self.cluster) {
                "there is no old object"
            } else {
                "this kind has no such subresource"
            };
            let message = format!("cannot be written through /status, since {why}");
            return Outcome::denied(finding_at(&new, &["status"], &STATUS_WRITE, Reason::NotFound, message));
        }
        let (is_custom, chain) = (self.custom(&new).is_some(), self.chain(model, &new));
        let chain = if children == Children::Followed { chain.with_children() } else { chain };
        let writer = Writer { model, cluster: &self.cluster, way, subresource, is_custom, size, chain };
        match old.map(|old| self.recall(model, old, &new).map(|stored| writer.chain.as_created(stored, &new))) {
            None => writer.create(new),
            Some(Err(doubt)) => Outcome::unknown(*doubt),
            Some(Ok(stored)) => {
                let update =
                    |new| self.despite_guesses(model, new, &stored, way, &|new, stored| writer.update(new, stored));
                match &stored.refusal {
                    Some(refusal) if subresource == Subresource::None => {
                        writer.update_or_create(update(new.clone()), new, refusal)
                    }
                    _ => update(new),
                }
            }
        }
    }

    pub(crate) fn write_over(
        &self,
        model: &dyn Model,
        new: Value,
        stored: &Stored<'_>,
        way: Way,
        subresource: Subresource,
    ) -> Outcome {
        let (is_custom, chain) = (self.custom(&new).is_some(), self.chain(model, &new));
        Writer { model, cluster: &self.cluster, way, subresource, is_custom, size: Size::Any, chain }
            .update(new, stored)
    }
}

impl Writer<'_> {
    fn send(&self, body: Value, stored: Option<&Stored<'_>>, way: Way) -> Outcome {
        let send = |body| self.chain.send(body, stored, self.subresource, way == Way::ServerSide);
        let gains_annotations = matches!(way, Way::AnyApply | Way::ClientSide)
            && self.chain.has_policies()
            && body.get("metadata").get("annotations").is_empty();
        let spare = gains_annotations.then(|| body.clone());
        let outcome = send(body);

        // A policy may take it for granted that there are annotations, as there are after client-side apply.
        let Some(mut annotated) = spare.filter(|_| may_miss_annotations(&outcome.causes)) else { return outcome };
        annotated.child("metadata").child("annotations").set(client_side::LAST_APPLIED, "{}");
        let mut again = send(annotated);
        if again.verdict() == Verdict::Denied {
            return outcome;
        }
        if self.way == Way::AnyApply {
            again.warnings.extend(only_with("server-side apply", outcome.causes));
        }
        again
    }

    /// Server-side apply keeps the nulls of a custom resource, which every other write drops.
    fn differs_when_applied(&self, object: &Value) -> bool {
        fn has_null(value: &Value) -> bool {
            value.is_null() || value.items().iter().any(has_null) || value.entries().any(|(_, it)| has_null(it))
        }
        self.is_custom && object.entries().any(|(name, value)| name != "metadata" && has_null(value))
    }

    fn create(&self, mut new: Value) -> Outcome {
        let mut obstacles = Vec::new();
        if self.way != Way::Replace
            && new.get("metadata").get("name").is_empty()
            && new.get("metadata").has("generateName")
        {
            let message = "is required by both kinds of apply; only a create takes generateName in its place";
            obstacles.push(finding_at(&new, &["metadata", "name"], &APPLY_NAME, Reason::Required, message));
        }
        match self.way {
            Way::AnyApply => {
                obstacles.extend(self.server_side_obstacles(&new, None, Scrutiny::Keys));
                obstacles.extend(self.oversized(&new));
                if self.differs_when_applied(&new) {
                    obstacles
                        .extend(only_with("server-side apply", self.send(new.clone(), None, Way::ServerSide).causes));
                }
                let mut outcome = self.send(new, None, self.way);
                if outcome.causes.is_empty() {
                    outcome.warnings.extend(obstacles);
                }
                return outcome;
            }
            Way::ClientSide => record_last_applied(&mut new, &mut obstacles),
            Way::ServerSide => obstacles.extend(self.server_side_obstacles(&new, None, Scrutiny::KeysAndTypes)),
            Way::Replace => {}
        }
        self.send_unless(obstacles, new, None)
    }

    fn update(&self, mut new: Value, stored: &Stored<'_>) -> Outcome {
        if self.way == Way::Replace {
            return self.send(new, Some(stored), self.way);
        }
        let Self { model, cluster, way, .. } = *self;
        let (layout, live, mut obstacles) = (model.layout(), stored.served_form(model, cluster), Vec::new());
        match way {
            Way::AnyApply if self.is_plainly_resent(&new, stored, &live) => return self.resend(new, stored, &live),
            Way::ServerSide => obstacles = self.server_side_obstacles(&new, Some(&live), Scrutiny::KeysAndTypes),
            Way::ClientSide => record_last_applied(&mut new, &mut obstacles),
            _ => {}
        }
        Owners { model, cluster, way, stored, new: &new }.judge(|ownership| match way {
            Way::ServerSide => {
                let body = server_side::merge(layout, &live, ownership, &new);
                self.send_unless(obstacles.clone(), self.with_record(body, ownership, &new), Some(stored))
            }
            Way::ClientSide => {
                let (body, remarks) = client_side::apply(layout, &live, &ownership.own, &new);
                let obstacles = [obstacles.clone(), remarks.obstacles].concat();
                let mut outcome = self.send_unless(obstacles, self.with_record(body, ownership, &new), Some(stored));
                outcome.warnings.extend(remarks.warnings);
                outcome
            }
            _ => self.update_either_way(&new, stored, &live, ownership),
        })
    }

    /// An apply records what it sets in the metadata, where a CEL rule that compares whole objects sees a change.
    fn with_record(&self, mut body: Value, ownership: &Ownership<'_>, new: &Value) -> Value {
        if !self.is_custom {
            return body;
        }
        let (own, managers) = (&ownership.own, body.get("metadata").get("managedFields"));
        let differs = |(name, _): (&str, _)| {
            !matches!(name, "apiVersion" | "kind" | "metadata" | "status") && own.get(name) != new.get(name)
        };
        let is_new = if own.is_set() { own.entries().chain(new.entries()).any(differs) } else { !managers.is_empty() };
        if is_new {
            let entry: Map = [("operation", Value::from("Apply"))].into_iter().collect();
            let entries: Vec<_> = managers.items().iter().cloned().chain([entry.into()]).collect();
            body.child("metadata").set("managedFields", entries);
        }
        body
    }

    /// Whether the manifest is the old one again, and both kinds of apply make the same of it.
    fn is_plainly_resent(&self, new: &Value, stored: &Stored<'_>, live: &Value) -> bool {
        stored.manifest == Some(new)
            && !self.differs_when_applied(new)
            && !self.differs_when_applied(live)
            && unchanged::merges_alike(self.model.layout(), live, new)
    }

    fn resend(&self, mut new: Value, stored: &Stored<'_>, live: &Value) -> Outcome {
        let (obstacles, oversized) = (self.obstacles_to_either_way(&new, stored, live), self.oversized(&new));
        unchanged::complete(self.model.layout(), live, &mut new);
        let mut outcome = self.send(new, Some(stored), Way::ClientSide);
        if outcome.causes.is_empty() {
            outcome.warnings.extend(obstacles.into_iter().chain(oversized));
        }
        outcome
    }

    fn obstacles_to_either_way(&self, new: &Value, stored: &Stored<'_>, live: &Value) -> Vec<Finding> {
        // What the server made of a valid manifest has the right types.
        let is_typed = !self.is_custom && stored.manifest.is_some() && stored.refusal.is_none();
        self.server_side_obstacles(new, Some(if is_typed { Value::absent() } else { live }), Scrutiny::Keys)
    }

    fn oversized(&self, new: &Value) -> Option<Finding> {
        (self.size == Size::Any).then(|| oversized_annotation(new)).flatten()
    }

    /// Denies only what both kinds of apply deny.
    fn update_either_way(&self, new: &Value, stored: &Stored<'_>, live: &Value, ownership: &Ownership<'_>) -> Outcome {
        let layout = self.model.layout();
        let (by_client, remarks) = client_side::apply(layout, live, &ownership.own, new);
        let by_server = Some(server_side::merge(layout, live, ownership, new))
            .filter(|body| *body != by_client || self.differs_when_applied(body) || !remarks.obstacles.is_empty());
        let obstacles = self.obstacles_to_either_way(new, stored, live);
        let send = |body, way| self.send(self.with_record(body, ownership, new), Some(stored), way);
        let mut outcome = send(by_client, Way::ClientSide);
        if outcome.causes.is_empty() {
            outcome.causes = remarks.obstacles;
        }
        let other = by_server.filter(|_| obstacles.is_empty()).map(|body| send(body, Way::ServerSide));
        match (outcome.verdict(), other) {
            (Verdict::Denied, Some(mut other)) if other.verdict() != Verdict::Denied => {
                other.warnings.extend(only_with("client-side apply", outcome.causes));
                outcome = other;
            }
            (Verdict::Denied, _) => {}
            (_, other) => {
                outcome.warnings.extend(only_with("server-side apply", other.unwrap_or_default().causes));
                outcome.warnings.extend(obstacles);
            }
        }
        outcome.warnings.extend(remarks.warnings);
        if outcome.causes.is_empty() {
            outcome.warnings.extend(self.oversized(new));
        }
        outcome
    }

    /// For an old manifest that the server would have refused, so that the write may really be a create.
    fn update_or_create(&self, as_update: Outcome, new: Value, refusal: &Finding) -> Outcome {
        let as_create = self.create(new.clone());
        let is_repair = self.way == Way::AnyApply && as_update.verdict() == Verdict::Denied;
        let (mut outcome, other, reading) =
            if is_repair { (as_create, as_update, "an update") } else { (as_update, as_create, "a create") };
        if outcome.verdict() != other.verdict() {
            let Finding { field, message, .. } = refusal;
            let message = format!(
                "has an old manifest that fails as a create ({field} {message}) and may never have been applied; \
                 as {reading} this one would be {}",
                other.verdict().as_str()
            );
            outcome.warnings.push(finding_at(&new, &["metadata", "name"], &OLD_MANIFEST, Reason::Invalid, message));
        }
        outcome
    }

    /// An obstacle stops the request before validation. If decoding sees it too, decoding has the better message.
    fn send_unless(&self, obstacles: Vec<Finding>, body: Value, stored: Option<&Stored<'_>>) -> Outcome {
        let mut outcome = self.send(body, stored, self.way);
        if !obstacles.is_empty() {
            let better = |obstacle: Finding| {
                let is_same = |cause: &&Finding| cause.position == obstacle.position && cause.reason == obstacle.reason;
                outcome.causes.iter().find(is_same).cloned().unwrap_or(obstacle)
            };
            outcome = Outcome { causes: obstacles.into_iter().map(better).collect(), ..Outcome::default() };
        }
        outcome
    }

    fn server_side_obstacles(&self, new: &Value, live: Option<&Value>, scrutiny: Scrutiny) -> Vec<Finding> {
        let inspect = |object, scrutiny| server_side::obstacles(self.model.layout(), object, scrutiny, self.cluster);
        let mut obstacles = inspect(new, scrutiny);
        let of_stored = if self.is_custom { Scrutiny::TypesAndIdentities } else { Scrutiny::Types };
        for obstacle in live.map(|live| inspect(live, of_stored)).unwrap_or_default() {
            let message = format!("{} in the stored object", obstacle.message);
            obstacles.push(Finding { message, position: new.position, ..obstacle });
        }
        let mut forbid = |name: &str, message: &str| {
            if !new.get("metadata").get(name).is_empty() {
                obstacles.push(finding_at(new, &["metadata", name], &APPLY_METADATA, Reason::Forbidden, message));
            }
        };
        forbid("managedFields", "is refused by server-side apply; remove it");
        if live.is_none() {
            forbid("uid", "is refused by server-side apply when the object does not exist; remove it");
        }
        obstacles
    }
}

fn only_with(way: &str, causes: Vec<Finding>) -> impl Iterator<Item = Finding> {
    causes
        .into_iter()
        .map(move |cause| Finding { message: format!("{}; only {way} fails on this", cause.message), ..cause })
}

fn oversized_annotation(new: &Value) -> Option<Finding> {
    let message = format!(
        "would take {} bytes with the copy of the manifest that client-side apply adds, and the limit is {}; \
         use server-side apply",
        client_side::oversized_annotations(new)?,
        meta::ANNOTATIONS_LIMIT
    );
    Some(finding_at(new, &["metadata", "annotations"], &LAST_APPLIED_SIZE, Reason::TooLong, message))
}

/// kubectl overwrites the annotation, so one that the manifest brings along does not count.
fn record_last_applied(new: &mut Value, obstacles: &mut Vec<Finding>) {
    obstacles.extend(oversized_annotation(new));
    if let Some(annotations) = new.get_mut("metadata").and_then(|metadata| metadata.get_mut("annotations")) {
        annotations.remove(client_side::LAST_APPLIED);
    }
}
