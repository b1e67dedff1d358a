//! The files of the work tree or of a commit, behind the one check that every read passes.

use std::ffi::{OsStr, OsString};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use kratchet_workspace::outside::{Entry, FileKind, Files};
use kratchet_workspace::settings::{FILE_NAME, Settings};
use rustc_hash::FxHashMap;

use crate::files::{Content, Node, Storage, text};
use crate::program::{self, wary_git};
use crate::trust::MOST_LINKS;
use crate::trust::reach::repository_of;
use crate::{Machine, lock};

/// One state of the files, with the programs that render them.
pub struct State<S> {
    pub(crate) storage: S,
    pub(crate) machine: Arc<Machine>,
    /// Where folders lead, so that a file in a known one costs one look.
    folders: Mutex<FxHashMap<PathBuf, Route>>,
    /// Where the folders that have been listed lie, if all files in them may be read.
    open_folders: RwLock<FxHashMap<OsString, PathBuf>>,
    /// Each kind of bundle asks where every file leads, to tell whether it is its own. No read relies on these.
    resolved: Mutex<FxHashMap<OsString, PathBuf>>,
}

/// Where a path leads.
#[derive(Clone, Default)]
pub(crate) struct Route {
    pub real: PathBuf,
    /// Each link on the way, with where it leads.
    pub links: Vec<(PathBuf, PathBuf)>,
}

impl<S: Storage> State<S> {
    pub(crate) fn of(storage: S, machine: Arc<Machine>) -> Self {
        let (folders, open_folders, resolved) = Default::default();
        Self { storage, machine, folders, open_folders, resolved }
    }

    pub(crate) fn real(&self, path: &Path) -> PathBuf {
        self.route(path).0.real
    }

    /// It asks for no grant.
    pub(crate) fn route(&self, path: &Path) -> (Route, io::Result<FileKind>) {
        let (mut route, rest) = match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) => (self.route_to_folder(folder), Path::new(name)),
            _ => (Route { real: self.machine.grants.working_folder.clone(), links: Vec::new() }, path),
        };
        let kind = self.advance(&mut route, rest);
        (route, kind)
    }

    fn route_to_folder(&self, folder: &Path) -> Route {
        if let Some(route) = lock(&self.folders).get(folder) {
            return route.clone();
        }
        let mut route = Route { real: self.machine.grants.working_folder.clone(), links: Vec::new() };
        let _ = self.advance(&mut route, folder);
        lock(&self.folders).insert(folder.to_owned(), route.clone());
        route
    }

    /// Goes on past a name that does not exist, as a program does that cleans a path before it opens it.
    fn advance(&self, route: &mut Route, path: &Path) -> io::Result<FileKind> {
        let mut kind = None;
        for component in path.components() {
            kind = None;
            match component {
                Component::CurDir => {}
                Component::ParentDir => drop(route.real.pop()),
                Component::RootDir | Component::Prefix(_) => route.real.push(component),
                Component::Normal(name) => {
                    route.real.push(name);
                    kind = Some(self.arrive(route));
                }
            }
        }
        kind.unwrap_or_else(|| self.arrive(route))
    }

    fn arrive(&self, route: &mut Route) -> io::Result<FileKind> {
        match self.storage.node(&route.real)? {
            Node::Plain(kind) => Ok(kind),
            Node::Link if route.links.len() >= MOST_LINKS => Err(io::Error::other("its links lead in a circle")),
            Node::Link => {
                let (target, index) = (self.storage.target(&route.real)?, route.links.len());
                route.links.push((route.real.clone(), PathBuf::new()));
                route.real.pop();
                let kind = self.advance(route, &target);
                route.links[index].1 = route.real.clone();
                kind
            }
        }
    }

    /// Whether something is there is told only of what may be read.
    pub(crate) fn locate(&self, path: &Path) -> io::Result<(Route, FileKind)> {
        let (route, kind) = self.route(path);
        let reach = self.machine.grants.reach();
        route.links.iter().try_for_each(|(link, real)| reach.check_link(link, real))?;
        reach.check(&route.real)?;
        Ok((route, kind?))
    }

    pub(crate) fn is_within_reach(&self, path: &Path) -> bool {
        !self.kind(path).is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied)
    }

    pub(crate) fn is_stream(&self, path: &Path) -> bool {
        let grants = &self.machine.grants;
        path == Path::new("-") || grants.reach().is_stream(&grants.working_folder.join(path))
    }

    /// Where a name in one of the `open_folders` lies.
    fn in_open_folder(&self, path: &Path) -> Option<PathBuf> {
        let (folder, name) = path.to_str()?.rsplit_once('/')?;
        let is_data = !matches!(name, "" | "." | "..") && !name.eq_ignore_ascii_case(".git");
        let folders = self.open_folders.read().unwrap_or_else(PoisonError::into_inner);
        folders.get(OsStr::new(folder)).filter(|_| is_data).map(|real| real.join(name))
    }

    pub(crate) fn content(&self, path: &Path) -> io::Result<Content> {
        if self.is_stream(path) {
            return self.machine.streams.content(path);
        }
        match self.locate(path)? {
            (route, FileKind::File) => self.storage.content(&route.real),
            (_, FileKind::Folder) => Err(io::ErrorKind::IsADirectory.into()),
            (_, FileKind::Other) => {
                Err(io::Error::other("it is a pipe or a device that the command line does not name"))
            }
        }
    }
}

impl<S: Storage> Files for State<S> {
    fn kind(&self, path: &Path) -> io::Result<FileKind> {
        if self.is_stream(path) { Ok(FileKind::Other) } else { Ok(self.locate(path)?.1) }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let real = self.locate(folder)?.0.real;
        let names = self.storage.names(&real)?;
        if self.machine.grants.reach().has_all_in(&real) {
            self.open_folders
                .write()
                .unwrap_or_else(PoisonError::into_inner)
                .insert(folder.components().as_path().into(), real);
        }
        let data = names.into_iter().filter(|(name, _)| !name.eq_ignore_ascii_case(".git"));
        let entries = data.map(|(name, node)| {
            let path = folder.join(name);
            let kind = if let Node::Plain(kind) = node { Ok(kind) } else { self.kind(&path) };
            Entry { path, kind, is_link: node == Node::Link }
        });
        Ok(entries.collect())
    }

    fn read(&self, path: &Path) -> io::Result<String> {
        text::bytes(self.content(path)?).map(text::decode)
    }

    fn read_listed(&self, path: &Path) -> io::Result<String> {
        let content = self.in_open_folder(path).and_then(|real| self.storage.content_if_plain(&real));
        content.map_or_else(|| self.read(path), |content| text::bytes(content).map(text::decode))
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + Send>> {
        Ok(Box::new(text::decoded(self.content(path)?.bytes)))
    }

    fn resolve(&self, path: &Path) -> PathBuf {
        if let Some(real) = lock(&self.resolved).get(path.as_os_str()) {
            return real.clone();
        }
        let real = self.real(path);
        lock(&self.resolved).insert(path.into(), real.clone());
        real
    }

    fn top(&self, inside: &Path) -> PathBuf {
        let real = self.real(inside);
        let top = self.machine.grants.reach().top(&real);
        top.or(real.parent()).unwrap_or(&real).to_owned()
    }

    fn remotes(&self, inside: &Path) -> Vec<String> {
        let real = self.real(inside);
        let ask = |top| program::output(wary_git(top).args(["config", "--get-regexp", r"^remote\..*\.url$"])).ok();
        let settings = repository_of(&real).and_then(ask).unwrap_or_default();
        settings.lines().filter_map(|line| line.split_once(' ')).map(|(_, url)| crate::trust::shown(url)).collect()
    }

    fn nearest_settings(&self) -> Option<PathBuf> {
        let has_settings = |folder: &Path| self.route(&folder.join(FILE_NAME)).1.is_ok_and(|it| it == FileKind::File);
        let depth = self.machine.grants.working_folder.ancestors().position(has_settings)?;
        Some(std::iter::repeat_n("..", depth).chain([FILE_NAME]).collect())
    }

    fn admit(&self, file: &Path, settings: &mut Settings) -> Vec<String> {
        self.machine.grants.admit(file, settings, &|path| self.is_within_reach(path))
    }

    fn download(&self, url: &str) -> anyhow::Result<Option<Vec<u8>>> {
        self.machine.downloads.get(url, &self.machine.grants)
    }
}
