//! The CEL expressions that select devices.

use kratchet_catalog::gates::{DRAConsumableCapacity, DRAListTypeAttributes};
use kratchet_cel::{Environment, Field, Library, Opaque, Schema, Type};
use kratchet_core::{Cursor, Reason, Rule};

use super::attributes::{LONGEST_VALUE, MOST_PER_DEVICE};
use super::lists::bounded;
use super::names::{LONGEST_DRIVER, LONGEST_IDENTIFIER};
use crate::shared::expression::compile;

kratchet_core::rules! {
    /// There are at most 32 device selectors, each with a CEL expression over `device` that gives a bool.
    SELECTORS = "dra-selectors";
    /// The expression of a device selector has at most 10 KiB, and an estimated cost of at most 1,000,000.
    LIMITS = "dra-selector-limits".since(32);
}

const HIGHEST_COST: u64 = 1_000_000;

/// `libraries` is the rule that an expression breaks when it needs the newest libraries.
pub(super) fn selectors(list: Cursor, libraries: &'static Rule) {
    list.rule(&SELECTORS, |list| {
        for cel in bounded(list, 32).map(|selector| selector.field("cel")).filter(|cel| cel.required()) {
            expression(cel.field("expression"), libraries);
        }
    });
}

fn expression(expression: Cursor, libraries: &'static Rule) {
    if !expression.passes(|it| it.rule(&LIMITS, |it| _ = it.max_length(10 * 1024))) {
        return;
    }
    let has_lists = expression.is_on(&DRAListTypeAttributes);
    if has_lists && expression.str().contains(".includes(") {
        return expression.doubt("calls includes(), which kratchet cannot check");
    }
    let attribute = if has_lists { Type::Dyn } else { Type::Any };
    let declare = |base: Environment| base.with(Library::Bindings).variable("device", device(expression, &attribute));
    let Some(program) = compile(expression, expression.str(), libraries, declare) else { return };
    let result = program.result_type();
    if ![&Type::Bool, &Type::Any, &attribute].contains(&result) {
        return expression.fail(Reason::Invalid, format_args!("must give a bool, but gives {result}"));
    }
    expression.rule(&LIMITS, |it| {
        let cost = program.max_cost();
        if cost > HIGHEST_COST {
            it.forbidden(format_args!("may cost at most {HIGHEST_COST}, but is estimated at {cost}; nest fewer loops"));
        }
    });
}

fn device(place: Cursor, attribute: &Type) -> Schema {
    let sized = |plain: Type, size: usize| Schema::of(plain).with_max_size(size as u64);
    let map = |longest_key, values| {
        Schema::map_with_keys(sized(Type::String, longest_key), values, None).with_max_size(MOST_PER_DEVICE as u64)
    };
    let by_domain_and_name = |values| map(LONGEST_DRIVER, map(LONGEST_IDENTIFIER, values));
    let fields = [
        Field::new("driver", sized(Type::String, LONGEST_DRIVER)),
        Field::new("attributes", by_domain_and_name(sized(attribute.clone(), LONGEST_VALUE))),
        Field::new("capacity", by_domain_and_name(Schema::of(Type::Opaque(Opaque::Quantity)))),
    ];
    let sharing =
        place.is_on(&DRAConsumableCapacity).then(|| Field::new("allowMultipleAllocations", sized(Type::Bool, 1)));
    Schema::object(fields.into_iter().chain(sharing))
}
