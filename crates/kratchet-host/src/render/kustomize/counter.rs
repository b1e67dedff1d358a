//! The `helm` and `git` that Kustomize finds. They only hand their arguments to kratchet, and wait for its answer.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread;

use kratchet_workspace::outside::RenderError;
use tempfile::TempDir;

use crate::child::path_after;
use crate::program;
use crate::render::{Rendered, no_scratch};

const ASK: &str = r#"printf '%s\0' "${0##*/}" "$PWD" "$@" > "$counter/request"
echo ask > "$counter/bell"
read -r status < "$counter/status"
[ "$status" = 0 ] && exec cat "$counter/answer"
"#;

pub struct Counter {
    folder: TempDir,
    /// Named pipes, open both ways so that neither side waits for the other to open them.
    pipes: Option<(File, File)>,
}

impl Counter {
    /// Unless it `is_staffed`, both just fail. `own_git` is for the user's plugins.
    pub fn open(cell: &Path, is_staffed: bool, own_git: Option<&Path>) -> io::Result<Self> {
        let mut counter = Self { folder: tempfile::tempdir_in(cell)?, pipes: None };
        let folder = counter.folder.path();
        let ask = if is_staffed { format!("counter={}\n{ASK}", quoted(folder)) } else { "exit 1\n".to_owned() };
        let for_plugins = own_git.map(|git| {
            format!("case \"$PWD\" in {}/tmp/kustomize-*) ;; *) exec {} \"$@\" ;; esac\n", quoted(cell), quoted(git))
        });
        fs::create_dir(counter.git_folder())?;
        write_script(&counter.git_folder().join("git"), &(for_plugins.unwrap_or_default() + &ask))?;
        write_script(&counter.helm(), &ask)?;
        if is_staffed {
            let mut mkfifo = Command::new("mkfifo");
            mkfifo.args(["bell", "status"]).current_dir(folder).env("PATH", path_after(None));
            program::bytes(&mut mkfifo).map_err(io::Error::other)?;
            let open = |name| File::options().read(true).write(true).open(folder.join(name));
            counter.pipes = Some((open("bell")?, open("status")?));
        }
        Ok(counter)
    }

    pub fn helm(&self) -> PathBuf {
        self.folder.path().join("helm")
    }

    pub fn git_folder(&self) -> PathBuf {
        self.folder.path().join("bin")
    }

    /// Answers for as long as `work` takes. Gives the first request that failed, too.
    pub fn serve<T>(
        &self,
        answer: impl Fn(&str, &Path, &[String]) -> Rendered<Vec<u8>> + Sync,
        work: impl FnOnce() -> T,
    ) -> (T, Option<RenderError>) {
        let Some((bell, status)) = &self.pipes else { return (work(), None) };
        let answer_one = || {
            let request = fs::read(self.folder.path().join("request")).map_err(no_scratch)?;
            let words: Vec<_> = String::from_utf8_lossy(&request).split_terminator('\0').map(str::to_owned).collect();
            let [tool, folder, words @ ..] = &words[..] else { return Err(super::unexpected("a program")) };
            fs::write(self.folder.path().join("answer"), answer(tool, Path::new(folder), words)?).map_err(no_scratch)
        };
        let attend = || {
            let mut refusal = None;
            for _ in BufReader::new(bell).lines().map_while(Result::ok).take_while(|line| line == "ask") {
                let failure = answer_one().err();
                let _ = writeln!(&*status, "{}", u8::from(failure.is_some()));
                refusal = refusal.or(failure);
            }
            refusal
        };
        thread::scope(|scope| {
            let attendant = scope.spawn(attend);
            let done = work();
            let _ = writeln!(&*bell, "close");
            (done, attendant.join().unwrap_or_default())
        })
    }
}

fn write_script(path: &Path, lines: &str) -> io::Result<()> {
    let mut script = File::options().write(true).create_new(true).mode(0o700).open(path)?;
    script.write_all(format!("#!/bin/sh\n{lines}").as_bytes())
}

fn quoted(path: &Path) -> String {
    format!("'{}'", path.to_string_lossy().replace('\'', r"'\''"))
}
