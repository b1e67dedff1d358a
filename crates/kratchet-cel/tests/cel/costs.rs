use super::*;

/// The release refuses the expression.
const ABSENT: u64 = u64::MAX;
/// This or more: the server has lost track of a size.
const ENDLESS: u64 = 1 << 60;

const RELEASES: [u8; 5] = [25, 29, 32, 33, 34];

/// An expression, its estimates in those releases, and what it costs to run on 1.34.
const COSTS: &[(&str, [u64; 5], u64)] = &[
    ("has(self.labels.app)", [0, 2, 2, 2, 2], 2),
    ("self.title.matches('^[a-z ]+$')", [41, 41, 41, 41, 41], 8),
    ("self.title in ['a', 'b']", [14, 14, 14, 14, 14], 2),
    ("self.title + 'é' == self.title", [29, 29, 29, 29, 29], 8),
    ("self.surge == self.surge", [314_577, 314_577, 314_577, 314_577, 12], 5),
    ("self.title.contains(self.absent) || true", [52, 52, 52, 52, 52], 4),
    ("self.words.all(w, w.startsWith('a'))", [48, 48, 48, 48, 48], 10),
    ("self.words.exists_one(w, w == self.title)", [94, 94, 94, 94, 94], 16),
    ("self.labels.all(k, k.contains(self.title))", [51, 51, 51, 51, 51], 11),
    ("self.words.filter(w, w != '').all(w, size(w) > 1)", [ENDLESS, ENDLESS, 194, 194, 194], 54),
    ("self.rules.all(r, r.hosts.all(h, h == r.note))", [153, 153, 153, 6433, 6433], 20),
    ("self.title.split(' ').all(w, w.contains(w))", [ENDLESS, 627, 627, 627, 627], 18),
    ("self.title.replace('a', 'bcd').contains('x')", [ENDLESS, 62, 62, 62, 62], 7),
    ("self.words.isSorted()", [56, 56, 56, 56, 56], 2),
    ("self.words.join('--').contains('a')", [ENDLESS, 92, 92, 92, 92], 5),
    ("self.?title.orValue('') == self.title", [ABSENT, 17, 17, 17, 17], 6),
    ("sets.contains(self.words, self.zones)", [ABSENT, ABSENT, 59, 59, 59], 11),
    ("cidr('10.0.0.0/8').containsIP(self.title)", [ABSENT, ABSENT, 19, 19, 19], 6),
    ("quantity(self.title) == quantity('1') || true", [ABSENT, ENDLESS, 16, 16, 16], 4),
    ("format.uuid().validate(self.title).hasValue()", [ABSENT, ABSENT, 388, 388, 388], 40),
    ("self.labels.transformMap(k, v, v).size() > 0", [ABSENT, ABSENT, ABSENT, 67, 67], 9),
];

#[test]
fn estimates_follow_the_release() {
    for (source, expected, _) in COSTS {
        let found =
            RELEASES.map(|minor| compile(minor, source).map_or(ABSENT, |program| program.max_cost().min(ENDLESS)));
        assert_eq!(found, *expected, "{source}");
    }
}

#[test]
fn a_run_is_charged_what_the_server_charges() {
    for (source, _, expected) in COSTS {
        let mut budget = Budget::new(Budget::PER_CALL);
        let result = program(34, source).evaluate(&[("self", &object())], &mut budget);
        assert_eq!(Budget::PER_CALL - budget.remaining(), *expected, "{source}: {result:?}");
    }
}

#[test]
fn only_bounds_that_would_help_are_named() {
    let text = || Schema::string("", None, None);
    let hosts = Schema::list(text(), None, ListType::Atomic);
    let fields = [Field::new("hosts", hosts), Field::new("note", text())];
    let environment = Environment::for_new(release(34)).variable("self", Schema::object(fields));
    let program = environment.compile("self.note != 'a' && self.hosts.all(h, h.matches('^[a-z]+$'))").unwrap();
    let bounds: Vec<_> = program.estimate().missing_bounds.into_iter().map(|it| (it.path, it.keyword)).collect();
    assert_eq!(bounds, [("self.hosts".into(), "maxItems"), ("self.hosts[*]".into(), "maxLength")]);
}
