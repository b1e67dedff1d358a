//! Holds the server's answers against what a test expects.

use kratchet_core::server_text::Wording;
use kratchet_core::{Finding, Outcome, Release, Releases, Verdict};
use kratchet_syntax::Value;

use super::difference::{self, Extent};
use super::object::Object;
use super::suite::{Admittance, Denial, Expectation, Written};

/// How many causes or differences a miss lists.
const MOST_DETAILS: usize = 20;

/// Why a test fails.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Miss {
    /// The sort of failure, as an id.
    pub sort: &'static str,
    /// The line to edit.
    pub line: usize,
    pub message: String,
    pub details: Vec<String>,
}

pub struct Answer<'a> {
    /// The request in words.
    pub step: &'static str,
    pub from: &'a Object,
    pub outcome: Outcome,
}

pub struct Referee {
    pub has_chosen_releases: bool,
}

impl Miss {
    fn new(sort: &'static str, line: usize, message: impl ToString, mut details: Vec<String>) -> Self {
        if let Some(rest @ 2..) = details.len().checked_sub(MOST_DETAILS) {
            details.splice(MOST_DETAILS.., [format!("and {rest} more")]);
        }
        Self { sort, line, message: message.to_string(), details }
    }

    /// Every test of the CRD says this, so it is short.
    pub(super) fn of_crd(line: usize, first: &str, others: usize) -> Self {
        let rest = (others > 0).then(|| format!("and {others} more, which `kratchet check` lists"));
        Self::new(
            "crd-refused",
            line,
            "the server refuses the CRD",
            std::iter::once(first.into()).chain(rest).collect(),
        )
    }

    pub(super) fn of_no_status(line: usize) -> Self {
        let message = "no status is written, since `updated` has none or its kind has no such subresource";
        Self::new("not-denied", line, message, Vec::new())
    }
}

impl Referee {
    /// The last answer is the one that counts. Those before it were allowed.
    pub fn judge(&self, expectation: &Expectation, answers: &[Answer<'_>]) -> Result<(), Miss> {
        let Some(last) = answers.last() else { return Ok(()) };
        let judged = match expectation {
            Expectation::Denied(denial) => self.denied(denial, last),
            Expectation::Allowed(admittance) => self.allowed(admittance, last, answers),
        };
        judged.map_err(|mut miss| {
            let dropped = answers.iter().flat_map(|answer| answer.outcome.ignored.iter().map(move |it| (answer, it)));
            let told = dropped.map(|(answer, it)| format!("dropped: {}", answer.placed(it)));
            miss.details.extend(told.take(MOST_DETAILS));
            miss
        })
    }

    /// What the server holds after a request that has to succeed.
    pub fn stored(&self, answer: &Answer<'_>) -> Result<Value, Miss> {
        let Answer { step, outcome, .. } = answer;
        let Some(first) = outcome.causes.first() else {
            let mut stored = outcome.admitted.clone().ok_or_else(|| answer.unknown())?;
            stored.detach();
            stored.child("metadata").set("resourceVersion", "1");
            return Ok(stored);
        };
        let details = outcome.causes.iter().map(|cause| answer.placed(cause));
        let as_server = Wording::default().refusal(&outcome.causes).map(|text| format!("the server says: {text}"));
        let details = as_server.into_iter().chain(details).collect();
        Err(Miss::new("denied", answer.line(first), format!("{step} is denied"), details))
    }

    fn denied(&self, denial: &Denial, answer: &Answer<'_>) -> Result<(), Miss> {
        let Answer { step, outcome: Outcome { causes, forgiven, .. }, .. } = answer;
        let expected = denial.text.iter().chain(&denial.rule).map(|it| format!("expected: {}", it.value));
        match answer.outcome.verdict() {
            Verdict::Unknown => return Err(answer.unknown()),
            Verdict::Allowed => {
                let forgiven = forgiven.iter().map(|it| format!("forgiven: {}", answer.placed(it)));
                let message = format!("{step} is allowed, but should be denied");
                return Err(Miss::new("not-denied", denial.line, message, expected.chain(forgiven).collect()));
            }
            Verdict::Denied => {}
        }
        if let Some(Written { value: id, line }) = &denial.rule
            && causes.iter().all(|cause| cause.rule.id != *id)
        {
            let got = causes.iter().map(|cause| format!("got:      {}, at {}", cause.rule.id, answer.placed(cause)));
            let details = std::iter::once(format!("expected: {id}")).chain(got).collect();
            return Err(Miss::new("other-error", *line, format!("{step} is denied by another rule"), details));
        }
        denial.text.as_ref().map_or(Ok(()), |text| self.worded(text, answer))
    }

    fn worded(&self, Written { value: expected, line }: &Written<String>, answer: &Answer<'_>) -> Result<(), Miss> {
        let causes = &answer.outcome.causes;
        let is_said = |release: Option<Release>| {
            let wording = Wording { release, has_secrets: true };
            // Of several refusals by admission the server tells the first, and which that is may change.
            let of_plugins = causes.iter().filter(|cause| cause.plugin.is_some()).map(std::slice::from_ref);
            std::iter::once(&causes[..]).chain(of_plugins).any(|causes| refusal(causes, wording).contains(expected))
        };
        if is_said(None) {
            return Ok(());
        }
        let saying: Releases = Release::all().filter(|release| is_said(Some(*release))).collect();
        if saying != Releases::NONE && !self.has_chosen_releases {
            return Ok(());
        }
        let mut details =
            vec![format!("expected: {expected}"), format!("got:      {}", refusal(causes, Wording::default()))];
        details.extend((saying != Releases::NONE).then(|| format!("Kubernetes {saying} would word it as expected")));
        Err(Miss::new("other-error", *line, format!("{} is denied with another error", answer.step), details))
    }

    fn allowed(&self, admittance: &Admittance, last: &Answer<'_>, answers: &[Answer<'_>]) -> Result<(), Miss> {
        let stored = self.stored(last)?;
        for (expected, extent) in [(&admittance.whole, Extent::Whole), (&admittance.subset, Extent::Subset)] {
            let Some(expected) = expected else { continue };
            let (positions, details): (Vec<_>, _) =
                difference::between(&expected.value, &stored, extent).into_iter().unzip();
            if let Some(first) = positions.first() {
                return Err(Miss::new(
                    "other-object",
                    expected.lines.at(*first),
                    "the server stores another object",
                    details,
                ));
            }
        }
        let Some(Written { value: expected, line }) = &admittance.warning else { return Ok(()) };
        let warnings: Vec<_> = answers.iter().flat_map(|answer| &answer.outcome.warnings).map(own_words).collect();
        if warnings.iter().any(|warning| warning.contains(expected)) {
            return Ok(());
        }
        let got = warnings.iter().map(|warning| format!("got:      {warning}"));
        let details = std::iter::once(format!("expected: {expected}")).chain(got).collect();
        Err(Miss::new("no-warning", *line, format!("{} draws no such warning", last.step), details))
    }
}

impl Answer<'_> {
    fn line(&self, finding: &Finding) -> usize {
        self.from.lines.at(finding.position.or(self.from.value.position))
    }

    fn placed(&self, finding: &Finding) -> String {
        let place = if finding.path.0.is_empty() { "the object".into() } else { finding.path.to_string() };
        format!("line {}: {place} {}", self.line(finding), finding.message)
    }

    fn unknown(&self) -> Miss {
        let details = self.outcome.doubts.iter().map(|doubt| self.placed(doubt)).collect();
        Miss::new("unknown", self.from.line(), format!("{} cannot be judged", self.step), details)
    }
}

/// The server's text as far as it is known, and for the other causes kratchet's.
fn refusal(causes: &[Finding], wording: Wording) -> String {
    let of_cause = |cause| wording.cause(cause).unwrap_or_else(|| own_words(cause));
    wording.refusal(causes).unwrap_or_else(|| causes.iter().map(of_cause).collect::<Vec<_>>().join(", "))
}

fn own_words(Finding { field, message, .. }: &Finding) -> String {
    if field.is_empty() { message.clone() } else { format!("{field}: {message}") }
}
