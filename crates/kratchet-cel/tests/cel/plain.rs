//! An expression that is rewritten for plain JSON has the value that it has with its schema.

use kratchet_cel::{Arena, Budget, Environment, Inputs, NeedsSchema, Schema, Session, Type, Variables};
use kratchet_core::Release;

use crate::{object, schema};

fn rewrite(source: &str) -> Result<String, NeedsSchema> {
    let program = Environment::for_stored(Release::NEWEST).variable("self", schema()).compile(source).unwrap();
    program.for_plain_json(&Variables::default(), &|_| "object".into())
}

#[test]
fn a_rewritten_expression_has_the_same_value() {
    let (object, variables) = (object(), Variables::default());
    let of_policy = Environment::for_stored(Release::NEWEST).variable("object", Schema::of(Type::Dyn));
    for source in [
        "1 - (2 - 3) * -4 % 5 - (6 - 7) + -(8)",
        "!(true && false) == (1 < 2) || (false ? true : false) ? (true ? 1 : 2) : 3",
        r#"'a"\\\n\u2028é' + string(b'\x00a'.size()) + string(1e21) + string(2u) // a comment"#,
        "[self.max__dash__size, 4].sum() + {'a': self.numbers[0], self.title: 2}[?'a'].orValue(0)",
        "[has(self.__namespace__), has(self.absent), self.?namespace.hasValue(), has(self.?labels.app)]",
        "[has(self.empty), self.?empty.hasValue()]",
        "self.empty != 'a'",
        "self.weights.map(it, it * 2.0)",
        "self.since + duration('1h') > timestamp('2024-02-29T10:30:00Z')",
        "self.?since.optMap(it, it.getFullYear())",
        "[self.zones == ['b', 'a'], self.zones != ['a', 'a'], self.words == ['a', 'b', 'ccc']]",
        "self.tables[0] == self.tables[1]",
        "self.rules.filter(object, object.name in self.words).map(it, size(it.hosts) > 0, it.note)",
        "self.rules.sortBy(rule, -size(rule.name + rule.note)).map(rule, rule.name)",
        "self.numbers.exists_one(a, self.numbers.all(i, a, a > i)) || self.labels.exists(k, v, k < v)",
        "self.labels.transformMapEntry(k, v, {v: k}).web + self.words.transformList(i, w, i > 1, w)[0]",
        "[?self.?absent, ?self.?title].size() + (type(self.surge) == string ? 1 : 0)",
        "sets.contains(self.zones, ['a']) && isIP(self.free) && '%s %d'.format([self.title, 1]) != ''",
    ] {
        let typed = Environment::for_stored(Release::NEWEST).variable("self", schema()).compile(source).unwrap();
        let expected = typed.evaluate(&[("self", &object)], &mut Budget::for_object());
        let text = rewrite(source).unwrap();
        let program = of_policy.compile(&text).unwrap_or_else(|error| panic!("{text}: {error}"));
        let (bindings, arena) = ([("object", &object)], Arena::default());
        let mut session = Session::new(Inputs { bindings: &bindings, unknowns: &[], variables: &variables }, &arena);
        assert_eq!(session.evaluate(&program, &mut Budget::for_object()).ok(), expected.ok(), "{text}");
    }
}

#[test]
fn what_only_a_schema_can_do_is_refused() {
    for (source, why) in [
        ("self.timeout > duration('1s')", NeedsSchema::Format),
        ("self == self", NeedsSchema::Comparison),
        ("self.tables == self.tables", NeedsSchema::Comparison),
        ("self.tables.all(table, table == self.tables[0])", NeedsSchema::Comparison),
        ("self.?zones.orValue([]) == ['b', 'a']", NeedsSchema::Comparison),
        ("size(self.zones + ['a']) == 2", NeedsSchema::Comparison),
        ("dyn(self).max__dash__size == 3", NeedsSchema::HiddenType),
    ] {
        assert_eq!(rewrite(source), Err(why), "{source}");
    }
}
