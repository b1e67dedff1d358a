//! Karmada's validating webhooks for MultiClusterIngress and MultiClusterService.

use kratchet_builtin::shared::ingress::IngressSpec;
use kratchet_builtin::shared::ip::port_number;
use kratchet_builtin::shared::load_balancer;
use kratchet_core::formats::{DNS_LABEL, DNS_LABEL_FROM_LETTER};
use kratchet_core::{Cursor, Finding, Gate, Rule, Unique};

use super::{Hook, Pack};

kratchet_core::rules! {
    /// Pack karmada: a MultiClusterIngress has the spec of an Ingress, and no old fault in it is forgiven.
    INGRESS = "karmada-ingress";
    /// Pack karmada: a MultiClusterService has a Service's name, one type that never changes, and valid ports and
    /// cluster names.
    SERVICE = "karmada-service";
    /// Pack karmada: each `ip` in `status.loadBalancer` is an IP address.
    STATUS_IP = "karmada-status-ip".forgive(InOldList);
    /// Pack karmada@unfixed: each `ip` in `status.loadBalancer` is an IP address, a stored one too.
    UNFIXED_STATUS_IP = "karmada-unfixed-status-ip";
    /// Pack karmada: each `hostname` in `status.loadBalancer` is a DNS name.
    STATUS_HOSTNAME = "karmada-status-hostname";
    /// Pack karmada: a write to `/status` stores a bad address, since Karmada registers no webhook there.
    UNCHECKED_STATUS = "karmada-unchecked-status".warning();
}

pub(super) const NAME: &str = "karmada";
/// Asks for the proposed fix, also where the bare name stands for what Karmada ships.
pub(super) const FIXED: &str = "karmada@fixed";
pub(super) const UNFIXED: &str = "karmada@unfixed";

/// Stands for a cluster that registers the webhooks for `/status` too.
static STATUS_WEBHOOK: Gate = super::gate("KarmadaStatusWebhook");

static INGRESS_SPEC: IngressSpec = IngressSpec {
    secret_name: &INGRESS,
    wildcard_paths: &INGRESS,
    service_name: |name| _ = name.check(&DNS_LABEL_FROM_LETTER),
};

pub(super) fn fixed() -> Pack {
    pack(NAME, &STATUS_IP)
}

pub(super) fn unfixed() -> Pack {
    pack(UNFIXED, &UNFIXED_STATUS_IP)
}

fn pack(name: &str, ip_rule: &'static Rule) -> Pack {
    let hook = |kind, spec_rule: &'static Rule, spec: fn(Cursor)| {
        let status = move |object: Cursor| {
            let load_balancer = object.field("status").field("loadBalancer");
            load_balancer.rule(&STATUS_HOSTNAME, |it| load_balancer::addresses(it, ip_rule));
        };
        let webhook = move |object: Cursor| {
            object.rule(spec_rule, spec);
            if object.is_update() {
                status(object);
            }
        };
        Hook::new("networking.karmada.io/v1alpha1", kind, webhook)
            .status(move |object| if object.is_on(&STATUS_WEBHOOK) { webhook(object) } else { warn_of(object, status) })
    };
    let ingress = hook("MultiClusterIngress", &INGRESS, |object| INGRESS_SPEC.check(object.field("spec")));
    Pack::new(name, [ingress, hook("MultiClusterService", &SERVICE, service)]).with_gates(&[&STATUS_WEBHOOK])
}

fn warn_of(object: Cursor, rules: impl FnOnce(Cursor)) {
    for fault in object.try_out(rules) {
        let message = format!(
            "{}; it is stored all the same, since Karmada's webhook does not see /status ({}=true stands for one that does)",
            fault.message, STATUS_WEBHOOK.name
        );
        object.run().warn(Finding { message, ..fault }.under(&UNCHECKED_STATUS));
    }
}

fn service(service: Cursor) {
    const LONGEST_CLUSTER_NAME: usize = 48;
    service.field("metadata").field("name").check(&DNS_LABEL_FROM_LETTER);
    let (spec, mut port_names) = (service.field("spec"), Unique::new());
    for port in spec.field("ports").items() {
        if let Some(name) = port.optional("name").filter(|name| !name.is_empty()) {
            name.check(&DNS_LABEL);
            port_names.check(name, name.str());
        }
        port_number(port.field("port"));
    }
    let types = spec.field("types");
    types.immutable();
    types.items().for_each(|it| _ = it.invalid_unless_one_of(&["CrossCluster", "LoadBalancer"]));
    if types.value().items().windows(2).any(|pair| pair[0] != pair[1]) {
        types.invalid("must not hold more than one type");
    }
    for cluster in ["providerClusters", "consumerClusters"].into_iter().flat_map(|list| spec.field(list).items()) {
        let name = cluster.field("name");
        if name.len() > LONGEST_CLUSTER_NAME {
            name.invalid(format_args!("must be at most {LONGEST_CLUSTER_NAME} characters"));
        } else {
            name.check(&DNS_LABEL);
        }
    }
}
