use crate::sandbox::{PROJECT, run_in};

#[test]
fn the_rule_reference_is_current() {
    let reference = std::fs::read_to_string(format!("{PROJECT}/docs/rules.md")).unwrap();
    let is_current = run_in(PROJECT, "rules --output markdown", "").stdout == reference;
    assert!(is_current, "run `cargo run -- rules --output markdown > docs/rules.md`");
}

#[test]
fn ids_are_unique_and_plain() {
    let lines = run_in(PROJECT, "rules -o jsonl", "").lines();
    let ids: Vec<&str> = lines.iter().map(|line| line["rule"].as_str().unwrap()).collect();
    assert_eq!(ids.windows(2).find(|pair| pair[0] == pair[1]), None);
    let is_plain = |id: &&&str| id.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
    assert_eq!(ids.iter().find(|id| !is_plain(id)), None);
}

#[test]
fn lists_what_got_stricter_between_releases() {
    let has_spread = |range: &str| run_in(PROJECT, &format!("rules {range}"), "").stdout.contains("spread-selector ");
    assert!(has_spread("--from 1.26 --to 1.27") && !has_spread("--from 1.27 --to 1.34"));
}

#[test]
fn what_only_loosens_is_stricter_only_where_it_is_lost() {
    let list = |range: &str| run_in(PROJECT, &format!("rules {range}"), "").stdout;
    let upgrade = list("--from 1.31 --to 1.34");
    for id in ["service-cidr-second-family", "csr-decision-at-list", "endpoints-kept-subsets", "stop-signal"] {
        assert!(!upgrade.contains(id), "{id}");
    }
    assert!(upgrade.contains("dra-node-selector-values"));
    let has_lost = |range: &str, id: &str| list(range).lines().any(|it| it.starts_with(id) && it.contains("No longer"));
    assert!(has_lost("--from 1.34 --to 1.31", "endpoints-kept-subsets"));
    assert!(has_lost("--from 1.29 --to 1.30", "service-keeps-node-ports"));
}

#[test]
fn explains_a_rule() {
    insta::assert_snapshot!(run_in(PROJECT, "explain spread-selector", "").stdout);
    assert!(run_in(PROJECT, "explain spread-selecter", "").stderr.contains("did you mean"));
}
