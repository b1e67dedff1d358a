//! How and when a control plane replaces its machines.

use kratchet_core::{Cursor, Reason};

use super::Era;

kratchet_core::rules! {
    /// Pack cluster-api: the rollout strategy is RollingUpdate with a `maxSurge` of 1, or of 0 from three replicas on.
    ROLLOUT = "capi-rollout";
    /// Pack cluster-api: certificates do not outlive their CA, and last longer than the time before their expiry at
    /// which machines are replaced.
    CERTIFICATES = "capi-certificate-validity";
}

pub(super) const ROLLING_UPDATE: &str = "RollingUpdate";

pub(super) fn check(spec: Cursor, replicas: Option<i64>, era: Era) {
    // Without a strategy the webhooks skip the certificates too.
    let Some(strategy) = strategy(spec, era).if_set() else { return };
    strategy.rule(&ROLLOUT, |strategy| {
        if strategy.field("type").str() != ROLLING_UPDATE {
            strategy.field("type").fail_with_value(Reason::Required, format_args!("must be {ROLLING_UPDATE:?}"));
            if era == Era::Of2022 {
                return;
            }
        }
        surge(strategy.field("rollingUpdate"), replicas, era);
    });
    spec.rule(&CERTIFICATES, |spec| certificates(spec, era));
}

pub(super) fn strategy(spec: Cursor<'_>, era: Era) -> Cursor<'_> {
    era.place(spec, &["rolloutStrategy"], &["rollout", "strategy"])
}

fn surge(rolling_update: Cursor, replicas: Option<i64>, era: Era) {
    let Some(surge) = rolling_update.optional("maxSurge") else { return };
    // Today a string is read as a number, and as 0 if it is none.
    let count = surge.value().as_int().or_else(|| (era != Era::Of2022).then(|| surge.str().parse().unwrap_or(0)));
    match (count, replicas) {
        (Some(0), Some(replicas @ ..3)) => {
            rolling_update
                .missing(format_args!("needs at least 3 replicas for a `maxSurge` of 0, but there are {replicas}"));
        }
        (Some(0 | 1), _) => {}
        _ => surge.fail_with_value(Reason::Required, "must be the number 0 or 1"),
    }
}

fn certificates(spec: Cursor, era: Era) {
    const DEFAULT_CA_DAYS: i64 = 3650;
    let cluster = spec.field("kubeadmConfigSpec").field("clusterConfiguration");
    let Some(validity) = cluster.optional("certificateValidityPeriodDays") else { return };
    let of_ca = cluster.optional("caCertificateValidityPeriodDays").map_or(DEFAULT_CA_DAYS, Cursor::int);
    if validity.int() > of_ca {
        validity.invalid(format_args!("must be at most the {of_ca} days of `caCertificateValidityPeriodDays`"));
    }
    let margin = era.place(spec, &["rolloutBefore"], &["rollout", "before"]).field("certificatesExpiryDays");
    if margin.is_set() && margin.int() >= validity.int() {
        margin
            .invalid(format_args!("must be less than the {} days of `certificateValidityPeriodDays`", validity.int()));
    }
}
