//! What is kept from run to run. Each entry appears by one rename, and is checked when it is read.

mod folders;
mod key;
mod once;
mod prune;

use std::fs::{self, DirBuilder, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

pub use folders::copy_folder;
pub use key::{Key, digest_of};
pub use once::Once;
use prune::{discard, mark_used, prune};
use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
use ring::rand::{SystemRandom, generate};

use crate::interrupt::Scratch;
use crate::lock;
use crate::trust::Grants;
use crate::trust::reach::{follow, repository_of};

const LAYOUT: &str = "v1";
/// Charts and checkouts, each named by its content.
const SOURCES: &str = "sources";
/// For each thing that was asked of a server, the name of the source that came last.
const ANSWERS: &str = "answers";
const RENDERS: &str = "renders";
/// What is being written or removed.
const DRAFTS: &str = "drafts";

const LARGEST_SOURCE: u64 = 1 << 30;
const BYTES_BETWEEN_PRUNINGS: u64 = 64 << 20;

/// `kratchet` in `XDG_CACHE_HOME`, or else in `~/.cache`.
pub fn users_cache() -> Option<PathBuf> {
    let folder = |name| std::env::var_os(name).map(PathBuf::from).filter(|it| it.is_absolute());
    Some(folder("XDG_CACHE_HOME").or_else(|| Some(folder("HOME")?.join(".cache")))?.join("kratchet"))
}

pub struct Cache {
    /// `None` if there is none that can be trusted.
    root: Option<PathBuf>,
    /// Holds this run's sources where the cache cannot.
    spare: OnceLock<io::Result<Scratch>>,
    bytes_until_pruning: Mutex<u64>,
}

impl Cache {
    pub fn open(grants: &Grants) -> Self {
        let root = grants.command_line.cache.as_ref().and_then(|folder| private_root(folder, grants));
        Self { root, spare: OnceLock::new(), bytes_until_pruning: Mutex::new(0) }
    }

    /// The folder that last answered a question, if it is as it came.
    pub fn source(&self, question: &Key) -> Option<PathBuf> {
        let name = self.answer(question)?;
        let is_name = name.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
        let folder = self.root.as_ref()?.join(SOURCES).join(name);
        mark_used(Some(&folder).filter(|_| is_name)?);
        is_sound(&folder).then_some(folder)
    }

    /// Gives the folder's copy, which lasts for this run at least.
    pub fn keep_source(&self, question: &Key, folder: &Path) -> io::Result<PathBuf> {
        let (name, size) = name_of(folder)?;
        if size > LARGEST_SOURCE {
            return Err(io::Error::other(format!("it takes over the limit of {} GiB", LARGEST_SOURCE >> 30)));
        }
        self.make_room(size);
        if let Some(copy) = self.root.as_ref().and_then(|root| put_source(root, &name, folder).ok()) {
            self.keep_answer(question, &name);
            return Ok(copy);
        }
        let spare = self.spare.get_or_init(Scratch::new).as_ref().map_err(|error| io::Error::from(error.kind()))?;
        lay_out(spare.path())?;
        put_source(spare.path(), &name, folder)
    }

    pub fn answer(&self, question: &Key) -> Option<String> {
        String::from_utf8(self.read(ANSWERS, question)?).ok()
    }

    pub fn keep_answer(&self, question: &Key, answer: &str) {
        self.write(ANSWERS, question, answer.as_bytes());
    }

    pub fn render(&self, job: &Key) -> Option<String> {
        let mut sealed = self.read(RENDERS, job)?;
        let (nonce, rest) = sealed.split_first_chunk_mut::<NONCE_LEN>()?;
        let output = cipher(job)?.open_in_place(Nonce::assume_unique_for_key(*nonce), Aad::empty(), rest).ok()?;
        String::from_utf8(output.to_vec()).ok()
    }

    /// Any value may be a secret, so only who has all that the render was given can read it.
    pub fn keep_render(&self, job: &Key, output: &str) {
        let seal = || {
            let nonce: [u8; NONCE_LEN] = generate(&SystemRandom::new()).ok()?.expose();
            let mut bytes = output.as_bytes().to_vec();
            cipher(job)?
                .seal_in_place_append_tag(Nonce::assume_unique_for_key(nonce), Aad::empty(), &mut bytes)
                .ok()?;
            Some([&nonce[..], &bytes[..]].concat())
        };
        if let Some(sealed) = self.root.as_ref().and_then(|_| seal()) {
            self.write(RENDERS, job, &sealed);
        }
    }

    fn read(&self, part: &str, key: &Key) -> Option<Vec<u8>> {
        let file = self.root.as_ref()?.join(part).join(key.name());
        mark_used(&file);
        fs::read(file).ok()
    }

    /// What cannot be written is made again by the next run.
    fn write(&self, part: &str, key: &Key, bytes: &[u8]) {
        let Some(root) = &self.root else { return };
        self.make_room(bytes.len() as u64);
        let _ = tempfile::NamedTempFile::new_in(root.join(DRAFTS)).and_then(|mut draft| {
            draft.write_all(bytes)?;
            Ok(draft.persist(root.join(part).join(key.name()))?)
        });
    }

    fn make_room(&self, size: u64) {
        let mut left = lock(&self.bytes_until_pruning);
        *left = left.checked_sub(size).unwrap_or_else(|| {
            self.root.iter().for_each(|root| prune(root));
            BYTES_BETWEEN_PRUNINGS
        });
    }
}

/// CI may have its cache inside the checkout, where a commit could bring entries of its own.
fn private_root(folder: &Path, grants: &Grants) -> Option<PathBuf> {
    let mut links = Vec::new();
    let root = follow(&grants.working_folder.join(folder).join(LAYOUT), &mut links);
    let reach = grants.reach();
    let is_in_submodule = reach.top(&root).zip(repository_of(&root)).is_some_and(|(top, own)| top != own);
    if is_in_submodule || links.iter().chain([&root]).any(|path| reach.is_in_tree(path)) {
        return None;
    }
    DirBuilder::new().recursive(true).mode(0o700).create(&root).ok()?;
    let metadata = root.metadata().ok().filter(|it| it.uid() == rustix::process::geteuid().as_raw())?;
    if metadata.mode() & 0o077 != 0 {
        fs::set_permissions(&root, Permissions::from_mode(0o700)).ok()?;
    }
    // One that cannot be written is still read.
    let _ = lay_out(&root);
    Some(root)
}

fn lay_out(root: &Path) -> io::Result<()> {
    // The base reads from the disk what git ignores.
    if !root.join(".gitignore").metadata().is_ok_and(|it| it.len() > 0) {
        fs::write(root.join(".gitignore"), "*\n")?;
    }
    [SOURCES, ANSWERS, RENDERS, DRAFTS].iter().try_for_each(|part| fs::create_dir_all(root.join(part)))
}

fn put_source(root: &Path, name: &str, folder: &Path) -> io::Result<PathBuf> {
    let place = root.join(SOURCES).join(name);
    if place.exists() {
        mark_used(&place);
        if is_sound(&place) {
            return Ok(place);
        }
        discard(root, &place)?;
    }
    let draft = tempfile::tempdir_in(root.join(DRAFTS))?;
    copy_folder(folder, &draft.path().join(name))?;
    match fs::rename(draft.path().join(name), &place) {
        // Another run may have been faster.
        Err(error) if !is_sound(&place) => Err(error),
        _ => Ok(place),
    }
}

fn name_of(folder: &Path) -> io::Result<(String, u64)> {
    let mut content = Key::of(&[]);
    let size = content.add_folder(folder)?;
    Ok((format!("{}-{size}", content.name()), size))
}

fn is_sound(source: &Path) -> bool {
    name_of(source).is_ok_and(|(name, _)| source.ends_with(name))
}

fn cipher(job: &Key) -> Option<LessSafeKey> {
    UnboundKey::new(&CHACHA20_POLY1305, job.secret().as_ref()).ok().map(LessSafeKey::new)
}
