//! Strict decoding, with the result that Go's structs would hold.
//!
//! Afterwards nulls and plain zero values are unset, and quantities, times and bytes have one spelling each.
//! So `==` on values is the server's semantic equality.

use std::fmt::Display;

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use compact_str::{ToCompactString, format_compact};
use kratchet_core::{
    Expected, Finding, Fix, Gate, Quantity, Reason, Releases, Run, Secrecy, ValueType, did_you_mean, time,
};
use kratchet_syntax::{Map, Position, Text, Trail, Value, View, ViewMut};

use crate::{Field, Node, Shape, Struct, divisor};

kratchet_core::rules! {
    /// Every field is one that the kind has in this release, as with `kubectl --validate=strict`.
    pub UNKNOWN_FIELD = "unknown-field";
    /// Every value has the type of its field. In YAML, unquoted `no`, `on`, `0644` and `1e7` are not strings.
    pub FIELD_TYPE = "field-type";
    /// Server-side apply keeps only the low 32 bits of a number that is too large for its field.
    WRAPPED_NUMBER = "apply-wraps-number".warning();
    /// A field whose feature gate is off is dropped by the server without a word.
    pub DROPPED_FIELD = "dropped-field".warning();
    /// Under `items` and `additionalProperties` of a CRD's schema, the server drops an unknown keyword without a word.
    IGNORED_KEYWORD = "crd-ignored-keyword".warning();
}

const BASE64: GeneralPurpose =
    GeneralPurpose::new(&base64::alphabet::STANDARD, GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true));

/// Decodes a value in place. `old_uses` tells whether the stored object has a field behind a gate.
pub fn decode(node: &Node, value: &mut Value, trail: &Trail<'_>, run: &Run<'_>, old_uses: &dyn Fn(&Gate) -> bool) {
    Decoder { run, old_uses, is_strict: true }.value(node, value, || *trail);
}

impl Node {
    /// Whether the value has a field that is behind this gate.
    pub fn uses(&self, value: &Value, gate: &Gate) -> bool {
        match self.shape {
            Shape::Struct(shape) => value.entries().any(|(name, child)| {
                shape.field_in_any_release(name).is_some_and(|field| {
                    field.gate.is_some_and(|its| its.name == gate.name) || field.node.uses(child, gate)
                })
            }),
            Shape::List(item) => value.items().iter().any(|child| item.uses(child, gate)),
            Shape::Map(values) => value.entries().any(|(_, child)| values.uses(child, gate)),
            Shape::Either(object, _) => object.uses(value, gate),
            _ => false,
        }
    }
}

struct Decoder<'a> {
    run: &'a Run<'a>,
    old_uses: &'a dyn Fn(&Gate) -> bool,
    /// False inside a type that decodes itself.
    is_strict: bool,
}

impl Decoder<'_> {
    /// Tells whether the value is the zero value of its Go type. Most values need no trail, and no call.
    #[inline(always)]
    fn value<'t>(&self, node: &Node, value: &mut Value, trail: impl FnOnce() -> Trail<'t>) -> bool {
        match (node.shape, value.view_mut()) {
            (Shape::String, ViewMut::Str(text)) => text.is_empty(),
            (Shape::Struct(shape), ViewMut::Map(map)) => self.fields(shape, map, &trail()),
            (Shape::List(item), ViewMut::List(items)) => self.items(item, items, &trail()),
            (Shape::Map(values), ViewMut::Map(map)) => self.entries(values, map, &trail()),
            (Shape::Bool, ViewMut::Bool(flag)) => !flag,
            (Shape::Int32 | Shape::IntOrString, ViewMut::Int(number)) if i32::try_from(number).is_ok() => number == 0,
            _ => self.other_value(node, value, &trail()),
        }
    }

    #[inline(never)]
    fn items(&self, node: &Node, items: &mut [Value], trail: &Trail<'_>) -> bool {
        for (index, item) in items.iter_mut().enumerate() {
            self.value(node, item, || trail.index(index));
        }
        items.is_empty()
    }

    #[inline(never)]
    fn entries(&self, node: &Node, map: &mut Map, trail: &Trail<'_>) -> bool {
        for (key, value) in map.iter_mut() {
            self.value(node, value, || trail.key(key));
        }
        map.is_empty()
    }

    #[inline(never)]
    fn other_value(&self, node: &Node, value: &mut Value, trail: &Trail<'_>) -> bool {
        match (node.shape, value.view_mut()) {
            (Shape::Int64 | Shape::Float, ViewMut::Int(number)) => number == 0,
            (Shape::Int32, ViewMut::Int(number)) if self.run.is_applied => {
                let number = number as i32;
                value.assign(number);
                let message = format_args!("does not fit in 32 bits, and server-side apply stores it as {number}");
                self.run.warn(Finding::new(&WRAPPED_NUMBER, Reason::Invalid, trail.path(), value.position, message));
                number == 0
            }
            (Shape::Float, ViewMut::Float(_)) | (Shape::IntOrString, ViewMut::Str(_)) => false,
            // A schema's `items: true` reads as no schema.
            (
                Shape::Either(_, Node { shape: Shape::List(_), .. }),
                ViewMut::Bool(_) | ViewMut::Int(_) | ViewMut::Str(_),
            ) => {
                value.assign(Vec::new());
                true
            }
            (Shape::Either(object, other), data) => {
                let node = if matches!(data, ViewMut::Map(_)) { object } else { other };
                Decoder { is_strict: false, ..*self }.value(node, value, || *trail)
            }
            (shape, ViewMut::Null) => {
                value.assign(zero(shape));
                true
            }
            (Shape::Raw, _) => false,
            (Shape::Time, ViewMut::Str(text)) if time::is_as_the_server_writes(text) => false,
            (shape, _) => match respelled(shape, value.view()) {
                Some(text) => {
                    let is_zero = text.is_empty() || (text == "0" && matches!(shape, Shape::Quantity));
                    value.assign(text);
                    is_zero
                }
                None => {
                    self.wrong_type(shape, value, trail);
                    false
                }
            },
        }
    }

    #[inline(never)]
    fn fields(&self, shape: &Struct, map: &mut Map, trail: &Trail<'_>) -> bool {
        let (mut is_zero, mut unknown, release) = (true, Vec::new(), self.run.cluster.release);
        for (name, value) in map.iter_mut() {
            let Some(field) = shape.field(name, release) else {
                self.set_aside(name, value, &mut unknown);
                continue;
            };
            if matches!(field.node.shape, Shape::Quantity)
                && name == "divisor"
                && let Some(text) = divisor::odd_spelling(value.view())
            {
                value.assign(text);
            } else if value.is_null() || (self.value(&field.node, value, || trail.field(name)) && !field.is_pointer) {
                value.unset();
            } else if field.gate.is_some() && self.is_dropped(field, value, &trail.field(name)) {
                value.assign(Value::null());
                value.unset();
            }
            is_zero &= !value.is_set();
        }
        for (name, position) in &unknown {
            self.unknown_field(shape, map, name, *position, &trail.field(name));
        }
        is_zero
    }

    #[cold]
    fn set_aside(&self, name: &str, value: &mut Value, unknown: &mut Vec<(Text, Position)>) {
        if !self.run.is_full() && unknown.len() <= Run::MOST_FINDINGS {
            unknown.push((name.into(), value.position));
        }
        value.unset();
    }

    #[inline(never)]
    fn is_dropped(&self, field: &Field, value: &Value, trail: &Trail<'_>) -> bool {
        let cluster = self.run.cluster;
        let Some(gate) = field.gate.filter(|gate| !cluster.is_on(gate) && !(self.old_uses)(gate)) else { return false };
        let message = format_args!("is dropped by the server, since the feature gate {} is off", gate.name);
        self.run.warn(Finding::new(&DROPPED_FIELD, Reason::Forbidden, trail.path(), value.position, message));
        true
    }

    #[cold]
    fn unknown_field(&self, shape: &Struct, map: &Map, name: &str, position: Position, trail: &Trail<'_>) {
        let release = self.run.cluster.release;
        let type_name = shape.name.rsplit('.').next().unwrap_or_default();
        let namesakes = shape.fields.iter().filter(|field| field.name == name);
        let elsewhen = namesakes.map(|field| field.releases).reduce(Releases::or);
        // A field of another release is no misspelling.
        let is_candidate = |field: &&Field| elsewhen.is_none() && field.releases.contains(release);
        let known = shape.fields.iter().filter(is_candidate).map(|field| field.name);
        let hint = match elsewhen {
            Some(releases) => format!(" in this release; it is in {releases}"),
            None => {
                let hint = did_you_mean(name, known.clone());
                if hint.is_empty() { deeper_home(shape, name).unwrap_or_default() } else { hint }
            }
        };
        let message = format_args!("is no field of {type_name}{hint}");
        let finding = Finding::new(&UNKNOWN_FIELD, Reason::Invalid, trail.path(), position, message)
            .among_fields(name, known, map);
        if self.is_strict { self.run.deny(finding) } else { self.run.warn(finding.under(&IGNORED_KEYWORD)) }
    }

    #[cold]
    fn wrong_type(&self, shape: Shape, value: &Value, trail: &Trail<'_>) {
        let is_shown =
            !self.run.hides_values && !value.is_collection() && !Secrecy::of_last_key(&trail.path()).hides(value);
        let found: &dyn Display = if is_shown { &value.brief() } else { &value.type_name() };
        let message = match (shape, value.view()) {
            (Shape::String | Shape::Bytes, View::Bool(_) | View::Int(_) | View::Float(_)) => {
                format!("must be a string, but reads as {found}; put it in quotes")
            }
            (Shape::Bool | Shape::Int32 | Shape::Int64, View::Str(text)) if is_bare_value(text) => {
                format!("must be {}, but is a string; take the quotes away", expectation(shape))
            }
            (Shape::Bytes, View::Str(_)) => "must be base64, with its padding and without spaces".into(),
            _ => format!("must be {} (got {found})", expectation(shape)),
        };
        let expected = expected(shape);
        let is_too_large = matches!(shape, Shape::Int32) && value.str().parse::<i32>().is_err();
        let fix = expected.fix_for(value).filter(|fix| !(*fix == Fix::Unquote && is_too_large));
        let finding = Finding::new(&FIELD_TYPE, Reason::TypeInvalid, trail.path(), value.position, message);
        self.run.deny(finding.expecting(expected, fix));
    }
}

/// A field at the wrong level of indentation is as common as a misspelled one.
fn deeper_home(shape: &Struct, name: &str) -> Option<String> {
    let has_it = |node: &Node| matches!(node.shape, Shape::Struct(inner) if inner.field_in_any_release(name).is_some());
    let mut homes = shape.fields.iter().filter(|field| match field.node.shape {
        Shape::List(item) => has_it(item),
        _ => has_it(&field.node),
    });
    homes.next().map(|home| format!("; does it belong under {:?}?", home.name))
}

fn is_bare_value(text: &str) -> bool {
    text.parse::<i64>().is_ok() || text.parse::<bool>().is_ok()
}

/// What `null` becomes in a list or a map.
fn zero(shape: Shape) -> Value {
    match shape {
        Shape::String | Shape::Bytes => "".into(),
        Shape::Bool => false.into(),
        Shape::Int32 | Shape::Int64 | Shape::Float | Shape::IntOrString => 0.into(),
        Shape::Quantity => "0".into(),
        Shape::Struct(_) | Shape::Map(_) => Value::empty_map(),
        Shape::List(_) => Vec::new().into(),
        Shape::Time | Shape::MicroTime | Shape::Raw | Shape::Either(..) => Value::null(),
    }
}

/// The one spelling of a quantity, a time or bytes; `None` if the value is none. Go's zero time is empty.
fn respelled(shape: Shape, data: View<'_>) -> Option<Text> {
    let quantity = |text: &str| Quantity::parse(text).map(|quantity| quantity.to_compact_string());
    match (shape, data) {
        (Shape::Quantity, View::Str(text)) => quantity(text.trim_matches(' ')),
        (Shape::Quantity, View::Int(number)) => Some(Quantity::from_int(number).to_compact_string()),
        (Shape::Quantity, View::Float(number)) => quantity(&format!("{number:e}")),
        (Shape::Time | Shape::MicroTime, View::Str(text)) => {
            const ZERO_TIME: i64 = -62_135_596_800;
            let digits = if matches!(shape, Shape::Time) { 0 } else { 6 };
            let fraction = text.split_once(['.', ',']).map(|(_, rest)| rest.bytes().take_while(u8::is_ascii_digit));
            let time =
                time::parse_rfc3339(text).filter(|_| digits == 0 || fraction.is_some_and(|it| it.count() == 6))?;
            Some(if time.as_second() == ZERO_TIME { "".into() } else { format_compact!("{time:.digits$}") })
        }
        (Shape::Bytes, View::Str(text)) => {
            let bytes = BASE64.decode(text).or_else(|_| BASE64.decode(text.replace(['\r', '\n'], "")));
            Some(BASE64.encode(bytes.ok()?).into())
        }
        (Shape::Bytes, View::List(items)) => {
            let byte = |item: &Value| if item.is_null() { Some(0) } else { u8::try_from(item.as_int()?).ok() };
            Some(BASE64.encode(items.iter().map(byte).collect::<Option<Vec<u8>>>()?).into())
        }
        _ => None,
    }
}

fn expected(shape: Shape) -> Expected {
    Expected::Type(match shape {
        Shape::String => ValueType::String,
        Shape::Bool => ValueType::Boolean,
        Shape::Int32 | Shape::Int64 => ValueType::Integer,
        Shape::Float => ValueType::Number,
        Shape::IntOrString => ValueType::IntegerOrString,
        Shape::List(_) => ValueType::List,
        Shape::Raw | Shape::Struct(_) | Shape::Map(_) | Shape::Either(..) => ValueType::Object,
        Shape::Bytes | Shape::Quantity | Shape::Time | Shape::MicroTime => return Expected::Format(expectation(shape)),
    })
}

fn expectation(shape: Shape) -> &'static str {
    match shape {
        Shape::String => "a string",
        Shape::Bool => "true or false",
        Shape::Int32 => "a whole number that fits in 32 bits",
        Shape::Int64 => "a whole number that fits in 64 bits",
        Shape::Float => "a number",
        Shape::Bytes => "a base64 string",
        Shape::Quantity => "a quantity such as 2, 500m, 128Mi or 1G",
        Shape::IntOrString => "a whole number of 32 bits or a string",
        Shape::Time => "a time such as 2024-01-31T12:00:00Z",
        Shape::MicroTime => "a time with microseconds, such as 2024-01-31T12:00:00.000000Z",
        Shape::List(_) => "a list",
        Shape::Raw | Shape::Struct(_) | Shape::Map(_) | Shape::Either(..) => "an object",
    }
}
