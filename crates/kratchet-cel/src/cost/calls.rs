//! The most that a call can cost, and how large its result can be.

use super::estimate::{Contents, Estimator, Facts, Size};
use super::path::Step;
use super::{AUTHORIZE_COST, Cost, LIST_COST, OBJECT_COST, new_list, scaled, scan, search, within};
use crate::syntax::{Call, Literal};
use crate::types::{Opaque, Type};

/// The cost of the call itself, and the size of its result.
type Price = (u64, Option<Size>);

struct Site<'s, 'e> {
    estimator: &'s Estimator<'e>,
    call: &'e Call,
    arguments: &'s [Facts<'e>],
}

impl<'e> Estimator<'e> {
    pub(super) fn call(&mut self, call: &'e Call) -> Facts<'e> {
        // The server visits the target of a method last.
        let (target, rest) = call.arguments.split_at(call.is_method.into());
        let mut arguments: Vec<_> = rest.iter().chain(target).map(|argument| self.argument(argument)).collect();
        arguments.rotate_right(target.len());
        Site { estimator: self, call, arguments: &arguments }.facts()
    }
}

impl<'e> Site<'_, 'e> {
    /// Where several overloads fit, the worst counts.
    fn facts(&self) -> Facts<'e> {
        let (mut most, mut facts) = (0, Facts::costing(self.arguments.iter().map(|argument| argument.cost)));
        for function in &self.call.candidates {
            let (cost, size) = self.price(function.cost);
            most = most.max(cost);
            facts.size = facts.size.into_iter().chain(size).reduce(Size::union);
            match (function.cost, self.arguments) {
                (Cost::Index, [container, _]) => {
                    facts.path = container.path.join(Step::Element);
                    facts.size = container.contents.map(|contents| contents.values);
                }
                (Cost::Dyn, [inner]) if self.estimator.tracks_sizes() => {
                    (facts.size, facts.contents) = (inner.size, inner.contents);
                }
                (Cost::AddLists, [left, right]) => facts.contents = Contents::union(left.contents, right.contents),
                _ => {}
            }
        }
        Facts { cost: facts.cost.saturating_add(most), ..facts }
    }

    fn size(&self, index: usize) -> Size {
        self.arguments.get(index).map_or(Size::exactly(0), |argument| self.estimator.size(argument))
    }

    fn max(&self, index: usize) -> u64 {
        self.size(index).max
    }

    fn ty(&self, index: usize) -> &'e Type {
        self.call.arguments.get(index).map_or(&Type::Dyn, |argument| &argument.ty)
    }

    fn literal(&self, index: usize) -> Option<i64> {
        if let Literal::Int(number) = self.call.arguments.get(index)?.literal()? { Some(*number) } else { None }
    }

    fn count(&self, index: usize, otherwise: u64) -> u64 {
        self.literal(index).map_or(otherwise, |number| number.max(0) as u64)
    }

    /// The type and the size of the items of the first argument, if it is known to be a list.
    fn items(&self) -> Option<(&'e Type, Size)> {
        let (Type::List(item), path) = (self.ty(0), &self.arguments.first()?.path) else { return None };
        let size = if path.is_empty() { None } else { self.estimator.size_at(&path.copy_with(Step::Element)) };
        Some((item, size.unwrap_or(Size::UNKNOWN)))
    }

    fn price(&self, cost: Cost) -> Price {
        let (server, first) = (self.estimator.environment.server, || self.size(0));
        let listed = |size: Size, factor| (new_list(scaled(size.max, factor)), Some(size));
        let (price, size) = match cost {
            Cost::Unit | Cost::Dyn | Cost::Index => (1, None),
            Cost::Equality if let Some(price) = self.opaque_equality() => (price, None),
            Cost::Equality | Cost::Comparison => (scan(self.max(0).min(self.max(1))), None),
            Cost::Membership => (scaled(self.max(1), 1.0), None),
            Cost::AddTexts => return (scan(first().plus(self.size(1)).max), Some(first().plus(self.size(1)))),
            Cost::AddLists => return (1, Some(first().plus(self.size(1)))),
            Cost::Encode => (scan(self.max(0)), Some(Size { max: self.max(0).wrapping_mul(4), ..first() })),
            Cost::Decode => (scan(self.max(0)), Some(Size { min: first().min / 4, ..first() })),
            Cost::Scan { since } => (if server < since { 1 } else { scan(self.max(0)) }, None),
            Cost::ScanTwice => (scaled(self.max(0), 0.2), None),
            Cost::Rewrite => (scan(self.max(0)), Some(first())),
            Cost::Url => (scan(self.max(0)), (server >= 32).then(first)),
            Cost::Quote => {
                let max = self.max(0).wrapping_mul(2).wrapping_add(2);
                (scan(self.max(0)), Some(Size { min: first().min.wrapping_add(2), max }))
            }
            Cost::Affix => (scan(self.max(1)), None),
            Cost::Contains => (scan(self.max(0)).saturating_mul(scan(self.max(1))), None),
            Cost::Match => (search(self.max(0), self.max(1)), None),
            Cost::Find => (search(self.max(0), self.max(1)), Some(Size::up_to(self.max(0)))),
            Cost::Replace => (scaled(self.max(0), 0.2), Some(replaced(first(), self.size(1), self.size(2)))),
            Cost::Split => {
                (scaled(self.max(0), 0.2), Some(Size::up_to(self.literal(2).map_or(self.max(0), i64::cast_unsigned))))
            }
            Cost::Join => self.join(),
            Cost::Traverse => match self.items() {
                Some((Type::String | Type::Bytes, item)) => (self.max(0).saturating_mul(1 + scan(item.max)), None),
                Some(_) => (self.max(0), None),
                None => (scan(self.max(0)), None),
            },
            Cost::Pairs(times) => (scaled(first().times(self.size(1)).max, times as f64).saturating_add(1), None),
            Cost::Slice => listed(Size::exactly(self.count(2, self.max(0)).wrapping_sub(self.count(1, 0))), 1.0),
            Cost::Range => listed(Size::exactly(self.count(0, u64::MAX)), 1.0),
            Cost::Reverse => listed(first(), 1.0),
            Cost::Flatten => {
                listed(first(), if self.arguments.len() == 1 { 1.0 } else { self.count(1, u64::MAX) as f64 })
            }
            Cost::Distinct => listed(first().times(first()), 2.0),
            Cost::Sort => {
                let keys = self.arguments.len().saturating_sub(1);
                let item = self.ty(keys).parts().next();
                let may_be_text = item.is_none_or(|item| matches!(item, Type::String | Type::Bytes | Type::Dyn));
                listed(self.size(keys).times(self.size(keys)), if may_be_text { 2.1 } else { 2.0 })
            }
            Cost::Within { is_range, is_text } => {
                (within(16, is_range) + if is_text { scan(self.max(1)) } else { 0 }, None)
            }
            Cost::Validate => (scaled(scan(self.max(1)), 32.0), None),
            Cost::Selector => {
                let requirements = scaled(scaled(self.max(1), 0.5), (LIST_COST + OBJECT_COST) as f64);
                (requirements.saturating_add(LIST_COST + scan(self.max(1))), None)
            }
            Cost::Authorize => (AUTHORIZE_COST, None),
        };
        // The oldest server forgets the size of every result but a sum's.
        (price, size.filter(|_| server > 25))
    }

    fn opaque_equality(&self) -> Option<u64> {
        match self.ty(0) {
            ty if self.estimator.environment.server < 32 || ty != self.ty(1) => None,
            Type::Opaque(Opaque::Format) => Some(scan(64)),
            Type::Opaque(Opaque::Url) => Some(scan(self.arguments.get(1)?.size.map_or(1, |size| size.max))),
            Type::Opaque(_) => Some(1),
            _ => None,
        }
    }

    fn join(&self) -> Price {
        let count = self.size(0);
        let gaps = Size { min: count.min.saturating_sub(1), max: count.max.saturating_sub(1) };
        let items = self.items().map_or(Size::exactly(0), |(_, item)| count.times(item));
        let size = items.plus(gaps.times(self.size(1)));
        (scan(size.max), Some(size))
    }
}

fn replaced(text: Size, old: Size, new: Size) -> Size {
    let bound = |text: u64, old: u64, new: u64, is_kept: bool| match old {
        0 => text.saturating_add(1).saturating_mul(new).saturating_add(text),
        _ if is_kept => text,
        _ => ((text as f64 / old as f64).ceil() as u64).saturating_mul(new),
    };
    Size {
        min: bound(text.min, old.max, new.min, old.max <= new.min),
        max: bound(text.max, old.min, new.max, new.max <= old.min),
    }
}
