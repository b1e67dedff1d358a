//! Times `check --changed` on one raised chart version, in a repository of many Flux releases.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::timing::{self, Job};

/// The files of the chart and of the folder of one application, each after a line `#file PATH`.
const APPLICATION: &str = include_str!("release.txt");
const VERSIONS: [&str; 2] = ["1.0.0", "1.1.0"];
/// The application whose version is raised.
const RAISED: &str = "app0";
const SPARE_SECONDS: f64 = 1.0;

#[derive(clap::Args)]
pub struct Options {
    /// The binary to time [default: a release build of this checkout]
    #[arg(long, value_name = "FILE")]
    kratchet: Option<PathBuf>,

    #[arg(long, default_value_t = 70, value_parser = clap::value_parser!(u16).range(1..))]
    releases: u16,

    /// How often each command runs, after one run that warms the file cache
    #[arg(long, default_value_t = 9, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
}

pub fn run(options: &Options) -> Result<()> {
    let program = options.kratchet.clone().map_or_else(super::build_release, Ok)?.canonicalize()?;
    let scratch = tempfile::tempdir()?;
    let [repository, served, cache] = ["repository", "served", "cache"].map(|name| scratch.path().join(name));
    let server = serve(served.clone())?;
    write_change(scratch.path(), options.releases, server)?;

    let check = ["check", ".", "--base", "HEAD", "--changed", "--ignore-unknown"];
    let mut warming = Command::new(&program);
    warming.args(check).arg(format!("--allow-remote={server}")).env("XDG_CACHE_HOME", &cache);
    let told = output_of(warming.current_dir(&repository))?;
    ensure!(!told.contains("not judged") && told.contains("updates"), "the change was not judged in full:\n{told}");

    let ours = Job::new(&program).args(check).in_folder(&repository).with_variable("XDG_CACHE_HOME", &cache);
    let [old, new] = VERSIONS.map(|version| {
        Job::new(Path::new("helm")).args(["template", RAISED]).args([served.join(format!("{RAISED}-{version}.tgz"))])
    });
    let [ours, old, new] = timing::in_turns([&ours, &old, &new], options.rounds)?;
    let renders = old.seconds + new.seconds;
    let target = 2.0 * renders + SPARE_SECONDS;
    println!("| releases | kratchet | the release's two renders | target |\n| --- | --- | --- | --- |");
    println!("| {} | {ours} | {:.0} ms | under {:.0} ms |", options.releases, renders * 1e3, target * 1e3);
    ensure!(ours.seconds < target, "missed the target");
    Ok(())
}

/// Commits the repository, packs its charts into `served`, and raises one version in the work tree.
fn write_change(scratch: &Path, releases: u16, server: SocketAddr) -> Result<()> {
    let run = |folder: &str, words: &str| {
        let (program, arguments) = words.split_once(' ').unwrap_or((words, ""));
        output_of(Command::new(program).args(arguments.split(' ')).current_dir(scratch.join(folder)))
    };
    let names: Vec<_> = (0..releases).map(|number| format!("app{number}")).collect();
    names.iter().try_for_each(|name| write_application(scratch, name, VERSIONS[0], server))?;
    run("charts", &format!("helm package --destination ../served {}", names.join(" ")))?;
    run("repository", "git init --quiet")?;
    run("repository", "git add --all")?;
    run("repository", "git -c user.name=bench -c user.email=bench@example.com commit --quiet --no-gpg-sign -m base")?;
    write_application(scratch, RAISED, VERSIONS[1], server)?;
    run("charts", &format!("helm package --destination ../served {RAISED}"))?;
    run("served", "helm repo index .").map(drop)
}

fn write_application(scratch: &Path, name: &str, version: &str, server: SocketAddr) -> Result<()> {
    let text = APPLICATION.replace("NAME", name).replace("VERSION", version).replace("SERVER", &server.to_string());
    for (path, content) in text.split("#file ").filter_map(|file| file.split_once('\n')) {
        let path = scratch.join(path);
        path.parent().map(fs::create_dir_all).transpose()?;
        fs::write(path, content)?;
    }
    Ok(())
}

fn output_of(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot start {}", command.get_program().display()))?;
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    ensure!(output.status.success(), "{command:?} failed:\n{text}");
    Ok(text)
}

/// A chart repository on loopback, for as long as this process runs.
fn serve(folder: PathBuf) -> Result<SocketAddr> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let address = listener.local_addr()?;
    std::thread::spawn(move || listener.incoming().flatten().for_each(|client| _ = answer(client, &folder)));
    Ok(address)
}

fn answer(mut client: TcpStream, folder: &Path) -> Result<()> {
    let head: Vec<_> = BufReader::new(&client).lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
    let name = head.first().and_then(|line| Path::new(line.split(' ').nth(1)?).file_name()).context("no request")?;
    let body = fs::read(folder.join(name))?;
    write!(client, "HTTP/1.1 200 OK\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len())?;
    Ok(client.write_all(&body)?)
}
