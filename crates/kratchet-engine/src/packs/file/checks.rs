//! The built-in checks that a pack's file can name. Names are public and never change.

use kratchet_builtin::shared::{conditions, ip, node_selector};
use kratchet_core::formats::{
    DATA_KEY, DNS_LABEL, DNS_LABEL_FROM_LETTER, DNS_SUBDOMAIN, LABEL_VALUE, PORT_NAME, QUALIFIED_NAME,
};
use kratchet_core::net::{parse_cidr, parse_ip};
use kratchet_core::openapi_formats::parse_go_duration;
use kratchet_core::{Cursor, Format, Outcome, Quantity, Subresource, Write, meta, pipeline, selector};

use super::embedded::{self, Embedding};
use super::path::Sort;

#[derive(Clone, Copy)]
pub(super) enum Check {
    Text(&'static Format),
    /// A string or a number.
    Quantity,
    Rules(Sort, fn(Cursor<'_>)),
    Embedded(Sort, &'static Embedding),
}

pub(super) static CHECKS: [(&str, Check); 27] = [
    ("ip", Check::Text(&IP)),
    ("cidr", Check::Text(&CIDR)),
    ("dns-label", Check::Text(&DNS_LABEL)),
    ("dns-1035-label", Check::Text(&DNS_LABEL_FROM_LETTER)),
    ("dns-subdomain", Check::Text(&DNS_SUBDOMAIN)),
    ("label-key", Check::Text(&QUALIFIED_NAME)),
    ("label-value", Check::Text(&LABEL_VALUE)),
    ("port-name", Check::Text(&PORT_NAME)),
    ("data-key", Check::Text(&DATA_KEY)),
    ("quantity", Check::Quantity),
    ("duration", Check::Text(&DURATION)),
    ("port", Check::Rules(Sort::Number, |port| _ = ip::port_number(port))),
    ("labels", Check::Rules(Sort::Object, selector::labels)),
    ("annotations", Check::Rules(Sort::Object, meta::annotations)),
    ("label-selector", Check::Rules(Sort::Object, selector::whole_label_selector)),
    ("node-selector", Check::Rules(Sort::Object, |it| node_selector::node_selector(it, &meta::LABELS))),
    ("conditions", Check::Rules(Sort::List, conditions::conditions)),
    ("pod-template", Check::Embedded(Sort::Object, &embedded::POD_TEMPLATE)),
    ("pod-spec", Check::Embedded(Sort::Object, &embedded::POD_SPEC)),
    ("container", Check::Embedded(Sort::Object, &embedded::CONTAINER)),
    ("resources", Check::Embedded(Sort::Object, &embedded::RESOURCES)),
    ("affinity", Check::Embedded(Sort::Object, &embedded::AFFINITY)),
    ("tolerations", Check::Embedded(Sort::List, &embedded::TOLERATIONS)),
    ("topology-spread-constraints", Check::Embedded(Sort::List, &embedded::SPREAD)),
    ("ingress-spec", Check::Embedded(Sort::Object, &embedded::INGRESS_SPEC)),
    ("service-spec", Check::Embedded(Sort::Object, &embedded::SERVICE_SPEC)),
    ("volume-claim-spec", Check::Embedded(Sort::Object, &embedded::CLAIM_SPEC)),
];

static IP: Format =
    Format { description: "an IP address, such as 10.1.2.3 or 2001:db8::1", test: |it| parse_ip(it).is_some() };
static CIDR: Format =
    Format { description: "an address range, such as 10.1.0.0/16", test: |it| parse_cidr(it).is_some() };
static DURATION: Format =
    Format { description: "a duration, such as 90s or 1h30m", test: |it| parse_go_duration(it).is_some() };

impl Check {
    /// What it takes instead, unless it takes this sort of value.
    pub fn refuses(self, sort: Sort) -> Option<&'static str> {
        let wanted = match self {
            Self::Quantity if sort == Sort::Number => sort,
            Self::Text(_) | Self::Quantity => Sort::Text,
            Self::Rules(sort, _) | Self::Embedded(sort, _) => sort,
        };
        (wanted != sort).then(|| wanted.name())
    }

    /// The paths of its findings lead from `place`. `None` if it passes at a glance.
    pub fn run(self, place: Cursor<'_>) -> Option<Outcome> {
        let write = Write { cluster: place.cluster(), old: None, subresource: Subresource::None };
        let apart =
            |rules: &dyn Fn(Cursor<'_>)| pipeline::review(place.value(), write, place.run().hides_values, rules);
        match self {
            Self::Text(format) if format.accepts(place.str()) => None,
            Self::Text(format) => Some(apart(&|it| _ = it.check(format))),
            Self::Quantity if place.value().as_str().is_none_or(|text| Quantity::parse(text).is_some()) => None,
            Self::Quantity => Some(apart(&|it| it.invalid("must be a quantity, such as 500m or 2Gi"))),
            Self::Rules(_, rules) => Some(apart(&rules)),
            Self::Embedded(_, embedding) => embedding.judge(place),
        }
    }
}
