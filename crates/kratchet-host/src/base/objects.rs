//! Reads trees and blobs out of git's store, where no attribute and no filter has a say.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Stdio};
use std::sync::Mutex;

use crate::lock;
use crate::program::wary_git;

const LARGEST_OBJECT: u64 = 2 << 30;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    File,
    Executable,
    Link,
    Folder,
    Submodule,
}

pub type Listing = BTreeMap<OsString, (Mode, String)>;

/// One git that answers all questions about a repository.
pub struct Objects(Mutex<Batch>);

struct Batch {
    git: Child,
    questions: ChildStdin,
    answers: BufReader<ChildStdout>,
}

impl Objects {
    pub fn of(top: &Path) -> io::Result<Self> {
        Self::start(wary_git(top))
    }

    /// Of a submodule that has no work tree.
    pub fn in_store(store: &Path) -> io::Result<Self> {
        let mut git = wary_git(store);
        git.args(["--git-dir=.", "--work-tree=."]);
        Self::start(git)
    }

    fn start(mut git: std::process::Command) -> io::Result<Self> {
        git.args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut git = git.spawn()?;
        let (questions, answers) = git.stdin.take().zip(git.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(Self(Mutex::new(Batch { git, questions, answers: BufReader::new(answers) })))
    }

    pub fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        let Batch { questions, answers, .. } = &mut *lock(&self.0);
        let mut header = String::new();
        // Where git has ended, the missing answer tells.
        let _ = questions.write_all(format!("{name}\n").as_bytes());
        answers.read_line(&mut header)?;
        let size = header.split_whitespace().nth(2).and_then(|size| size.parse::<u64>().ok());
        let size = size.ok_or_else(|| io::Error::other(format!("this clone lacks the object {name}")))?;
        let (mut answer, mut bytes) = (answers.take(size + 1), Vec::new());
        if size > LARGEST_OBJECT {
            io::copy(&mut answer, &mut io::sink())?;
            return Err(io::Error::other(format!("it is larger than the limit of {} GiB", LARGEST_OBJECT >> 30)));
        }
        bytes.try_reserve_exact(size as usize + 1)?;
        if answer.read_to_end(&mut bytes)? as u64 <= size {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        bytes.pop();
        Ok(bytes)
    }

    /// Of a tree or a commit.
    pub fn listing(&self, id: &str) -> io::Result<Listing> {
        let tree = self.read(&format!("{id}^{{tree}}"))?;
        let (mut listing, mut rest) = (Listing::new(), tree.as_slice());
        while !rest.is_empty() {
            let (name, entry) = next_entry(&mut rest, id.len() / 2).ok_or(io::ErrorKind::InvalidData)?;
            // Git would not check out a name that leads elsewhere.
            if Path::new(name).file_name() == Some(name) {
                listing.insert(name.to_owned(), entry);
            }
        }
        Ok(listing)
    }
}

/// An entry is `MODE NAME`, a zero, and the bytes of an id.
fn next_entry<'a>(rest: &mut &'a [u8], id_size: usize) -> Option<(&'a OsStr, (Mode, String))> {
    let mode = rest.split_off(..=rest.iter().position(|byte| *byte == b' ')?)?;
    let name = rest.split_off(..rest.iter().position(|byte| *byte == 0)?)?;
    let id = rest.split_off(..=id_size)?[1..].iter().map(|byte| format!("{byte:02x}")).collect();
    let mode = match mode {
        b"40000 " | b"040000 " => Mode::Folder,
        b"120000 " => Mode::Link,
        b"160000 " => Mode::Submodule,
        b"100755 " => Mode::Executable,
        _ => Mode::File,
    };
    Some((OsStr::from_bytes(name), (mode, id)))
}

impl Drop for Batch {
    fn drop(&mut self) {
        let _ = self.git.kill();
        let _ = self.git.wait();
    }
}
