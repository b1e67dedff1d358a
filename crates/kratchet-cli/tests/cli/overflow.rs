//! No finding gets lost past GitHub's limits without a word.

use crate::sandbox::{Sandbox, config_map};

/// ConfigMaps with a repeated key each, and after them some with an unknown field.
fn with_findings(warnings: usize, errors: usize) -> Sandbox {
    let object = |number, rest: &str| format!("{}{rest}---\n", config_map(&format!("a{number}")));
    let warned = (0..warnings.div_ceil(500))
        .map(|number| object(number, &"data: {}\n".repeat(1 + (warnings - 500 * number).min(500))));
    let denied = (0..errors).map(|number| object(1000 + number, "odd: 1\n"));
    Sandbox::with(&[("a.yaml", warned.chain(denied).collect::<String>())])
}

#[test]
fn what_github_would_not_annotate_is_counted_and_logged() {
    let output = with_findings(10, 12).run("check a.yaml -o github").stdout;
    let starts: Vec<_> = output.lines().filter_map(|line| line.split([' ', '.']).next()).collect();
    assert_eq!(starts, [vec!["::error"; 10], vec!["a"; 3], vec!["::warning"; 10], vec!["13"]].concat());
    assert!(output.contains("::3 more errors are in the log") && !output.contains("more warnings"), "{output}");
    assert!((1000..1012).all(|number| output.contains(&format!("ConfigMap a{number}"))));
}

#[test]
fn a_sarif_log_stays_within_what_code_scanning_takes() {
    let ran = with_findings(25_000, 2).run("check a.yaml -o sarif");
    let log: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap();
    let results = log["runs"][0]["results"].as_array().unwrap();
    assert_eq!(results.len(), 25_000);
    assert_eq!([0, 1, 2].map(|index| &results[index]["level"]), ["error", "error", "warning"]);
    let notice = log["runs"][0]["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"].as_str().unwrap();
    assert!(notice.contains("leaves out 2;") && ran.stderr.contains(notice), "{}", ran.stderr);
}
