//! How v1alpha3 and v1beta1 differ from v1: a request has no `exactly`, and a device has `basic`.

use kratchet_syntax::{Map, Value};

use super::{ALPHA, HUB};
use crate::kind::Conversion;

pub(super) fn has_early_shape(api_version: &str) -> bool {
    matches!(api_version, ALPHA | "resource.k8s.io/v1beta1")
}

/// `path` leads from the object to the spec of its claim.
pub(super) fn requests_mut<'a>(object: &'a mut Value, path: &[&str]) -> &'a mut [Value] {
    let devices = path.iter().chain(&["devices"]).try_fold(object, |value, name| value.get_mut(name));
    devices.map(|devices| devices.items_mut("requests")).unwrap_or_default()
}

pub(super) fn convert_requests(object: &mut Value, path: &[&str], conversion: Conversion) {
    for request in requests_mut(object, path) {
        if has_early_shape(conversion.to) {
            lift(request, "exactly");
        } else if has_early_shape(conversion.from) {
            let has_empty_list = ["selectors", "tolerations"].iter().any(|name| !request.get(name).is_null());
            let exactly = take_all_but(request, &["name", "firstAvailable"]);
            if has_empty_list || !exactly.is_empty() {
                request.set("exactly", exactly);
            }
        }
    }
}

pub(super) fn convert_devices(slice: &mut Value, conversion: Conversion) {
    let Some(spec) =
        slice.get_mut("spec").filter(|_| [conversion.from, conversion.to].into_iter().any(has_early_shape))
    else {
        return;
    };
    for device in spec.items_mut("devices") {
        if conversion.to == HUB {
            lift(device, "basic");
        }
        // In v1alpha3 a capacity is a bare quantity.
        for (_, capacity) in device.get_mut("capacity").and_then(Value::as_map_mut).into_iter().flat_map(Map::iter_mut)
        {
            if conversion.from == ALPHA {
                capacity.assign([("value", capacity.clone())]);
            } else if conversion.to == ALPHA {
                *capacity = capacity.remove("value").unwrap_or_else(|| "0".into());
            }
        }
        if conversion.from == HUB {
            let basic = take_all_but(device, &["name"]);
            device.set("basic", basic);
        }
    }
}

/// Whether a device in hub form was written with `basic`.
pub(super) fn had_basic(device: &Value) -> bool {
    !device.get("basic").is_null()
}

/// Moves the fields of a child into its parent. The child stays behind, empty and unset.
fn lift(parent: &mut Value, name: &str) {
    let Some(child) = parent.get_mut(name) else { return };
    let fields = child.as_map_mut().map(std::mem::take).unwrap_or_default();
    child.unset();
    fields.into_entries().for_each(|(key, value)| parent.set(&key, value));
}

fn take_all_but(parent: &mut Value, kept: &[&str]) -> Value {
    let mut taken = Map::new();
    if let Some(fields) = parent.as_map_mut() {
        fields.retain(|key, value| {
            let stays = kept.contains(&key);
            if !stays {
                taken.insert(key, std::mem::replace(value, Value::null()));
            }
            stays
        });
    }
    Value::new(taken, parent.position)
}
