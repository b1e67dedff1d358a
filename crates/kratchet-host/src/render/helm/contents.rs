//! Reads the files of a chart, with those of its archives.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;
use kratchet_workspace::outside::{ChartFile, FileKind, Files};
use rustc_hash::FxHashSet;
use walkdir::WalkDir;

use super::chart::is_surely_ignored;
use crate::State;
use crate::files::Storage;

/// Helm unpacks at most 100 MiB of one archive.
pub const MOST_BYTES: u64 = 512 << 20;
pub const MOST_FILES: usize = 200_000;
pub const DEEPEST_ARCHIVE: usize = 8;

/// Stands for a chart that is itself an archive.
const ARCHIVE: &str = "chart.tgz";

struct Reader<'a> {
    is_wanted: &'a dyn Fn(&str) -> bool,
    found: Vec<(String, Vec<u8>)>,
    room: u64,
}

/// The names and contents of the files in the cell whose names are wanted.
pub fn read(chart: &Path, is_wanted: &dyn Fn(&str) -> bool) -> io::Result<Vec<(String, Vec<u8>)>> {
    let mut reader = Reader { is_wanted, found: Vec::new(), room: MOST_BYTES };
    for (count, entry) in WalkDir::new(chart).follow_links(true).into_iter().flatten().enumerate() {
        let name = entry.path().to_string_lossy();
        if count > MOST_FILES {
            return Err(too_large());
        } else if entry.file_type().is_file() && entry.depth() == 0 {
            reader.archive(&name, &mut File::open(entry.path())?, 0)?;
        } else if entry.file_type().is_file() {
            let inside = entry.path().strip_prefix(chart).unwrap_or(entry.path()).to_string_lossy();
            reader.file(&chart.to_string_lossy(), &inside, &mut File::open(entry.path())?, 0)?;
        }
    }
    Ok(reader.found)
}

/// All files of a chart in the tree. A part that cannot be read is left out, since it is for the render to tell of.
pub fn of_tree<S: Storage>(state: &State<S>, chart: &Path) -> io::Result<Vec<ChartFile>> {
    let mut reader = Reader { is_wanted: &|_| true, found: Vec::new(), room: MOST_BYTES };
    let (mut waiting, mut seen) = (Vec::new(), FxHashSet::default());
    if state.is_folder(chart) {
        waiting.push(PathBuf::new());
    } else {
        reader.archive(ARCHIVE, &mut state.content(chart)?.bytes, 0)?;
    }
    let rules = state.read(&chart.join(".helmignore")).unwrap_or_default();
    while let Some(way) = waiting.pop() {
        let (folder, _) = state.locate(&chart.join(&way))?;
        let names = if seen.insert(folder.real.clone()) { state.storage.all_names(&folder.real)? } else { Vec::new() };
        for (name, _) in names.into_iter().filter(|(name, _)| !name.eq_ignore_ascii_case(".git")) {
            let (path, way) = (folder.real.join(&name), way.join(&name));
            match state.kind(&path) {
                _ if is_surely_ignored(&rules, &way, || state.is_folder(&path)) => {}
                _ if reader.found.len() + seen.len() > MOST_FILES => return Err(too_large()),
                Ok(FileKind::Folder) => waiting.push(way),
                Ok(FileKind::File) => reader.file(".", &way.to_string_lossy(), &mut state.content(&path)?.bytes, 0)?,
                _ => {}
            }
        }
    }
    let mut files: Vec<_> =
        reader.found.into_iter().map(|(name, bytes)| ChartFile { name: from_chart(&name), bytes }).collect();
    files.sort_by(|left, right| left.name.cmp(&right.name));
    Ok(files)
}

/// Drops what the name starts with, and the one folder that each archive has at its top.
fn from_chart(name: &str) -> String {
    let (mut parts, mut kept) = (name.split('/'), Vec::new());
    while let Some(part) = parts.next() {
        kept.push(part);
        if part.ends_with(".tgz") {
            parts.next();
        }
    }
    kept[1..].join("/")
}

impl Reader<'_> {
    fn file(&mut self, holder: &str, inside: &str, content: &mut dyn Read, depth: usize) -> io::Result<()> {
        // Helm cleans the names in an archive, so `a.tgz/.` is an archive too.
        let inside = path_clean::clean(inside.replace('\\', "/")).to_string_lossy().into_owned();
        let name = format!("{holder}/{inside}");
        if inside.ends_with(".tgz") && inside.contains("charts/") {
            return self.archive(&name, content, depth + 1);
        }
        if (self.is_wanted)(&inside) {
            let mut bytes = Vec::new();
            let size = content.take(self.room + 1).read_to_end(&mut bytes)?;
            self.spend(size as u64)?;
            self.found.push((name, bytes));
        }
        Ok(())
    }

    fn archive(&mut self, name: &str, content: &mut dyn Read, depth: usize) -> io::Result<()> {
        if depth > DEEPEST_ARCHIVE {
            return Err(too_large());
        }
        // The error of `tar` quotes what it read.
        let broken = |_| io::Error::other(format!("{name} is no sound archive"));
        let mut archive = tar::Archive::new(MultiGzDecoder::new(content).take(MOST_BYTES));
        for entry in archive.entries().map_err(broken)? {
            let mut entry = entry.map_err(broken)?;
            self.spend(entry.size().saturating_add(512))?;
            let inside = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
            self.file(name, &inside, &mut entry, depth)?;
        }
        Ok(())
    }

    fn spend(&mut self, bytes: u64) -> io::Result<()> {
        self.room = self.room.checked_sub(bytes).ok_or_else(too_large)?;
        Ok(())
    }
}

pub fn too_large() -> io::Error {
    let limits = format!("{} MiB, {MOST_FILES} files or {DEEPEST_ARCHIVE} nested archives", MOST_BYTES >> 20);
    io::Error::other(format!("it holds over {limits}"))
}
