//! DeviceClass.

use kratchet_core::formats::{DNS_SUBDOMAIN, PATH_SEGMENT};
use kratchet_core::{Cursor, Rule};

use super::configuration::{DATA_SIZE, configuration};
use super::lists::bounded;
use super::selector::selectors;
use super::{HUB, node_selector};
use crate::Kind;
use crate::shared::expression::NEW_EXPRESSION;
use crate::shared::metadata::metadata;
use crate::shared::resources::is_extended;

kratchet_core::rules! {
    /// A DeviceClass has at most 32 configurations, and stands for no resource but an extended one.
    DEVICE_CLASS = "device-class";
    /// The `generateName` of a DeviceClass is the start of a DNS subdomain, even beside a `name`.
    GENERATE_NAME = "device-class-generate-name".until(34);
    /// The limits on new selectors and parameters of a DeviceClass spare a list that is unchanged as a whole.
    STORED_LIST = "device-class-stored-list".since(35).forgive(Unchanged).loosens();
}

pub(super) static KIND: Kind = Kind::new(HUB, "DeviceClass", &DEVICE_CLASS, validate).counts_generations();

fn validate(class: Cursor) {
    if class.holds(&GENERATE_NAME) {
        metadata(class, &DNS_SUBDOMAIN);
    } else {
        metadata(class, &PATH_SEGMENT);
        class.field("metadata").field("name").check_if_set(&DNS_SUBDOMAIN);
    }
    let spec = class.field("spec");
    let (selector_list, config) = (spec.field("selectors"), spec.field("config"));
    selectors(selector_list, unless_stored(selector_list, &NEW_EXPRESSION));
    let size_rule = unless_stored(config, &DATA_SIZE);
    bounded(config, 32).for_each(|entry| configuration(entry, size_rule));
    if let Some(name) = spec.optional("extendedResourceName").filter(|name| !is_extended(name.str())) {
        name.invalid("must be an extended resource, like example.com/gpu");
    }
    if let Some(nodes) = spec.member("suitableNodes").if_set() {
        node_selector(nodes.spelled_from_root("suitableNodes"));
    }
}

fn unless_stored(list: Cursor, rule: &'static Rule) -> &'static Rule {
    if list.holds(&STORED_LIST) && list.is_unchanged() { &STORED_LIST } else { rule }
}
