//! Probes, lifecycle hooks and the actions that they take.

use kratchet_catalog::gates::PodLifecycleSleepActionAllowZero;
use kratchet_core::formats::PORT_NAME;
use kratchet_core::{Cursor, Expected, Format, Reason};
use kratchet_syntax::Value;

use super::items_of;
use crate::shared::ip::port_number;

kratchet_core::rules! {
    /// A probe has exactly one complete action and no negative timing. Only a readiness probe may need more than one
    /// success, and it has no grace period.
    PROBE = "probe";
    /// A lifecycle hook has exactly one complete action, and sleeps no longer than the pod's grace period.
    HOOK = "lifecycle-hook";
    /// A hook sleeps for at least one second.
    SLEEP_ZERO = "sleep-zero".since(29).until(31).new_field();
    /// A hook sleeps for 0 seconds only while a gate allows it.
    SLEEP_ZERO_GATED =
        "sleep-zero-gated".since(32).without_gate(&PodLifecycleSleepActionAllowZero).forgive(OldViolates).restates();
    /// A stop signal is one that the pod's `os` has.
    STOP_SIGNAL = "stop-signal".since(33).new_field();
    /// An HTTP action speaks `HTTP1`, or `HTTP2` without TLS. A gRPC action is `Plaintext` or `TLS`.
    WIRE_PROTOCOL = "probe-protocol".since(37).new_field();
}

static HEADER_NAME: Format = Format {
    description: "a header name of letters, digits and '-'",
    test: |text| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-'),
};

pub(super) fn probes_and_hooks(container: Cursor, spec: &Value) {
    for (name, _) in container.value().entries() {
        match name {
            "livenessProbe" | "startupProbe" => container.member(name).rule(&PROBE, |it| {
                probe(it, spec);
                if it.value().get("successThreshold").int() != 1 {
                    it.field("successThreshold").expecting(
                        || Expected::between(1, 1),
                        |it| it.invalid("must be 1, except in a readiness probe"),
                    );
                }
            }),
            "readinessProbe" => container.member(name).rule(&PROBE, |it| {
                probe(it, spec);
                if let Some(grace) = it.optional("terminationGracePeriodSeconds") {
                    grace.invalid("cannot be set in a readiness probe, which stops no container");
                }
            }),
            "lifecycle" => container.member(name).rule(&HOOK, |it| lifecycle(it, spec)),
            _ => {}
        }
    }
}

fn probe(probe: Cursor, spec: &Value) {
    one_action(probe, ["exec", "httpGet", "tcpSocket", "grpc"], spec);
    for (name, value) in probe.value().entries() {
        match value.as_int() {
            Some(..=0) if name == "terminationGracePeriodSeconds" => _ = probe.field(name).positive(),
            Some(..0) => _ = probe.field(name).non_negative(),
            _ => {}
        }
    }
}

fn lifecycle(lifecycle: Cursor, spec: &Value) {
    for (_, hook) in lifecycle.set_fields(&["postStart", "preStop"]) {
        one_action(hook, ["exec", "httpGet", "tcpSocket", "sleep"], spec);
    }
    if let Some(signal) = lifecycle.optional("stopSignal") {
        signal.rule(&STOP_SIGNAL, |it| stop_signal(it, spec.get("os")));
    }
}

/// The first action that is set counts, and the others are not looked into.
fn one_action(holder: Cursor, actions: [&'static str; 4], spec: &Value) {
    let mut chosen = actions.into_iter().filter_map(|name| Some((name, holder.optional(name)?)));
    let Some((name, action)) = chosen.next() else {
        return holder.missing(format_args!("needs one of {}", actions.join(", ")));
    };
    match name {
        "exec" => _ = action.field("command").required(),
        "httpGet" => http_get(action),
        "sleep" => sleep(action.field("seconds").unspelled(), spec.get("terminationGracePeriodSeconds").int()),
        "grpc" => {
            port(action);
            if let Some(mode) = action.optional("mode") {
                mode.rule(&WIRE_PROTOCOL, |it| _ = it.one_of(&["Plaintext", "TLS"]));
            }
        }
        _ => port(action),
    }
    chosen.for_each(|(_, extra)| extra.forbidden(format_args!("cannot be set together with {name}")));
}

fn port(action: Cursor) {
    let port = action.field("port");
    if port.value().as_str().is_some() {
        port.check(&PORT_NAME)
    } else {
        port_number(port)
    };
}

fn http_get(action: Cursor) {
    port(action);
    let scheme = action.field("scheme");
    scheme.one_of(&["HTTP", "HTTPS"]);
    for header in items_of(action, "httpHeaders") {
        header.unspelled().field("name").unspelled().check(&HEADER_NAME);
    }
    if let Some(protocol) = action.optional("protocol") {
        protocol.rule(&WIRE_PROTOCOL, |it| {
            if it.one_of(&["HTTP1", "HTTP2"]) && it.str() == "HTTP2" && scheme.str() != "HTTP" {
                it.invalid("can be HTTP2 only with the scheme HTTP");
            }
        });
    }
}

fn sleep(seconds: Cursor, grace_period: i64) {
    if !(0..=grace_period).contains(&seconds.int()) {
        seconds.expecting(
            || Expected::between(0, grace_period),
            |it| it.invalid(format_args!("must be from 0 to the pod's terminationGracePeriodSeconds, {grace_period}")),
        );
    } else if seconds.int() == 0 {
        for rule in [&SLEEP_ZERO, &SLEEP_ZERO_GATED] {
            seconds.rule(rule, |it| _ = it.positive());
        }
    }
}

fn stop_signal(signal: Cursor, os: &Value) {
    match os.get("name").str() {
        _ if !os.is_set() => signal.forbidden("needs the pod's os.name to be set"),
        "windows" => _ = signal.one_of(&["SIGKILL", "SIGTERM"]),
        "linux" if !is_linux_signal(signal.str()) => {
            signal.fail_with_value(Reason::NotSupported, "must be a signal of Linux, like SIGTERM or SIGRTMIN+1");
        }
        _ => {}
    }
}

fn is_linux_signal(signal: &str) -> bool {
    const NAMES: &str = "ABRT ALRM BUS CHLD CLD CONT FPE HUP ILL INT IO IOT KILL PIPE POLL PROF PWR QUIT SEGV STKFLT \
        STOP SYS TERM TRAP TSTP TTIN TTOU URG USR1 USR2 VTALRM WINCH XCPU XFSZ RTMIN RTMAX";
    let Some(name) = signal.strip_prefix("SIG") else { return false };
    let has_offset = |base: &str, most: u8| {
        name.strip_prefix(base)
            .is_some_and(|it| !it.starts_with(['0', '+']) && it.parse().is_ok_and(|it: u8| it <= most))
    };
    NAMES.split(' ').any(|known| known == name) || has_offset("RTMIN+", 15) || has_offset("RTMAX-", 14)
}
