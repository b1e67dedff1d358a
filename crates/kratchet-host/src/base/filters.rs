//! A blob as the work tree would have it, without running what the tree's attributes choose.

use std::fs;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use rustc_hash::FxHashMap;

use super::repository::Repository;
use crate::files::{Disk, Storage, text};
use crate::program::{self, wary_git};

const GIT_CRYPT: &[u8] = b"\0GITCRYPT\0";
const LFS: &[u8] = b"version https://git-lfs.github.com/spec/";

/// The files that pass through one of the user's filters, each with its blob in the index.
pub type Filtered = FxHashMap<PathBuf, String>;

pub fn checked_out(repository: &Repository, file: &Path, id: &str) -> io::Result<Vec<u8>> {
    let blob = repository.objects.read(id)?;
    if repository.filters().is_empty() {
        return Ok(blob);
    }
    let indexed = repository.filtered.get_or_init(|| filtered(repository)).get(file);
    let current = || {
        let is_plain = file.canonicalize().is_ok_and(|real| real == file);
        is_plain.then(|| text::bytes(Disk.content(file).ok()?).ok()).flatten()
    };
    let Some(mark) = [GIT_CRYPT, LFS].into_iter().find(|mark| blob.starts_with(mark)) else {
        // Most filters only tidy what is committed. What hides a file's text leaves none of its lines.
        return match indexed.and_then(|_| current()).filter(|current| !shares_a_line(&blob, current)) {
            Some(current) if indexed.is_some_and(|it| it == id) => Ok(current),
            Some(_) => Err(io::Error::other("it needs a filter of git's, which kratchet does not run")),
            None => Ok(blob),
        };
    };
    let current = current();
    // This clone is locked, or has not fetched its large files.
    if current.as_ref().is_some_and(|current| current.starts_with(mark)) {
        return Ok(blob);
    }
    let (restored, lack) = match mark {
        GIT_CRYPT => (decrypted(repository, &blob), "git-crypt cannot decrypt it"),
        _ => (large_file(repository, &blob), "this clone lacks its content; get it with `git lfs fetch`"),
    };
    restored.or(current.filter(|_| indexed.is_some_and(|it| it == id))).ok_or_else(|| io::Error::other(lack))
}

fn filtered(repository: &Repository) -> Filtered {
    let mut git = wary_git(&repository.top);
    git.args(["--no-literal-pathspecs", "ls-files", "-z", "--stage", "--"]);
    git.args(repository.filters().iter().map(|name| format!(":(attr:filter={name})")));
    let entry = |line: &str| {
        let (facts, name) = line.split_once('\t')?;
        Some((repository.top.join(name), facts.split(' ').nth(1)?.to_owned()))
    };
    program::output(&mut git).unwrap_or_default().split('\0').filter_map(entry).collect()
}

fn shares_a_line(left: &[u8], right: &[u8]) -> bool {
    let lines = |text| <[u8]>::split(text, |byte| *byte == b'\n').filter(|line| !line.is_empty());
    let known: rustc_hash::FxHashSet<&[u8]> = lines(left).collect();
    known.is_empty() || lines(right).any(|line| known.contains(line))
}

/// With the key that the user has unlocked the clone with.
fn decrypted(repository: &Repository, blob: &[u8]) -> Option<Vec<u8>> {
    let mut input = tempfile::tempfile().ok()?;
    input.write_all(blob).and_then(|()| input.rewind()).ok()?;
    program::bytes(Command::new("git-crypt").arg("smudge").current_dir(&repository.top).stdin(input)).ok()
}

fn large_file(repository: &Repository, pointer: &[u8]) -> Option<Vec<u8>> {
    let hash = str::from_utf8(pointer).ok()?.lines().find_map(|line| line.strip_prefix("oid sha256:"))?;
    let hash = Some(hash).filter(|hash| hash.len() == 64 && hash.bytes().all(|byte| byte.is_ascii_hexdigit()))?;
    let store = repository.top.join(repository.ask(&["rev-parse", "--git-common-dir"]).ok()?);
    fs::read(store.join("lfs/objects").join(&hash[..2]).join(&hash[2..4]).join(hash)).ok()
}
