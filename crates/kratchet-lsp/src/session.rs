//! The open files, and the projects that they lie in.

use std::cell::RefCell;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::Sender;

use kratchet_engine::World;
use kratchet_host::editor::{self, Buffers};
use kratchet_workspace::check::editing::{Kept, Memo};
use kratchet_workspace::input::may_be_manifest;
use lsp_server::Notification;
use lsp_types::notification::{LogMessage, PublishDiagnostics, ShowMessage};
use lsp_types::{
    DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams, LogMessageParams, MessageType,
    PublishDiagnosticsParams, ShowMessageParams, Uri,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::buffer::Buffer;
use crate::project::{Project, Root};
use crate::server::{Event, contained};
use crate::{Options, findings};

pub struct Session {
    options: Arc<Options>,
    events: Sender<Event>,
    /// Those that the editor has opened.
    folders: Vec<PathBuf>,
    documents: FxHashMap<String, Document>,
    projects: FxHashMap<Root, Project>,
    told: FxHashSet<String>,
    pub outbox: Vec<Notification>,
}

struct Document {
    uri: Uri,
    file: PathBuf,
    root: Root,
    buffer: Buffer,
    version: i32,
    /// Its text may differ from the file's.
    is_edited: bool,
    /// What it means to other objects, as far as its project has been told.
    bearing: Option<u64>,
    memo: RefCell<Memo>,
    is_stale: bool,
    published: Option<PublishDiagnosticsParams>,
}

/// An open file in its project.
pub struct View<'a> {
    pub file: &'a Path,
    pub buffer: &'a Buffer,
    pub memo: &'a RefCell<Memo>,
    pub kept: &'a Kept<'a>,
    pub world: &'a World,
    /// Why nothing can be judged, if so.
    pub obstacle: Option<&'a str>,
}

impl Document {
    /// Only then is its repository worth reading.
    fn may_have_manifests(&self) -> bool {
        ["apiVersion", "kind"].iter().any(|word| self.buffer.text().contains(word))
    }

    fn view<'a>(&'a self, projects: &'a FxHashMap<Root, Project>) -> Option<View<'a>> {
        let reading = projects.get(&self.root)?.reading.as_ref()?;
        let (file, kept, obstacle) = (self.file.as_path(), reading.kept()?, reading.obstacle.as_deref());
        Some(View { file, buffer: &self.buffer, memo: &self.memo, kept, world: kept.world_of(file)?, obstacle })
    }

    fn bearing_in(&self, projects: &FxHashMap<Root, Project>) -> Option<u64> {
        self.view(projects).map(|view| view.kept.bearing(&self.file, self.buffer.text()))
    }

    /// `None` if the editor has just these findings for this version.
    fn judge(&mut self, projects: &FxHashMap<Root, Project>) -> Option<PublishDiagnosticsParams> {
        let found = self.view(projects).map(|view| contained(|| findings::of(&view)).unwrap_or_else(findings::of_bug));
        let current = PublishDiagnosticsParams::new(self.uri.clone(), found.unwrap_or_default(), Some(self.version));
        self.is_stale = false;
        (self.published.replace(current.clone()).as_ref() != Some(&current)).then_some(current)
    }
}

impl Session {
    pub fn new(options: Options, events: Sender<Event>) -> Self {
        let (folders, documents, projects, told, outbox) = Default::default();
        Self { options: Arc::new(options), events, folders, documents, projects, told, outbox }
    }

    pub fn add_folder(&mut self, uri: &str) {
        self.folders.extend(path_of(uri).map(|folder| editor::real_path(&folder)));
    }

    pub fn open(&mut self, DidOpenTextDocumentParams { text_document: opened }: DidOpenTextDocumentParams) {
        let Some(file) = self.file_of(opened.uri.as_str()) else { return };
        let in_editor = || self.folders.iter().filter(|folder| file.starts_with(folder)).max().map(PathBuf::as_path);
        let folder = editor::root_around(&file).or_else(in_editor);
        let root = folder.map_or_else(|| Root::File(file.clone()), |folder| Root::Folder(folder.to_owned()));
        let document = Document {
            is_edited: !editor::is_saved(&file, &opened.text),
            uri: opened.uri.clone(),
            file,
            root: root.clone(),
            buffer: Buffer::new(opened.text),
            version: opened.version,
            bearing: None,
            memo: RefCell::default(),
            is_stale: true,
            published: None,
        };
        let is_edited = document.is_edited;
        self.documents.insert(opened.uri.to_string(), document);
        match self.projects.get(&root) {
            Some(project) if is_edited => project.read_again(self.buffers_of(&root)),
            Some(project) => project.look_at_disk(self.buffers_of(&root)),
            None => {}
        }
    }

    /// A text that has no file yet is judged as if it lay in the editor's first folder.
    fn file_of(&self, uri: &str) -> Option<PathBuf> {
        if let Some(name) = uri.strip_prefix("untitled:") {
            let folder = self.folders.first().map_or(Path::new("/"), PathBuf::as_path);
            return Some(folder.join(format!("{}.yaml", name.replace('/', "-"))));
        }
        path_of(uri).filter(|file| may_be_manifest(file)).map(|file| editor::real_path(&file))
    }

    pub fn change(
        &mut self,
        DidChangeTextDocumentParams { text_document, content_changes }: DidChangeTextDocumentParams,
    ) {
        let Some(document) = self.documents.get_mut(text_document.uri.as_str()) else { return };
        document.bearing = document.bearing.or_else(|| document.bearing_in(&self.projects));
        // A first reading that is still under way has the text from before.
        document.bearing = document.bearing.or(self.projects.contains_key(&document.root).then_some(0));
        content_changes.into_iter().for_each(|change| document.buffer.apply(change));
        (document.version, document.is_edited, document.is_stale) = (text_document.version, true, true);
    }

    pub fn close(&mut self, DidCloseTextDocumentParams { text_document }: DidCloseTextDocumentParams) {
        let Some(Document { uri, root, is_edited, .. }) = self.documents.remove(text_document.uri.as_str()) else {
            return;
        };
        self.outbox.push(notify::<PublishDiagnostics>(PublishDiagnosticsParams::new(uri, Vec::new(), None)));
        if let Some(project) = self.projects.get(&root).filter(|_| is_edited) {
            project.read_again(self.buffers_of(&root));
        }
    }

    pub fn look_at_disk(&self) {
        for (root, project) in &self.projects {
            project.look_at_disk(self.buffers_of(root));
        }
    }

    fn buffers_of(&self, root: &Root) -> Buffers {
        let edited = self.documents.values().filter(|it| it.is_edited && it.root == *root);
        edited.map(|it| (it.file.clone(), it.buffer.text().into())).collect()
    }

    pub fn view(&mut self, uri: &Uri) -> Option<View<'_>> {
        self.open_project(&self.documents.get(uri.as_str())?.root.clone());
        self.documents.get(uri.as_str())?.view(&self.projects)
    }

    /// For what an editor asks of every file by itself.
    pub fn view_of_manifests(&mut self, uri: &Uri) -> Option<View<'_>> {
        self.documents.get(uri.as_str())?.may_have_manifests().then(|| self.view(uri))?
    }

    fn open_project(&mut self, root: &Root) {
        if self.projects.contains_key(root) {
            return;
        }
        self.projects.retain(|root, _| self.documents.values().any(|document| document.root == *root));
        let events = self.events.clone();
        let announce = move || drop(events.send(Event::Read));
        let mut project = Project::open(root.clone(), self.buffers_of(root), self.options.clone(), announce);
        project.refresh(true);
        self.projects.insert(root.clone(), project);
    }

    pub fn take_up_readings(&mut self) {
        for (root, project) in &mut self.projects {
            if project.refresh(false) {
                let documents = self.documents.values_mut().filter(|document| document.root == *root);
                documents.for_each(|document| (document.memo, document.is_stale) = (RefCell::default(), true));
            }
        }
        self.tell_of_readings();
    }

    /// What still holds is not told again.
    fn tell_of_readings(&mut self) {
        let earlier = std::mem::take(&mut self.told);
        for reading in self.projects.values().filter_map(|project| project.reading.as_ref()) {
            for obstacle in reading.obstacle.iter().filter(|it| !earlier.contains(*it)) {
                let message = format!("kratchet cannot judge: {obstacle}");
                self.outbox.push(notify::<ShowMessage>(ShowMessageParams { typ: MessageType::ERROR, message }));
            }
            let news = reading.notices.iter().filter(|it| !earlier.contains(*it));
            self.outbox.extend(news.map(|notice| logged(MessageType::WARNING, notice.clone())));
            self.told.extend(reading.obstacle.iter().chain(&reading.notices).cloned());
        }
    }

    pub fn log(&mut self, level: MessageType, message: String) {
        self.outbox.push(logged(level, message));
    }

    /// Judges each file whose text or project has changed.
    pub fn publish(&mut self) {
        let awaited = self.documents.values().filter(|it| it.is_stale && it.may_have_manifests());
        Vec::from_iter(awaited.map(|document| document.root.clone())).iter().for_each(|root| self.open_project(root));

        let mut outdated = FxHashSet::default();
        for document in self.documents.values_mut().filter(|document| document.is_stale) {
            self.outbox.extend(document.judge(&self.projects).map(notify::<PublishDiagnostics>));
            let bearing = document.bearing_in(&self.projects);
            if std::mem::replace(&mut document.bearing, bearing).is_some_and(|told| Some(told) != bearing) {
                outdated.insert(document.root.clone());
            }
        }
        for (root, project) in self.projects.iter().filter(|(root, _)| outdated.contains(*root)) {
            project.read_again(self.buffers_of(root));
        }
    }
}

fn notify<N: lsp_types::notification::Notification>(params: N::Params) -> Notification {
    Notification::new(N::METHOD.into(), params)
}

fn logged(level: MessageType, message: String) -> Notification {
    notify::<LogMessage>(LogMessageParams { typ: level, message })
}

fn path_of(uri: &str) -> Option<PathBuf> {
    let rest = uri.strip_prefix("file:")?;
    let path = rest.strip_prefix("//localhost").or(rest.strip_prefix("//")).unwrap_or(rest);
    let bytes = Vec::from_iter(percent_encoding::percent_decode_str(path));
    Some(PathBuf::from(OsStr::from_bytes(&bytes))).filter(|path| path.is_absolute())
}
