//! What a file is to the repository, and so how far its text can be judged on its own.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::Workspace;
use crate::bundle::{self, Bundle, Tool};
use crate::check::Check;
use crate::input::{Omission, Role, Skipped, Source, Walk};
use crate::outside::Files;
use crate::settings::Patterns;

#[derive(Clone)]
pub enum Standing {
    /// Its objects are sent as they are written.
    Whole { role: Role, bundle: Arc<Bundle> },
    /// A kustomization lists it, and may change or complete its objects. With what sends the output.
    Resource(Option<Arc<dyn Tool>>),
    /// It may be a mere part of an object. With why nothing sends it, if so.
    Patch(Option<Arc<str>>),
    /// It is excluded, a template, values, or a part of a snapshot.
    Silent,
}

pub struct Standings<'a> {
    files: &'a dyn Files,
    folder: PathBuf,
    exclude: Patterns,
    /// By resolved path, with the name that the check has for the file. A folder stands for all in it.
    known: FxHashMap<PathBuf, (Standing, String)>,
}

impl Standing {
    /// Of several bundles with one file, the one that tells most counts.
    fn rank(&self) -> u8 {
        match self {
            Self::Whole { .. } => 0,
            Self::Resource(_) => 1,
            Self::Patch(_) => 2,
            Self::Silent => 3,
        }
    }
}

impl<'a> Standings<'a> {
    pub fn of(workspace: &Workspace<'a>, check: &Check<'_>) -> Self {
        let (files, selection) = (workspace.tree, &check.selection);
        let (folder, exclude) = (files.resolve(Path::new("")), selection.exclude.clone());
        let mut standings = Self { files, folder, exclude, known: FxHashMap::default() };
        let walk = Walk::of(files, &Vec::from_iter(selection.roots().cloned()), &selection.exclude);
        let patches = bundle::files_besides_resources(files, walk.kustomizations);
        let patches: FxHashSet<_> = patches.iter().map(|file| files.resolve(file)).collect();

        for source in &check.sources {
            let (file, bundle) = (files.resolve(source.path()), source.bundle.clone());
            let standing = match &source.role {
                Role::Unsent(why) => Standing::Patch(Some(why.clone())),
                Role::Unbuilt(_) if patches.contains(&file) => Standing::Patch(None),
                Role::Unbuilt(_) | Role::Rendered(_) => Standing::Resource(bundle.tool.clone()),
                Role::Listed(_) => Standing::Whole { role: Role::Listed(None), bundle },
                Role::Found | Role::Named if standings.is_in_chart(&file) || standings.is_idle_patch(&file) => {
                    Standing::Patch(None)
                }
                Role::Found | Role::Named => Standing::Whole { role: Role::Found, bundle },
            };
            if standings.known.get(&file).is_none_or(|(other, _)| standing.rank() < other.rank()) {
                standings.known.insert(file, (standing, source.name.clone()));
            }
        }
        let values = selection.charts.iter().flat_map(|it| &it.chart.values);
        for path in values.chain(&workspace.settings.snapshot) {
            standings.known.insert(files.resolve(path), (Standing::Silent, String::new()));
        }
        let is_unsent =
            |it: &&Skipped| !matches!(it.omission, Omission::OtherExtension | Omission::SeenThroughAnotherLink);
        check.skipped.iter().filter(is_unsent).for_each(|it| standings.default(&it.path, Standing::Silent));
        // What the walk has met and no source holds was claimed by a bundle that was not rendered.
        let claimed = walk.files.iter().map(|file| &file.path).chain(&patches);
        claimed.for_each(|path| standings.default(path, Standing::Patch(None)));
        standings
    }

    fn default(&mut self, path: &Path, standing: Standing) {
        let name = path.to_string_lossy().into_owned();
        self.known.entry(self.files.resolve(path)).or_insert((standing, name));
    }

    pub fn is_resource(&self, source: &Source) -> bool {
        matches!(source.role, Role::Unbuilt(_))
            && matches!(self.known.get(&self.files.resolve(source.path())), Some((Standing::Resource(_), _)))
    }

    pub fn name_of(&self, file: &Path) -> String {
        let relative = || file.strip_prefix(&self.folder).unwrap_or(file).to_string_lossy().into_owned();
        self.known.get(file).map_or_else(relative, |(_, name)| name.clone())
    }

    pub fn get(&self, file: &Path) -> Standing {
        let is_template = |folder: &Path| folder.ends_with("templates") && self.is_chart(&folder.with_file_name(""));
        match file.ancestors().find_map(|path| self.known.get(path)) {
            _ if self.exclude.matches(file, false) => Standing::Silent,
            Some((standing, _)) => standing.clone(),
            None if self.folders_above(file).any(is_template) => Standing::Silent,
            None if self.is_in_chart(file) || self.is_below_kustomization(file) => Standing::Patch(None),
            None => Standing::Whole { role: Role::Found, bundle: self.nearest_folder(file) },
        }
    }

    /// A file that is new, or lies outside the inputs, sees the context of the manifests nearest to it.
    fn nearest_folder(&self, file: &Path) -> Arc<Bundle> {
        let folders = self.known.iter().filter_map(|(path, (standing, _))| match standing {
            Standing::Whole { bundle, .. } if bundle.is_folder() => Some((path, bundle)),
            _ => None,
        });
        let shared_parts = |path: &Path| path.iter().zip(file).take_while(|(left, right)| left == right).count();
        let nearest = folders.max_by_key(|(path, _)| (shared_parts(path), std::cmp::Reverse(path.iter().count())));
        let own = || Arc::new(Bundle::folder_of(Path::new(&self.name_of(file))));
        nearest.map_or_else(own, |(_, bundle)| bundle.clone())
    }

    fn folders_above<'p>(&self, file: &'p Path) -> impl Iterator<Item = &'p Path> {
        let top = self.files.top(file);
        file.ancestors().skip(1).take_while(move |folder| folder.starts_with(&top))
    }

    fn is_chart(&self, folder: &Path) -> bool {
        self.files.is_file(&folder.join("Chart.yaml"))
    }

    /// Where its values and the files of its templates lie. Other folders in a chart may hold manifests.
    fn is_in_chart(&self, file: &Path) -> bool {
        let is_part = |folder: &Path| ["files", "ci", "values"].iter().any(|name| folder.ends_with(name));
        let parts = file.ancestors().skip(1).filter(|folder| is_part(folder));
        parts.chain([file]).filter_map(Path::parent).any(|folder| self.is_chart(folder))
    }

    /// Kubebuilder leaves patches that no kustomization lists yet.
    fn is_idle_patch(&self, file: &Path) -> bool {
        let name = file.strip_prefix(&self.folder).unwrap_or(file).to_string_lossy();
        let mut words = name.split(|it: char| !it.is_alphanumeric());
        words.any(|word| matches!(word, "patch" | "patches")) && self.is_below_kustomization(file)
    }

    fn is_below_kustomization(&self, file: &Path) -> bool {
        self.folders_above(file).any(|folder| bundle::has_kustomization(self.files, folder))
    }
}
