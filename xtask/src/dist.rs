//! `cargo xtask dist`: the archive of a release.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, ensure};
use ring::digest::{SHA256, digest};

use crate::in_workspace;

/// Each shell with the path at which it looks for completions below a prefix.
const COMPLETIONS: [(&str, &str); 3] = [
    ("bash", "share/bash-completion/completions/kratchet"),
    ("zsh", "share/zsh/site-functions/_kratchet"),
    ("fish", "share/fish/vendor_completions.d/kratchet.fish"),
];

#[derive(clap::Args)]
pub struct Options {
    /// A kratchet to pack [default: a release build made now]
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,

    /// The target to build for, which this machine must be able to run [default: the compiler's own]
    #[arg(long, value_name = "TRIPLE")]
    target: Option<String>,

    /// The folder for the archive and its checksum [default: target/dist]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(options: &Options) -> anyhow::Result<()> {
    let binary = options.binary.clone().map_or_else(|| build(options.target.as_deref()), Ok)?;
    let target = match &options.target {
        Some(target) => target.clone(),
        None => output(Command::new("rustc").args(["--print", "host-tuple"]))?.trim().to_owned(),
    };
    let (name, stage) = (format!("kratchet-{target}"), tempfile::tempdir()?);
    lay_out(&binary, &stage.path().join(&name))?;

    let (out, file) = (options.out.clone().unwrap_or_else(|| in_workspace("target/dist")), format!("{name}.tar.gz"));
    let archive = out.join(&file);
    fs::create_dir_all(&out).with_context(|| format!("cannot make {}", out.display()))?;
    // The variable keeps macOS from adding a file of attributes for each file.
    output(
        Command::new("tar")
            .env("COPYFILE_DISABLE", "1")
            .arg("-czf")
            .arg(&archive)
            .arg("-C")
            .arg(stage.path())
            .arg(&name),
    )?;
    let sum: String = digest(&SHA256, &fs::read(&archive)?).as_ref().iter().map(|byte| format!("{byte:02x}")).collect();
    fs::write(out.join(format!("{file}.sha256")), format!("{sum}  {file}\n"))?;
    println!("{}", archive.display());
    Ok(())
}

fn build(target: Option<&str>) -> anyhow::Result<PathBuf> {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args([
        "build",
        "--release",
        "--locked",
        "--package=kratchet-cli",
        "--message-format=json-render-diagnostics",
    ]);
    let messages = output(cargo.args(target.map(|it| format!("--target={it}"))).current_dir(in_workspace("crates")))?;
    let messages = messages.lines().filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok());
    let mut ours = messages.filter(|message| message["target"]["name"] == "kratchet");
    ours.find_map(|message| message["executable"].as_str().map(PathBuf::from)).context("cargo built no kratchet")
}

/// As a prefix such as `/usr/local` has it.
fn lay_out(binary: &Path, root: &Path) -> anyhow::Result<()> {
    let place = |path: &str| {
        let path = root.join(path);
        path.parent().map(fs::create_dir_all).transpose().map(|_| path)
    };
    let packed = place("bin/kratchet")?;
    fs::copy(binary, &packed).with_context(|| format!("cannot copy {}", binary.display()))?;
    output(Command::new("ln").args(["-s", "kratchet"]).arg(place("bin/kubectl-kratchet")?))?;
    for (shell, path) in COMPLETIONS {
        fs::write(place(path)?, output(Command::new(&packed).args(["completions", shell]))?)?;
    }
    output(Command::new(&packed).arg("man").arg(root.join("share/man/man1")))?;
    for name in ["LICENSE", "README.md"] {
        fs::copy(in_workspace(name), place(&format!("share/doc/kratchet/{name}"))?)?;
    }
    Ok(())
}

fn output(command: &mut Command) -> anyhow::Result<String> {
    let name = command.get_program().display().to_string();
    let ran = command.stderr(Stdio::inherit()).output().with_context(|| format!("cannot run {name}"))?;
    ensure!(ran.status.success(), "{name} failed with {}", ran.status);
    Ok(String::from_utf8(ran.stdout)?)
}
