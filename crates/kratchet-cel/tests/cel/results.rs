use super::*;

fn assert_true(minor: u8, sources: &[&str]) {
    for source in sources {
        assert_eq!(run(minor, source), Ok(Output::Bool(true)), "{source} on 1.{minor}");
    }
}

fn assert_error(minor: u8, sources: &[&str]) {
    for source in sources {
        let result = run(minor, source);
        assert!(
            matches!(
                result,
                Err(EvalError::Failed(_)
                    | EvalError::NoKey(_)
                    | EvalError::RelativeUrl(_)
                    | EvalError::NoItem { .. }
                    | EvalError::NoOverload(_))
            ),
            "{source}: {result:?}"
        );
    }
}

#[test]
fn fields_are_read_through_the_schema() {
    assert_true(
        34,
        &[
            "self.max__dash__size == 3 && self.namespace == self.__namespace__",
            "!has(self.empty) && !has(self.absent) && has(self.labels.app) && !('tier' in self.labels)",
            "type(self.surge) == string && self.surge.endsWith('%')",
            "self.timeout == duration('90m') && self.since.getHours() == 10",
            "string(self.since + self.timeout) == '2024-02-29T13:30:01.5+02:00'",
            "self.weights[0] + 1.0 == 2.0",
        ],
    );
    assert_error(34, &["self.empty == ''", "self.surge > 1", "self.numbers[3] > 0", "self.numbers[dyn(1u)] > 0"]);
}

#[test]
fn a_deciding_term_or_item_outweighs_an_error() {
    assert_true(34, &["self.absent == '' || true", "!self.numbers.all(n, 6 / (n - 3) > 0)", "!(self.absent in [])"]);
    assert_error(34, &["self.absent == '' && true", "self.numbers.exists_one(n, 6 / (n - 3) > 0)"]);
}

#[test]
fn arithmetic_does_not_wrap() {
    assert_error(
        34,
        &[
            "9223372036854775807 + self.max__dash__size > 0",
            "0u - 1u > 0u",
            "-9223372036854775808 / -1 > 0",
            "timestamp('9999-12-31T23:59:59Z') + duration('1s') > self.since",
        ],
    );
}

#[test]
fn sets_and_map_lists_on_the_left_ignore_order() {
    assert_true(
        34,
        &[
            "self.zones == ['b', 'a'] && ['b', 'a'] != self.zones",
            "['a', 'b', 'c'] == self.zones + ['c', 'a']",
            "self.tables[0] == self.tables[1] && size(self.tables[0] + self.tables[1]) == 2",
            "size(self.words + self.words) == 6",
        ],
    );
}

#[test]
fn some_lists_differ_from_themselves() {
    assert_true(34, &["self.weights != self.weights", "self.owners != self.owners"]);
}

#[test]
fn a_repeat_does_not_stand_in_for_a_missing_item_from_1_37() {
    assert_true(34, &["self.zones == ['a', 'a']", "self.tables[0] == [self.tables[0][0], self.tables[0][0]]"]);
    assert_true(37, &["self.zones != ['a', 'a']", "self.tables[0] != [self.tables[0][0], self.tables[0][0]]"]);
    assert_true(37, &["self.weights == self.weights", "self.zones == ['b', 'a']", "self.tables[0] == self.tables[1]"]);
}

#[test]
fn an_object_with_a_null_equals_itself_from_1_34() {
    let schema = Schema::object([Field::new("port", Schema::of(Type::Int).nullable(true))]);
    for (minor, is_equal) in [(33, false), (34, true)] {
        let program = Environment::for_stored(release(minor)).variable("self", schema.clone()).compile("self == self");
        let object = Value::from(&json!({"port": null}));
        let result = program.unwrap().evaluate(&[("self", &object)], &mut Budget::for_object());
        assert_eq!(result, Ok(Output::Bool(is_equal)));
    }
}

#[test]
fn macros_fold_lists_and_maps() {
    assert_true(
        34,
        &[
            "self.numbers.filter(n, n > 1).map(n, n * 2) == [6, 4]",
            "self.rules.exists_one(r, r.hosts.exists(h, h == r.name))",
            "self.words.transformMap(i, w, i > 0, size(w)) == {1: 1, 2: 3}",
            "self.labels.transformMapEntry(k, v, {v: k}) == {'web': 'app'}",
        ],
    );
    assert_error(34, &["size(self.words.transformMapEntry(i, w, {'same': i})) > 0"]);
}

#[test]
fn optionals_chain() {
    assert_true(
        34,
        &[
            "self.?absent.or(self.labels[?'app']).optMap(v, v + '!').orValue('') == 'web!'",
            "[?self.?absent, ?self.words[?2], ?self.words.first()] == ['ccc', 'b']",
            "self.?rules[0].name == optional.of('a')",
            "optional.ofNonZeroValue(self.rules[1].hosts).hasValue() && !optional.ofNonZeroValue('').hasValue()",
            "!optional.of(self).max__dash__size.hasValue() && optional.of(self).empty.hasValue()",
        ],
    );
}

#[test]
fn strings_count_characters() {
    assert_true(
        34,
        &[
            "size(self.title) == 11 && self.title.substring(1, 4) == 'éll' && self.title.charAt(7) == 'ö'",
            "self.title.indexOf('l', 4) == 9 && self.title.lastIndexOf('l', 8) == 3",
            "'héé'.split('', 2) == ['h', 'éé'] && 'abc'.replace('', '-', 2) == '-a-bc'",
            "self.title.findAll('[a-z]+', 2) == ['h', 'llo'] && self.words.join('+') == 'b+a+ccc'",
            "string(1234567.0) == '1.234567e+06' && double('1_0') == 10.0 && double('0x1p-2') == 0.25",
            "'%.2f %e %X'.format([1234.5, 1234.5, -255]) == '1,234.50 1.234500×10⁰³ -FF'",
            r#"'%s'.format([{'b': [1.5], 'a': '\x01'}]) == r'{"a":"\x01", "b":[1.500000]}'"#,
        ],
    );
}

#[test]
fn kubernetes_libraries_parse_as_go_does() {
    assert_true(
        34,
        &[
            "self.numbers.sum() == 6 && self.words.max() == 'ccc' && !self.numbers.isSorted()",
            "sets.equivalent(self.zones, ['b', 'a', 'b']) && !sets.intersects(self.zones, ['c'])",
            "url('https://[::1]:80/a b?x=1&x=2').getEscapedPath() == '/a%20b' && !isURL('example.com')",
            "url('https://[::1]:80/?x=1&x=2').getHostname() == '::1' && url('/?x=1&x=2').getQuery().x == ['1', '2']",
            "quantity('1k').sub(1).asInteger() == 999 && quantity('1') == quantity('1000m')",
            "quantity('1e30').isGreaterThan(quantity('1e29')) && quantity('1e40').asApproximateFloat() > 9e39",
            "quantity('1e30').add(1).sub(quantity('1e30')).compareTo(quantity('1')) == 0",
            "!quantity('1000m').isInteger() && !quantity('1.5Gi').isInteger()",
            "cidr('10.1.0.0/8').containsIP(self.free) && !isIP('::ffff:1.2.3.4') && !isCIDR('1.2.3.4/08')",
            "format.dns1123Label().validate('a-').hasValue() && !format.dns1123LabelPrefix().validate('a-').hasValue()",
            "semver('v01.2', true) == semver('1.2.0+x') && semver('1.0.0-a.9').isLessThan(semver('1.0.0-a.10'))",
            "self.since.getHours('Europe/Berlin') == 11 && self.since.getMinutes('-00:30') == 30",
        ],
    );
}

#[test]
fn results_follow_the_release() {
    assert_error(31, &["''.indexOf('a') < 0"]);
    assert_true(32, &["''.indexOf('a') < 0"]);
    assert_error(33, &["''.lastIndexOf('a') < 0"]);
    assert_true(34, &["''.lastIndexOf('a') < 0"]);
    assert_true(32, &["!cidr('10.0.0.0/8').containsCIDR('10.1.0.0/16')"]);
    assert_true(33, &["cidr('10.0.0.0/8').containsCIDR('10.1.0.0/16')"]);
    assert_true(25, &["!(self.absent in ['a'])"]);
    assert_error(29, &["!(self.absent in ['a'])"]);
}

#[test]
fn stored_expressions_of_1_34_have_more_list_functions() {
    let environment = Environment::for_stored(release(34)).variable("self", schema());
    let source = "[self.numbers.sortBy(n, -n).slice(1, 3), lists.range(2).reverse(), [[1], [1]].flatten().distinct()]";
    let result = environment.compile(source).unwrap().evaluate(&[("self", &object())], &mut Budget::for_object());
    assert_eq!(result, Ok(Output::Other("[[2, 1], [1, 0], [1]]".into())));
}

#[test]
fn an_unbound_optional_variable_is_empty() {
    let environment = Environment::for_stored(release(34)).optional_variable("oldSelf", schema());
    let program = environment.compile("oldSelf.?labels.app.orValue('none')").unwrap();
    let budget = &mut Budget::for_object();
    assert_eq!(program.evaluate(&[], budget), Ok(Output::String("none".into())));
    assert_eq!(program.evaluate(&[("oldSelf", &object())], budget), Ok(Output::String("web".into())));
}
