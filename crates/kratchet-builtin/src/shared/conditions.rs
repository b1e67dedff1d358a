//! The standard conditions of a status, `metav1.Condition`.

use kratchet_core::formats::QUALIFIED_NAME;
use kratchet_core::{Cursor, Format, Unique};

kratchet_core::rules! {
    /// Each condition has a type of its own, a status, a time of transition and a one-word reason.
    CONDITIONS = "conditions";
    /// The server reports a condition's empty `type` or `status` as missing, and a repeated type at the condition.
    EMPTY_IS_MISSING = "conditions-empty-is-missing".since(37).restates();
}

static REASON: Format = Format {
    description: "letters, digits, '_', ',' and ':', starting with a letter and not ending with ',' or ':'",
    test: |text| {
        text.starts_with(|first: char| first.is_ascii_alphabetic())
            && !text.ends_with([',', ':'])
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b',' | b':'))
    },
};

pub fn conditions(list: Cursor) {
    list.rule(&CONDITIONS, |list| {
        let mut types = Unique::new();
        for item in list.items() {
            let kind = item.field("type");
            types.check(if kind.holds(&EMPTY_IS_MISSING) { kind.unspelled() } else { kind }, kind.str());
            condition(item);
        }
    });
}

pub fn condition(condition: Cursor) {
    let given = |name| Some(condition.field(name)).filter(|it| !it.holds(&EMPTY_IS_MISSING) || it.required());
    if let Some(kind) = given("type") {
        kind.check(&QUALIFIED_NAME);
    }
    if let Some(status) = given("status") {
        status.one_of(&["True", "False", "Unknown"]);
    }
    condition.field("observedGeneration").non_negative();
    condition.field("lastTransitionTime").required();
    condition.field("reason").required_as(&REASON);
    condition.field("reason").max_length(1024);
    condition.field("message").max_length(32 * 1024);
}
