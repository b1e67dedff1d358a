use std::collections::HashMap;
use std::path::PathBuf;

use clap::Parser;
use kratchet_core::{Cluster, Finding, Outcome, Subresource, Value, Write, pipeline, read};

#[derive(Parser)]
struct Arguments {
    command: String,
    paths: Vec<PathBuf>,
    #[arg(long)]
    kubernetes_version: kratchet_core::Release,
    #[arg(long)]
    output: Option<String>,
    #[arg(long)]
    old: Vec<PathBuf>,
    #[arg(long)]
    replace: bool,
    #[arg(long)]
    subresource: Option<String>,
}

fn objects(paths: &[PathBuf]) -> anyhow::Result<Vec<(PathBuf, Value)>> {
    let files =
        paths.iter().flat_map(ignore::Walk::new).flatten().map(|entry| entry.into_path()).filter(|it| it.is_file());
    files.map(|file| Ok((file.clone(), read::parse(&std::fs::read_to_string(file)?)?))).collect()
}

fn main() -> anyhow::Result<std::process::ExitCode> {
    let arguments = Arguments::parse();
    let cluster = Cluster::new(arguments.kubernetes_version);
    let identity = |it: &Value| (it.get("kind").to_string(), it.get("metadata").get("name").to_string());
    let olds: HashMap<_, _> = objects(&arguments.old)?.into_iter().map(|(_, it)| (identity(&it), it)).collect();
    let subresource = if arguments.subresource.is_some() { Subresource::Status } else { Subresource::None };
    let mut is_clean = true;
    for (file, object) in objects(&arguments.paths)? {
        let outcome =
            kratchet_builtin::BuiltIn::find(object.get("apiVersion").str(), object.get("kind").str()).map(|model| {
                let old = olds.get(&identity(&object)).map(|old| pipeline::load(model, old.clone(), &cluster));
                pipeline::judge(model, object, Write { cluster: &cluster, old: old.as_ref(), subresource })
            });
        let verdict = outcome.as_ref().map_or("unknown", |it| it.verdict().as_str());
        let Outcome { causes, warnings, .. } = outcome.unwrap_or_default();
        let list = |findings: &[Finding]| -> Vec<_> {
            findings
                .iter()
                .map(|it| serde_json::json!({"reason": it.reason.as_str(), "field": it.field, "message": it.message}))
                .collect()
        };
        is_clean &= verdict == "allowed";
        println!(
            "{}",
            serde_json::json!({"file": file, "verdict": verdict, "causes": list(&causes), "warnings": list(&warnings)})
        );
    }
    Ok(u8::from(!is_clean).into())
}
