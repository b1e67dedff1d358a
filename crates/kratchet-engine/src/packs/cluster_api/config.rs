//! The kubeadm config spec, wherever it is embedded.

use kratchet_core::{Cursor, Reason, Unique};

use super::{Era, IGNITION, needs_gate, typed};

kratchet_core::rules! {
    /// Pack cluster-api: in a kubeadm config each file has its own path, and content, a password or a login has one
    /// source. A disk's layout takes at most 100%.
    CONFIG = "capi-kubeadm-config";
    /// Pack cluster-api: Ignition can be used only while the gate KubeadmBootstrapFormatIgnition is on.
    IGNITION_GATE = "capi-ignition-gate".without_gate(&IGNITION);
    /// Pack cluster-api: `ignition` goes with the format of that name, which cannot do all that cloud-init does.
    IGNITION_LIMITS = "capi-ignition".with_gate(&IGNITION);
}

pub(super) fn check(config: Cursor, era: Era) {
    config.rule(&CONFIG, |config| {
        let mut paths = Unique::new();
        for file in config.field("files").items() {
            one_source(file, "content", "contentFrom");
            if !paths.insert(file.field("path").str()) {
                file.field("path").invalid("is the path of an earlier file, but must be unique");
            }
        }
        if era != Era::Of2022 {
            config.field("users").items().for_each(|user| one_source(user, "passwd", "passwdFrom"));
            config.field("diskSetup").field("partitions").items().for_each(|it| disk_layout(it.field("diskLayout")));
            login(config.field("joinConfiguration").field("discovery").field("file").field("kubeConfig").field("user"));
        }
    });
    let tokens = config.field("initConfiguration").field("bootstrapTokens");
    tokens.items().for_each(|it| typed::bootstrap_token(it.field("token")));
    config.rule(&IGNITION_GATE, ignition_gate);
    config.rule(&IGNITION_LIMITS, |config| ignition(config, era));
}

fn one_source(item: Cursor, inline: &str, reference: &'static str) {
    let Some(source) = item.optional(reference) else { return };
    if !item.value().get(inline).is_empty() {
        item.invalid(format_args!("must have `{inline}` or `{reference}`, but not both"));
    }
    source.field("secret").field("name").required();
    source.field("secret").field("key").required();
}

fn disk_layout(layout: Cursor) {
    let total = layout.items().fold(0_i64, |sum, part| sum.saturating_add(part.field("percentage").int()));
    if total > 100 {
        layout.invalid(format_args!("must have percentages that add up to at most 100, but they come to {total}"));
    }
}

fn login(user: Cursor) {
    if user.has("authProvider") && user.has("exec") {
        user.invalid("must have `authProvider` or `exec`, but not both");
    }
}

fn ignition_gate(config: Cursor) {
    let uses = [config.optional("format").filter(|format| format.str() == "ignition"), config.optional("ignition")];
    uses.into_iter().flatten().for_each(|place| needs_gate(place, &IGNITION));
}

fn ignition(config: Cursor, era: Era) {
    if config.field("format").str() != "ignition" {
        if config.has("ignition") {
            config.field("format").invalid("must be \"ignition\", since `ignition` is set");
        }
        return;
    }
    let refuse = |place: Cursor| place.fail_with_value(Reason::Forbidden, "does not work with the format \"ignition\"");
    config.field("users").items().map(|user| user.field("inactive")).filter(|it| it.bool()).for_each(refuse);
    if era == Era::Of2022 {
        config.optional("useExperimentalRetryJoin").into_iter().for_each(refuse);
    } else {
        let encodings = config.field("files").items().map(|file| file.field("encoding"));
        encodings.filter(|it| matches!(it.str(), "gzip" | "gzip+base64")).for_each(refuse);
        // An empty list counts too.
        Some(config.field("bootCommands")).filter(|it| !it.value().is_null()).into_iter().for_each(refuse);
    }
    let disks = config.field("diskSetup");
    for table in disks.field("partitions").items().filter_map(|partition| partition.optional("tableType")) {
        if table.str() != "gpt" {
            table.invalid("must be \"gpt\" with the format \"ignition\"");
        }
    }
    let filesystems = disks.field("filesystems").items();
    filesystems.flat_map(|it| it.set_fields(&["replaceFS", "partition"])).for_each(|(_, place)| refuse(place));
}
