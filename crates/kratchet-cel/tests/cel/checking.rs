use kratchet_cel::{Comparison, Library, Opaque};

use super::*;

#[test]
fn a_refusal_says_what_is_wrong() {
    let table = [
        ("self.titel == ''", "there is no field `titel`"),
        ("has(self.anything)", "no type"),
        ("self.max__dash__size == 1.0", "`int == double` is not defined"),
        ("size([1, 'a']) > 0", "must have one type"),
        ("self.title.matches('(')", "the pattern is invalid"),
        ("self.timeout > duration('1d')", "a duration must be"),
        ("'%d'.format([self.title]) == ''", "`%d` cannot format string"),
        ("{null: true}[null]", "null cannot be an index"),
        ("quantity('1').sign() > 0", "`sign(kubernetes.Quantity)`"),
        ("self.title = 'a'", "write `==`"),
    ];
    for (source, expected) in table {
        let message = compile(34, source).unwrap_err().message;
        assert!(message.contains(expected), "{source}: {message}");
    }
}

#[test]
fn new_expressions_get_a_library_one_release_late() {
    let table = [
        (29, "self.?title.hasValue()"),
        (29, "isQuantity('1')"),
        (29, "1 < 1.5"),
        (30, "sets.contains([1], [1])"),
        (31, "isIP('')"),
        (32, "self.namespace == ''"),
        (32, "format.named('').hasValue()"),
        (32, "self.?title.optMap(t, t).optMap(t, t).hasValue()"),
        (33, "[1].all(i, v, true)"),
        (33, "[1].first().hasValue()"),
        (34, "isSemver('')"),
        (35, "[1].sort() == [1]"),
        (37, "self.labels.`a-b` == ''"),
    ];
    for (first, source) in table {
        assert!(compile(first - 1, source).is_err(), "{source}");
        assert_eq!(program(first, source).result_type(), &Type::Bool);
    }
}

#[test]
fn policies_have_the_authorizer_and_mutations() {
    let policy = Environment::for_new(release(34)).variable("authorizer", Schema::of(Type::Opaque(Opaque::Authorizer)));
    let check = policy.compile("authorizer.group('').resource('pods').check('get').allowed()").unwrap();
    assert_eq!((check.result_type(), check.max_cost()), (&Type::Bool, 350_004));

    let patch = "[JSONPatch{op: 'add', path: jsonpatch.escapeKey('a/b'), value: Object.spec{a: 1}}]";
    assert!(policy.compile(patch).is_err());
    assert_eq!(policy.with(Library::Mutation).compile(patch).unwrap().result_type(), &Type::list(Type::json_patch()));
}

#[test]
fn a_program_tells_its_literals_and_comparisons() {
    let environment = Environment::for_stored(release(34)).variable("self", schema());
    let source = "self.title in ['a'] && self.max__dash__size < -2.5 || oldSelf.namespace == self.__namespace__ + ''";
    let program = environment.clone().variable("oldSelf", schema()).compile(source).unwrap();
    assert_eq!(program.literals(), [Value::from("a"), Value::from(-2.5), Value::from("")]);
    assert_eq!(program.comparisons("self", "oldSelf"), []);

    let program = environment.variable("oldSelf", schema()).compile("oldSelf.max__dash__size != self.surge").unwrap();
    let comparison = Comparison { new: vec!["surge".into()], old: vec!["max-size".into()] };
    assert_eq!(program.comparisons("self", "oldSelf"), [comparison]);
}
