//! What a rule gets: a value, the matching old value and the path to them.

mod checks;
mod expecting;
mod old_lists;
mod report;
mod spelling;

pub use checks::Unique;
pub(crate) use old_lists::OldLists;
use spelling::Spelling;

use crate::{Cluster, Gate, Layout, Policy, Quantity, Rule, Run, Subresource};
use kratchet_syntax::{Step, Value};

/// A place in the object being judged. A missing field is a place too, and reads as Go's zero value.
#[derive(Clone, Copy)]
pub struct Cursor<'a>(&'a Place<'a>);

#[derive(Clone, Copy)]
struct Place<'a> {
    value: &'a Value,
    /// `None` on a create.
    old: Option<&'a Value>,
    parent: Option<&'a Place<'a>>,
    link: Link<'a>,
    run: &'a Run<'a>,
    #[cfg(debug_assertions)]
    layout: Option<&'a dyn Layout>,
}

/// How a place follows from its parent.
#[derive(Clone, Copy)]
enum Link<'a> {
    Same,
    Step(Step<'a>),
    Respelled(Spelling<'a>),
}

impl<'a> Cursor<'a> {
    pub(crate) fn root(
        run: &'a Run<'a>,
        value: &'a Value,
        old: Option<&'a Value>,
        layout: Option<&'a dyn Layout>,
    ) -> Self {
        #[cfg(not(debug_assertions))]
        let _ = layout;
        Self(run.arena.alloc(Place {
            value,
            old,
            parent: None,
            link: Link::Same,
            run,
            #[cfg(debug_assertions)]
            layout,
        }))
    }

    #[inline]
    fn linked(self, link: Link<'a>, value: &'a Value, old: Option<&'a Value>) -> Self {
        Self(self.0.run.arena.alloc(Place {
            value,
            old,
            parent: Some(self.0),
            link,
            run: self.0.run,
            #[cfg(debug_assertions)]
            layout: self.0.layout.and_then(|layout| match link {
                Link::Step(Step::Field(name) | Step::Key(name)) => layout.member(name),
                Link::Step(Step::Index(_)) => layout.item(),
                Link::Same | Link::Respelled(_) => Some(layout),
            }),
        }))
    }

    /// The child at a step, for a walker that has already found both values.
    #[inline]
    pub fn child(self, step: Step<'a>, value: &'a Value, old: Option<&'a Value>) -> Self {
        self.linked(Link::Step(step), value, old)
    }

    /// A field of a struct. In debug builds a name that the descriptors lack here is an assertion failure.
    #[inline(always)]
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn field(self, name: &'a str) -> Self {
        self.assert_declared(name);
        self.member(name)
    }

    /// Like [`field`](Self::field), for a name that this place's descriptor need not have.
    #[inline(always)]
    pub fn member(self, name: &'a str) -> Self {
        self.found_member(name, self.0.value.get(name))
    }

    /// Like [`member`](Self::member), for a walker that has its value.
    #[inline(never)]
    pub fn found_member(self, name: &'a str, value: &'a Value) -> Self {
        match self.0.old {
            None => self.child(Step::Field(name), value, None),
            Some(old) => self.member_of_update(name, value, old),
        }
    }

    #[inline(never)]
    fn member_of_update(self, name: &'a str, value: &'a Value, old_holder: &'a Value) -> Self {
        self.child(Step::Field(name), value, Some(old_holder.get(name)))
    }

    /// An entry of a map, which prints as `[name]`.
    pub fn key(self, name: &'a str) -> Self {
        self.child(Step::Key(name), self.0.value.get(name), self.0.old.map(|old| old.get(name)))
    }

    /// A list item; its old value is the one at the same index.
    pub fn item(self, index: usize) -> Self {
        let item = |list: &'a Value| list.items().get(index).unwrap_or(Value::absent());
        self.child(Step::Index(index), item(self.0.value), self.0.old.map(item))
    }

    pub fn items(self) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + Clone {
        (0..self.0.value.items().len()).map(move |index| self.item(index))
    }

    /// The items; the old value of each is the old item that has the same `key` field.
    pub fn items_by(self, key: &'a str) -> impl Iterator<Item = Self> {
        let old_items: Option<rustc_hash::FxHashMap<_, _>> =
            self.0.old.map(|old| old.items().iter().rev().map(|item| (item.get(key), item)).collect());
        self.0.value.items().iter().enumerate().map(move |(index, item)| {
            let old = old_items.as_ref().map(|old| old.get(item.get(key)).copied().unwrap_or(Value::absent()));
            self.child(Step::Index(index), item, old)
        })
    }

    pub fn entries(self) -> impl Iterator<Item = (&'a str, Self)> {
        let entries = self.0.value.entries();
        entries.map(move |(key, value)| (key, self.child(Step::Key(key), value, self.0.old.map(|old| old.get(key)))))
    }

    /// The field if it is set: the cheap way past the many fields that are not.
    #[inline(always)]
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn optional(self, name: &'a str) -> Option<Self> {
        self.assert_declared(name);
        Some(self.found_member(name, self.0.value.as_map()?.get(name)?))
    }

    #[inline(always)]
    #[cfg_attr(debug_assertions, track_caller)]
    pub fn has(self, name: &str) -> bool {
        self.assert_declared(name);
        self.0.value.has(name)
    }

    #[inline]
    #[cfg_attr(debug_assertions, track_caller)]
    fn assert_declared(self, _name: &str) {
        #[cfg(debug_assertions)]
        assert!(self.0.layout.is_none_or(|layout| layout.allows(_name)), "`{}` has no field `{_name}`", self.path());
    }

    /// The struct, map or list that holds this value; the root is its own parent.
    pub fn parent(self) -> Self {
        let step = self.ancestry().find(|place| matches!(place.link, Link::Step(_)));
        step.and_then(|place| place.parent).map_or(self, Self)
    }

    /// The whole object.
    pub fn object(self) -> Self {
        self.ancestry().last().map_or(self, Self)
    }

    fn ancestry(self) -> impl Iterator<Item = &'a Place<'a>> {
        std::iter::successors(Some(self.0), |place| place.parent)
    }

    /// The old value at this place, to be read like a new one. On a create it is missing.
    pub fn old(self) -> Self {
        self.linked(Link::Same, self.old_value(), None)
    }

    /// This place with another old value.
    pub fn with_old(self, old: &'a Value) -> Self {
        self.linked(Link::Same, self.0.value, Some(old))
    }

    /// This place with another value, such as a map's key or JSON parsed from an annotation.
    pub fn with_value<'b>(self, value: &'b Value) -> Cursor<'b>
    where
        'a: 'b,
    {
        #[cfg(debug_assertions)]
        let this = Cursor(self.0.run.arena.alloc(Place { layout: None, ..*self.0 }));
        #[cfg(not(debug_assertions))]
        let this: Cursor<'b> = self;
        this.linked(Link::Same, value, None)
    }

    #[inline]
    pub fn value(self) -> &'a Value {
        self.0.value
    }

    pub fn old_value(self) -> &'a Value {
        self.0.old.unwrap_or(Value::absent())
    }

    /// A non-nil pointer, or a plain field that is not its zero value.
    #[inline]
    pub fn is_set(self) -> bool {
        self.0.value.is_set()
    }

    #[inline]
    pub fn if_set(self) -> Option<Self> {
        self.is_set().then_some(self)
    }

    #[inline]
    pub fn str(self) -> &'a str {
        self.0.value.str()
    }

    #[inline]
    pub fn int(self) -> i64 {
        self.0.value.int()
    }

    pub fn bool(self) -> bool {
        self.0.value.bool()
    }

    /// Decoding has refused a quantity that does not parse.
    pub fn quantity(self) -> Quantity {
        Quantity::parse(self.str()).unwrap_or_default()
    }

    /// The bytes of a string, the items of a list or the entries of a map.
    pub fn len(self) -> usize {
        self.0.value.len()
    }

    pub fn is_empty(self) -> bool {
        self.0.value.is_empty()
    }

    pub fn is_create(self) -> bool {
        self.0.old.is_none()
    }

    pub fn is_update(self) -> bool {
        self.0.old.is_some()
    }

    /// False on a create.
    pub fn is_changed(self) -> bool {
        self.0.old.is_some_and(|old| old != self.0.value)
    }

    /// False on a create.
    pub fn is_unchanged(self) -> bool {
        self.0.old == Some(self.0.value)
    }

    fn steps_upward(self) -> impl Iterator<Item = Step<'a>> {
        self.ancestry().filter_map(|place| if let Link::Step(step) = place.link { Some(step) } else { None })
    }

    pub fn run(self) -> &'a Run<'a> {
        self.0.run
    }

    pub fn cluster(self) -> &'a Cluster {
        self.0.run.cluster
    }

    pub fn is_status_write(self) -> bool {
        self.0.run.subresource == Subresource::Status
    }

    pub fn is_on(self, gate: &Gate) -> bool {
        self.cluster().is_on(gate)
    }

    /// Whether the rule holds on this release with these gates.
    #[inline(always)]
    pub fn holds(self, rule: &Rule) -> bool {
        rule.holds(self.cluster())
    }

    /// Runs a check under a rule: only where the rule holds, with its id on the findings and its policy applied here.
    #[inline(always)]
    pub fn rule(self, rule: &'static Rule, check: impl FnOnce(Self)) {
        if self.holds(rule) {
            self.rule_with_policy(rule, rule.policy, check);
        }
    }

    /// Runs a check that is older than its ratcheting: under the rule where that holds, and unforgiven elsewhere.
    #[inline]
    pub fn forgiving(self, rule: &'static Rule, check: impl FnOnce(Self)) {
        if self.holds(rule) { self.rule_with_policy(rule, rule.policy, check) } else { check(self) }
    }

    /// Like [`rule`](Self::rule), for a rule whose policy depends on the cluster or the place, as a CRD's does.
    #[inline]
    pub fn rule_with_policy(self, rule: &'static Rule, policy: Policy, check: impl FnOnce(Self)) {
        let run = self.0.run;
        let (outer, first) = (run.rule.replace(rule), run.cause_count());
        check(self);
        run.rule.set(outer);
        if run.cause_count() > first {
            run.ratchet(rule, policy, self, first);
        }
    }

    /// Applies the policy of a rule that is no `static`. The check has to put its findings under that rule itself.
    pub fn ratcheted_by(self, rule: &Rule, check: impl FnOnce(Self)) {
        let first = self.0.run.cause_count();
        check(self);
        if self.0.run.cause_count() > first {
            self.0.run.ratchet(rule, rule.policy, self, first);
        }
    }

    /// Like [`rule`](Self::rule), for a rule whose policy looks at more than this place: `is_forgiven` stands in
    /// for it, and is asked only after a failure on an update.
    pub fn rule_forgiven_if(self, rule: &'static Rule, is_forgiven: impl FnOnce() -> bool, check: impl FnOnce(Self)) {
        let first = self.0.run.cause_count();
        if self.holds(rule) {
            self.rule_with_policy(rule, Policy::Never, check);
        }
        if self.0.run.cause_count() > first && self.is_update() && is_forgiven() {
            self.0.run.forgive(first);
        }
    }

    /// Runs a check and tells whether it left no unforgiven cause.
    pub fn passes(self, check: impl FnOnce(Self)) -> bool {
        let first = self.0.run.cause_count();
        check(self);
        self.0.run.cause_count() == first
    }

    /// Runs a check and returns its causes instead of reporting them.
    pub fn try_out(self, check: impl FnOnce(Self)) -> Vec<crate::Finding> {
        let first = self.0.run.cause_count();
        check(self);
        self.0.run.withdraw(first)
    }

    /// Says that the server answers without checking what all kinds share, as after a stage that failed early.
    pub fn skip_shared_checks(self) {
        self.0.run.skips_shared_checks.set(true);
    }

    /// Whether the whole write has no unforgiven cause so far, for checks that the server makes in a later stage.
    pub fn is_clean(self) -> bool {
        self.0.run.cause_count() == 0
    }
}
