//! The chart here draws at random, so two outputs are equal only if it ran once.

use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::time::{Duration, SystemTime};

use kratchet_core::Release;
use kratchet_host::Trust;
use kratchet_workspace::outside::{HelmJob, Installation, Renderer};

use crate::fetched_charts::{CLOSED, OPEN};
use crate::yard::{SECRET, Yard, build, config_map, template, words};

fn drawing() -> Yard {
    let yard = Yard::with(&[("kustomization.yaml", "helmGlobals: {chartHome: .}\nhelmCharts: [{name: shop}]")]);
    yard.chart("shop");
    yard.write("shop/templates/drawn.yaml", &config_map("a{{ randAlpha 20 | lower }}"));
    yard
}

fn drawn(yard: &Yard, tree: &impl Renderer, arguments: &str) -> String {
    template(tree, &yard.path("shop"), arguments).unwrap()
}

#[test]
#[ignore = "needs helm and kubectl"]
fn an_equal_job_runs_once_for_the_work_tree_the_base_and_later_runs() {
    let yard = drawing();
    let host = yard.commit().host();
    let base = host.base("main", &yard.path(".")).unwrap();
    assert_eq!(drawn(&yard, &host, ""), drawn(&yard, &base, ""));
    assert_eq!(build(&host, &yard.path("."), "").unwrap(), build(&base, &yard.path("."), "").unwrap());
    assert_ne!(drawn(&yard, &host, ""), drawn(&yard, &host, "--set a=b"));

    let in_a_run = |remote| {
        let host = yard.host_with_cache(remote);
        (drawn(&yard, &host, ""), build(&host, &yard.path("."), "").unwrap())
    };
    let first = in_a_run(OPEN);
    assert_eq!(first, in_a_run(CLOSED));
    yard.write("shop/values.yaml", "name: plain # edited");
    let second = in_a_run(CLOSED);
    assert!(first.0 != second.0 && first.1 != second.1);
    assert_ne!(drawn(&yard, &host, ""), drawn(&yard, &base, ""));
}

#[test]
#[ignore = "needs helm"]
fn a_render_with_a_secret_or_with_more_than_its_cell_is_not_kept() {
    let yard = drawing();
    let trust = Trust { helm_arguments: words("--enable-dns"), cache: Some(yard.path("../cache")), ..Trust::default() };
    assert_ne!(drawn(&yard, &yard.host_with(trust.clone()), ""), drawn(&yard, &yard.host_with(trust), ""));

    let in_a_run = || drawn(&yard, &yard.host_with_cache(CLOSED), "");
    let secret =
        |data: &str| format!("{{apiVersion: v1, kind: Secret, metadata: {{name: a}}, stringData: {{a: '{data}'}}}}");
    for text in [secret(SECRET), format!("{{apiVersion: v1, kind: List, items: [{} ]}}", secret(SECRET))] {
        yard.write("shop/templates/secret.yaml", &text);
        assert_ne!(in_a_run(), in_a_run());
    }
    assert!(yard.cached("renders").is_empty());
    yard.write("shop/templates/secret.yaml", &secret("ENC[AES256_GCM,data:YQ==]"));
    assert_eq!(in_a_run(), in_a_run());
}

#[test]
#[ignore = "needs helm"]
fn each_revision_draws_anew_and_so_does_each_run_that_can_look_up_a_secret() {
    let yard = drawing();
    let in_a_run = |revision, objects: &[String]| {
        let job = HelmJob {
            chart: &yard.path("shop"),
            release_name: "r",
            namespace: "n",
            values: &[],
            arguments: &[],
            release: Release::NEWEST,
            patch: 0,
            api_versions: &[],
            installation: Some(Installation { revision, objects, hides_unserved: false }),
            hides_secrets: false,
        };
        yard.host_with_cache(CLOSED).helm(&job).unwrap()
    };
    assert_eq!(in_a_run(2, &[]), in_a_run(2, &[]));
    assert_ne!(in_a_run(2, &[]), in_a_run(3, &[]));
    let secret = [r#"{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a"}, "data": {"a": "YQ=="}}"#.into()];
    assert_ne!(in_a_run(2, &secret), in_a_run(2, &secret));
}

#[test]
#[ignore = "needs helm"]
fn a_kept_render_is_private_and_a_damaged_one_is_made_again() {
    let yard = drawing();
    let in_a_run = || drawn(&yard, &yard.host_with_cache(CLOSED), &format!("--set name={SECRET}"));
    let first = in_a_run();
    let file = &yard.cached("renders")[0];
    let bytes = fs::read(file).unwrap();
    assert!(first.contains(SECRET) && !String::from_utf8_lossy(&bytes).contains(SECRET));
    assert_eq!(yard.path("../cache/v1").metadata().unwrap().mode() & 0o077, 0);
    fs::write(file, &bytes[..bytes.len() - 1]).unwrap();
    let second = in_a_run();
    assert!(second != first && second == in_a_run());
}

#[test]
#[ignore = "needs helm"]
fn past_its_bound_the_cache_drops_what_was_used_longest_ago() {
    let yard = drawing();
    let days_ago = |days: u64| SystemTime::now() - Duration::from_secs(days * 24 * 60 * 60);
    let entries =
        [("renders/a", 1), ("renders/b", 2), ("sources/a-2000000000", 1), ("sources/b-2000000000", 2), ("drafts/b", 1)];
    for (name, days) in entries {
        let (path, is_file) = (yard.path(&format!("../cache/v1/{name}")), name.starts_with("renders"));
        fs::create_dir_all(if is_file { path.parent().unwrap() } else { &path }).unwrap();
        if is_file {
            File::create(&path).unwrap().set_len(300 << 20).unwrap();
        }
        File::open(path).unwrap().set_modified(days_ago(days)).unwrap();
    }
    drawn(&yard, &yard.host_with_cache(CLOSED), "");
    let left = entries.map(|(name, _)| yard.path(&format!("../cache/v1/{name}")).exists());
    assert_eq!(left, [true, false, true, false, false]);
}
