//! The spec that a Job shares with a CronJob's template.

use kratchet_core::formats::DNS_SUBDOMAIN;
use kratchet_core::{Cursor, Expected, Format};

use super::{indexes, pod_failure_policy};
use crate::core::pod;

kratchet_core::rules! {
    /// A Job's pods have the restart policy `OnFailure` or `Never`, and only `Never` under a pod failure policy.
    RESTART_POLICY = "job-restart-policy";
    /// Limits for each index need the completion mode `Indexed`, which needs `completions` and bounds the counts.
    INDEXED = "job-indexed";
    /// A success policy belongs to an Indexed Job, and has 1 to 20 rules that name indexes or a count within reach.
    SUCCESS_POLICY = "job-success-policy";
    /// The status of a very large Indexed Job may grow too big to be stored.
    HUGE_INDEXED = "job-huge-indexed".since(28).warning();
}

const COUNTS: &[&str] = &[
    "activeDeadlineSeconds",
    "backoffLimit",
    "backoffLimitPerIndex",
    "completions",
    "maxFailedIndexes",
    "parallelism",
    "ttlSecondsAfterFinished",
];

/// Above this many completions the status could not list all indexes, so fewer may be running or failed.
const MANY_INDEXES: i64 = 100_000;
const FEW_INDEXES: i64 = 10_000;

static CONTROLLER_NAME: Format = Format {
    description: "a lower-case DNS name, '/' and a URL path, like example.com/job-controller",
    test: |text| {
        let is_in_path = |byte: u8| byte.is_ascii_alphanumeric() || b"/-._~%!$&'()*+,;=:".contains(&byte);
        text.split_once('/')
            .is_some_and(|(host, path)| DNS_SUBDOMAIN.accepts(host) && !path.is_empty() && path.bytes().all(is_in_path))
    },
};

pub(super) fn is_indexed(spec: Cursor) -> bool {
    spec.field("completionMode").str() == "Indexed"
}

pub(super) fn validate(spec: Cursor) {
    spec.set_fields(COUNTS).for_each(|(_, count)| _ = count.non_negative());
    if let Some(controller) = spec.optional("managedBy") {
        controller.required_as(&CONTROLLER_NAME);
        controller.max_length(63);
    }
    if let Some(scheduling) = spec.optional("scheduling") {
        scheduling.doubt("is an alpha field whose rules kratchet does not have");
    }
    spec.rule(&INDEXED, completion_mode);
    pod_failure_policy::validate(spec);
    if let Some(policy) = spec.optional("successPolicy") {
        policy.rule(&SUCCESS_POLICY, |policy| success_policy(policy, spec));
    }
    let replacements: &[&str] =
        if spec.has("podFailurePolicy") { &["Failed"] } else { &["Failed", "TerminatingOrFailed"] };
    spec.field("podReplacementPolicy").one_of_if_set(replacements);

    let template = spec.field("template");
    pod::template(template);
    template.field("spec").field("restartPolicy").rule(&RESTART_POLICY, |policy| match policy.str() {
        "Always" | "" => policy.missing("must be set to \"OnFailure\" or \"Never\", since the pods of a Job end"),
        "OnFailure" if spec.has("podFailurePolicy") => policy
            .expecting(|| Expected::choices(&["Never"]), |it| it.invalid("must be \"Never\" with a podFailurePolicy")),
        _ => _ = policy.one_of(&["OnFailure", "Never"]),
    });
}

fn completion_mode(spec: Cursor) {
    if spec.has("maxFailedIndexes") && !spec.has("backoffLimitPerIndex") {
        spec.field("backoffLimitPerIndex").missing("is required with maxFailedIndexes");
    }
    let mode = spec.field("completionMode");
    if is_indexed(spec) {
        indexed_limits(spec);
    } else if mode.one_of_if_set(&["NonIndexed", "Indexed"]) {
        for (_, limit) in spec.set_fields(&["backoffLimitPerIndex", "maxFailedIndexes"]) {
            limit.invalid("needs the completionMode \"Indexed\"");
        }
    }
}

fn indexed_limits(spec: Cursor) {
    let completions = spec.field("completions");
    if !completions.is_set() {
        completions.missing("is required when the completionMode is \"Indexed\"");
    } else if let Some(failures) = spec.optional("maxFailedIndexes").filter(|it| it.int() > completions.int()) {
        failures.invalid(format_args!("must be at most completions, which is {}", completions.int()));
    }
    let is_large = completions.int() > MANY_INDEXES;
    let lists_failures = is_large && spec.has("backoffLimitPerIndex");
    if lists_failures && !spec.has("maxFailedIndexes") {
        let message = format_args!("is required with backoffLimitPerIndex and over {MANY_INDEXES} completions");
        spec.field("maxFailedIndexes").missing(message);
    }
    let most = if lists_failures { FEW_INDEXES } else { MANY_INDEXES };
    for (_, count) in spec.set_fields(&["parallelism", "maxFailedIndexes"]).filter(|(_, count)| count.int() > most) {
        count.expecting(
            || Expected::between(0, most),
            |it| it.invalid(format_args!("must be at most {most} in this Indexed Job")),
        );
    }
    if is_large && spec.field("parallelism").int() > FEW_INDEXES {
        spec.field("parallelism").rule(&HUGE_INDEXED, |it| {
            it.warn(format_args!("should be at most {FEW_INDEXES}, or the status may not fit all completed indexes"));
        });
    }
}

fn success_policy(policy: Cursor, spec: Cursor) {
    if !is_indexed(spec) {
        return policy.invalid("needs the completionMode \"Indexed\"");
    }
    let rules = policy.field("rules");
    rules.required();
    rules.max_items(20);
    // The server crashes on a rule without `completions`, whose lack is reported above.
    let completions = spec.optional("completions").map_or(i64::from(i32::MAX), Cursor::int);
    for rule in rules.items() {
        if !rule.has("succeededCount") && !rule.has("succeededIndexes") {
            rule.missing("needs succeededCount, succeededIndexes or both");
        }
        let listed = rule.optional("succeededIndexes").map(|list| {
            list.max_length(64 * 1024);
            indexes::checked_count(list, completions)
        });
        let most = listed.map_or(completions, |listed| listed.min(completions));
        if let Some(count) = rule.optional("succeededCount").filter(|count| count.non_negative() && count.int() > most)
        {
            count.expecting(
                || Expected::between(0, most),
                |it| it.invalid(format_args!("must be at most {most}, the number of indexes that can succeed")),
            );
        }
    }
}
