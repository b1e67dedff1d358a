use super::*;

fn nested(open: &str, middle: &str, close: &str, depth: usize) -> String {
    [&open.repeat(depth), middle, &close.repeat(depth)].concat()
}

#[test]
fn the_deepest_expressions_fit_on_the_stack() {
    let shapes = [
        ("(", "true", ")"),
        ("false || true && !(", "true", ")"),
        ("false || true && 1 == 1 + 1 * -dyn(", "1", ")"),
        ("[", "1", "]"),
        ("{1: ", "1", "}"),
        ("[1].all(a, ", "true", ")"),
        ("'a'.replace('b', ", "'a'", ")"),
        ("true ? 1 : ", "1", ""),
        ("", "dyn(self)", ".a"),
    ];
    for (open, middle, close) in shapes {
        let source = |depth| nested(open, middle, close, depth);
        let deepest = Vec::from_iter(1..1000).partition_point(|depth| compile(34, &source(*depth)).is_ok());
        assert!(compile(34, &source(deepest + 1)).unwrap_err().message.contains("nested"), "{open}");
        assert!(program(34, &source(deepest)).estimate().missing_bounds.is_empty());
        assert_ne!(run(34, &source(deepest)), Err(EvalError::TooLarge), "{open}");
    }
}

#[test]
fn long_expressions_and_huge_types_are_refused() {
    assert!(compile(34, &nested("true && ", "true", "", 20_000)).unwrap_err().message.contains("longer"));
    assert!(compile(34, &nested("", "[1]", ".map(a, {a: a})", 40)).unwrap_err().message.contains("parts"));
}

#[test]
fn every_evaluation_ends() {
    assert_eq!(run(34, &nested("self.numbers.all(n, ", "true", ")", 40)), Err(EvalError::CallLimit));
    let growing = format!("['{}'].map(a, a.replace('', a))", "a".repeat(20_000));
    assert_eq!(run(34, &growing), Err(EvalError::TooLarge));
    let deepening = nested("", "[dyn(1)]", &format!(".map(a, dyn({}))", nested("[", "a", "]", 50)), 10);
    assert_eq!(run(34, &(deepening + ".all(a, a == a)")), Err(EvalError::TooLarge));
}

#[test]
fn evaluations_share_a_budget() {
    let (program, object, mut budget) = (program(34, "self.max__dash__size > 0"), object(), Budget::new(5));
    assert_eq!(program.evaluate(&[("self", &object)], &mut budget), Ok(Output::Bool(true)));
    assert_eq!(program.evaluate(&[("self", &object)], &mut budget), Err(EvalError::OutOfBudget));
}
