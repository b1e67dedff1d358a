//! Puts new bytes in a file's place, so that a full disk or a kill leaves either the old ones or the new ones.

use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::Path;

use rustix::fs::{Access, XattrFlags, access, fsetxattr, getxattr, listxattr};

use crate::interrupt;

/// The most that Linux takes for the names of a file's extended attributes, and for one value.
const LARGEST_ATTRIBUTE: usize = 64 << 10;

/// A new file takes the old one's name, which would part it from its other names, and pass over its mode.
pub fn check(real: &Path, old: &Metadata) -> io::Result<()> {
    match () {
        _ if !old.is_file() => Err(io::Error::other("it is not a plain file")),
        _ if old.nlink() > 1 => Err(io::Error::other("it has another hard link, which would keep the old text")),
        _ if access(real, Access::WRITE_OK).is_err() => Err(io::Error::other("you may not write to it")),
        _ => Ok(()),
    }
}

/// `real` is no link. `old` is from before the file was read, and `None` if there was none.
pub fn replace(real: &Path, bytes: &[u8], old: Option<&Metadata>) -> io::Result<()> {
    old.map(|old| check(real, old)).transpose()?;
    let _whole = interrupt::hold_off();
    // No walk takes a draft for a manifest, should a kill leave one behind.
    let mut builder = tempfile::Builder::new();
    builder.prefix(".kratchet-").suffix(".tmp");
    builder.permissions(Permissions::from_mode(if old.is_some() { 0o600 } else { 0o666 }));
    let mut draft = builder.tempfile_in(real.parent().unwrap_or(real)).map_err(|error| error.kind())?;
    draft.as_file_mut().write_all(bytes)?;
    old.map(|old| inherit(draft.as_file(), real, old)).transpose()?;
    draft.as_file().sync_all()?;

    let stamp = |it: &Metadata| (it.dev(), it.ino(), it.len(), it.ctime(), it.ctime_nsec());
    if fs::symlink_metadata(real).ok().as_ref().map(stamp) != old.map(stamp) {
        return Err(changed_meanwhile());
    }
    draft.persist(real)?;
    Ok(())
}

pub fn changed_meanwhile() -> io::Error {
    io::Error::other("it has changed since it was read")
}

/// Only root can give a file away or set every attribute, so the mode alone has to carry over.
fn inherit(draft: &File, real: &Path, old: &Metadata) -> io::Result<()> {
    let _ = fchown(draft, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(draft, None, Some(old.gid())));
    let (mut names, mut value) = (vec![0; LARGEST_ATTRIBUTE], vec![0; LARGEST_ATTRIBUTE]);
    let length = listxattr(real, &mut names[..]).unwrap_or_default();
    for name in names[..length].split(|byte| *byte == 0).filter(|name| !name.is_empty()) {
        let length = getxattr(real, name, &mut value[..]);
        let _ = length.and_then(|length| fsetxattr(draft, name, &value[..length], XattrFlags::empty()));
    }
    draft.set_permissions(old.permissions())
}
