//! Unpacks a chart. Only plain files come out, and only into its folder.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use flate2::read::MultiGzDecoder;

/// As much as Helm unpacks.
const MOST_BYTES: u64 = 100 << 20;
/// Each name in each path counts.
const MOST_NAMES: usize = 200_000;

pub fn unpack(archive: &Path, folder: &Path) -> io::Result<()> {
    let mut bytes = MultiGzDecoder::new(File::open(archive)?).take(MOST_BYTES);
    let unpacked = write_files(&mut bytes, folder);
    if bytes.limit() == 0 {
        return Err(io::Error::other(format!("its archive holds over the limit of {} MiB", MOST_BYTES >> 20)));
    }
    unpacked?;
    if folder.join("Chart.yaml").is_file() { Ok(()) } else { Err(io::Error::other("its archive has no Chart.yaml")) }
}

fn write_files(bytes: impl Read, folder: &Path) -> io::Result<()> {
    // The error of `tar` quotes what it read.
    let broken = |_| io::Error::other("it is no sound archive");
    let (mut archive, mut count) = (tar::Archive::new(bytes), 0);
    for entry in archive.entries().map_err(broken)? {
        let mut entry = entry.map_err(broken)?;
        let path = String::from_utf8_lossy(&entry.path_bytes()).replace('\\', "/");
        // As in Helm, the first name is dropped, whatever it is.
        let names: Vec<_> = path.split('/').skip(1).filter(|name| !matches!(*name, "" | ".")).collect();
        count += names.len();
        if names.contains(&"..") {
            return Err(io::Error::other("a path in its archive leads out"));
        } else if count > MOST_NAMES {
            return Err(io::Error::other(format!("its archive holds over the limit of {MOST_NAMES} names")));
        }
        // Helm heeds `.helmignore` in a folder, but not in an archive.
        if entry.header().entry_type().is_file() && !matches!(names[..], [] | [".helmignore"]) {
            let file = folder.join(names.join("/"));
            file.parent().map(fs::create_dir_all).transpose()?;
            io::copy(&mut entry, &mut File::create(file)?)?;
        }
    }
    Ok(())
}
