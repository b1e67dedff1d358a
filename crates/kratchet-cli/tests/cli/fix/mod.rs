//! `check --fix` and `--diff`.

mod built;
mod files;
mod layouts;
mod proof;
mod reports;
mod writer;

use std::fs;
use std::os::unix::fs::MetadataExt;

use crate::sandbox::Sandbox;

fn pod(spec: &str) -> String {
    format!(
        "apiVersion: v1\nkind: Pod\nmetadata: {{name: a}}\nspec:\n  containers: [{{name: a, image: a}}]\n  {spec}\n"
    )
}

/// Its one fault is `NO`.
fn slip() -> String {
    pod("nodeSelector: {country: NO}")
}

fn mended() -> String {
    slip().replace("NO", "\"NO\"")
}

fn text(sandbox: &Sandbox, name: &str) -> String {
    fs::read_to_string(sandbox.path().join(name)).unwrap()
}

/// It changes when a file is replaced.
fn stamp(sandbox: &Sandbox, name: &str) -> (u64, i64) {
    fs::metadata(sandbox.path().join(name)).map(|it| (it.ino(), it.ctime_nsec())).unwrap()
}

/// `«old→new»` marks what `--fix` has to change. Gives the text before and after.
fn sides(marked: &str) -> [String; 2] {
    let side = |index: usize| {
        let parts = marked.split(['«', '»']).enumerate();
        parts.map(|(number, part)| if number % 2 == 0 { part } else { part.split('→').nth(index).unwrap() }).collect()
    };
    [side(0), side(1)]
}

/// Runs `check --fix` on files with such marks, twice, and gives what it told.
#[track_caller]
fn assert_mends(files: &[(&str, impl AsRef<str>)], words: &str, status: i32) -> String {
    let sandbox = Sandbox::with(&[("README", "")]);
    files.iter().for_each(|(name, marked)| sandbox.write(name, &sides(marked.as_ref())[0]));
    let [first, _] = [(); 2].map(|()| {
        let ran = sandbox.run(&format!("check --fix {words}"));
        for (name, marked) in files {
            assert_eq!(text(&sandbox, name), sides(marked.as_ref())[1], "{}{}", ran.stdout, ran.stderr);
        }
        assert_eq!(ran.status, status, "{}{}", ran.stdout, ran.stderr);
        ran.stderr
    });
    first
}
