//! A repository that the editor has a file of. A thread of its own reads it, and reads it again when it has changed.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use anyhow::anyhow;
use kratchet_host::editor::{Buffers, EditedTree, Watch};
use kratchet_workspace::check::editing::Kept;
use kratchet_workspace::settings::SettingsFile;
use kratchet_workspace::{Inputs, Notices, Workspace, check};

use crate::Options;
use crate::server::contained;

/// How long typing has to pause before what was typed counts for other objects.
const SETTLING: Duration = Duration::from_millis(300);
const LEAST_PAUSE: Duration = Duration::from_secs(1);
/// A pause is this many times as long as the look at the disk before it.
const PAUSE_FACTOR: u32 = 50;
/// How long the editor waits for a first reading. Past that its findings come later.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Root {
    Folder(PathBuf),
    /// It lies in no repository and no folder of the editor's, so nothing around it is read.
    File(PathBuf),
}

self_cell::self_cell!(
    struct Cell {
        owner: EditedTree,
        #[covariant]
        dependent: Kept,
    }
);

/// One reading of a repository.
pub struct Reading {
    cell: Option<Cell>,
    /// Why no verdict could be trusted, if so. What is kept then knows only the built-in kinds.
    pub obstacle: Option<String>,
    pub notices: Vec<String>,
}

enum Order {
    Read(Buffers),
    /// Read only if the disk has changed.
    Look(Buffers),
}

pub struct Project {
    pub reading: Option<Reading>,
    readings: Receiver<Reading>,
    orders: Sender<Order>,
}

impl Root {
    fn folder(&self) -> &Path {
        match self {
            Self::Folder(folder) => folder,
            Self::File(file) => file.parent().unwrap_or(file),
        }
    }
}

impl Reading {
    pub fn kept(&self) -> Option<&Kept<'_>> {
        self.cell.as_ref().map(Cell::borrow_dependent)
    }
}

impl Project {
    /// `announce` is called after each reading. The thread ends when the project is dropped.
    pub fn open(root: Root, buffers: Buffers, options: Arc<Options>, announce: impl Fn() + Send + 'static) -> Self {
        let ((orders, taken_orders), (finished, readings)) = (mpsc::channel(), mpsc::channel());
        std::thread::spawn(move || {
            let mut buffers = Some(buffers);
            while let Some(current) = buffers {
                let watch = Arc::new(Watch::new(root.folder(), &options.base));
                let tree = || EditedTree::within(root.folder(), options.trust.clone(), current.clone(), watch.clone());
                if finished.send(read(&root, &tree, &options)).is_err() {
                    return;
                }
                announce();
                buffers = wait_for_change(&taken_orders, &watch, current);
            }
        });
        Self { reading: None, readings, orders }
    }

    /// Takes up the newest reading, and tells whether there was one.
    pub fn refresh(&mut self, waits: bool) -> bool {
        let first = waits.then(|| self.readings.recv_timeout(PATIENCE).ok()).flatten();
        let Some(newest) = self.readings.try_iter().last().or(first) else { return false };
        self.reading = Some(newest);
        true
    }

    pub fn read_again(&self, buffers: Buffers) {
        let _ = self.orders.send(Order::Read(buffers));
    }

    pub fn look_at_disk(&self, buffers: Buffers) {
        let _ = self.orders.send(Order::Look(buffers));
    }
}

/// The buffers to read with. `None` once nobody waits for readings.
fn wait_for_change(orders: &Receiver<Order>, watch: &Watch, mut buffers: Buffers) -> Option<Buffers> {
    let (mut pause, mut is_edited) = (LEAST_PAUSE, false);
    loop {
        match orders.recv_timeout(if is_edited { SETTLING } else { pause }) {
            Err(RecvTimeoutError::Disconnected) => return None,
            Err(RecvTimeoutError::Timeout) => {}
            Ok(Order::Look(newer)) => buffers = newer,
            Ok(Order::Read(newer)) => {
                (buffers, is_edited) = (newer, true);
                continue;
            }
        }
        let start = Instant::now();
        if is_edited || watch.has_changed() {
            return Some(buffers);
        }
        pause = LEAST_PAUSE.max(start.elapsed() * PAUSE_FACTOR);
    }
}

fn read(root: &Root, tree: &dyn Fn() -> EditedTree, options: &Options) -> Reading {
    let mut notices = Notices::default();
    let attempt = contained(|| Cell::try_new(tree(), |tree| keep(root, tree, options, &mut notices)));
    let (cell, obstacle) = match attempt.unwrap_or_else(|| Err(anyhow!("kratchet has met a bug"))) {
        Ok(cell) => (Some(cell), None),
        Err(error) => (Cell::try_new(tree(), keep_nothing).ok(), Some(format!("{error:#}"))),
    };
    let errors = notices.errors.iter().map(|error| format!("{error:#}"));
    Reading { cell, obstacle, notices: errors.chain(notices.warnings).collect() }
}

fn keep<'a>(root: &Root, tree: &'a EditedTree, options: &Options, notices: &mut Notices) -> anyhow::Result<Kept<'a>> {
    let (workspace, refusals) = Workspace::open_as_granted(tree, SettingsFile::Nearest)?;
    notices.warnings.extend(refusals);
    let settings = &workspace.settings;
    tree.hide_ignored_folders(&[&options.cluster.crds, &settings.crds, settings.snapshot.as_slice()].concat());
    // Before the first commit, and without git, every object is new.
    let base = match tree.base(&options.base, root.folder()) {
        Err(error) if options.base != "HEAD" => return Err(error),
        base => base.ok(),
    };
    let paths = if let Root::File(file) = root { vec![file.clone()] } else { Vec::new() };
    let (inputs, base) = (Inputs { paths, ..Inputs::default() }, base.as_ref().map(|base| base as _));
    workspace.keep(check::Options { inputs, base, cluster: options.cluster.clone(), ..Default::default() }, notices)
}

fn keep_nothing(tree: &EditedTree) -> anyhow::Result<Kept<'_>> {
    let inputs = Inputs { paths: vec![".".into()], exclude: vec!["/*/".into()], ..Inputs::default() };
    Workspace::open(tree, SettingsFile::None)?
        .keep(check::Options { inputs, ..Default::default() }, &mut Notices::default())
}
