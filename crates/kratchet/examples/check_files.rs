//! Judges each object in some files as a create: `cargo run -p kratchet --example check_files FILE…`.

use std::process::ExitCode;

use anyhow::Context;
use kratchet::{Object, Request, Validator, Way};

fn main() -> anyhow::Result<ExitCode> {
    let mut objects = Vec::new();
    for file in std::env::args().skip(1) {
        let text = std::fs::read(&file).with_context(|| format!("cannot read {file}"))?;
        objects.extend(Object::parse_all(text).context(file)?);
    }
    let crds = objects.iter().filter(|object| object.kind() == "CustomResourceDefinition").cloned();
    let validator = Validator::builder().release("1.34").crds(crds).build()?;

    let mut status = ExitCode::SUCCESS;
    for object in &objects {
        let judgement = validator.judge(Request::create(object).way(Way::Apply));
        println!("{} {}: {judgement}", object.kind(), object.name());
        if !judgement.is_allowed() {
            status = ExitCode::FAILURE;
        }
    }
    Ok(status)
}
