//! What a chart's files tell before it is rendered.

use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use kratchet_syntax::{Value, read};
use memchr::memmem;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::outside::{ChartFile, Tree};

/// The functions whose result differs from call to call.
const RANDOM: &str = "randAlpha randAlphaNum randAscii randNumeric randInt randBytes shuffle uuidv4 now ago bcrypt \
    htpasswd encryptAES genPrivateKey genCA genCAWithKey genSelfSignedCert genSelfSignedCertWithKey genSignedCert \
    genSignedCertWithKey";

pub struct Chart {
    /// With those of its subcharts.
    pub files: Vec<ChartFile>,
    pub can_be_random: bool,
    pub looks_up: bool,
    /// It asks whether it is installed or upgraded, or for its revision.
    pub minds_history: bool,
    pub asks_for_apis: bool,
    /// It prints `.Capabilities.KubeVersion` whole, which only Helm's own object can do.
    pub prints_kube_version: bool,
    /// Some file of it may ask for APIs, if only through `tpl`.
    pub mentions_apis: bool,
    digest: OnceLock<u64>,
}

/// Reads each chart once, however many releases use it.
pub struct Shelf<'a> {
    tree: &'a dyn Tree,
    charts: Mutex<FxHashMap<PathBuf, Arc<OnceLock<Arc<Chart>>>>>,
}

impl<'a> Shelf<'a> {
    pub fn of(tree: &'a dyn Tree) -> Self {
        Self { tree, charts: Mutex::default() }
    }

    /// If its files cannot be read, the render tells why.
    pub fn chart(&self, folder: &Path) -> Arc<Chart> {
        let slot = self.charts.lock().unwrap_or_else(PoisonError::into_inner).entry(folder.into()).or_default().clone();
        slot.get_or_init(|| Arc::new(Chart::new(self.tree.chart_files(folder).unwrap_or_default()))).clone()
    }
}

impl Chart {
    fn new(files: Vec<ChartFile>) -> Self {
        let templates = || files.iter().filter(|file| is_template(&file.name));
        let calls = |words: &str| templates().any(|file| words.split(' ').any(|word| has_in_action(&file.bytes, word)));
        let prints_kube_version = templates().any(|file| {
            [".KubeVersion }}", ".KubeVersion}}", ".KubeVersion -}}"].iter().any(|it| has(&file.bytes, it))
        });
        Self {
            can_be_random: calls(RANDOM),
            looks_up: calls("lookup"),
            minds_history: calls("IsUpgrade IsInstall Revision"),
            asks_for_apis: calls("APIVersions"),
            prints_kube_version,
            mentions_apis: files.iter().any(|file| has(&file.bytes, "APIVersions")),
            digest: OnceLock::new(),
            files,
        }
    }

    pub fn digest(&self) -> u64 {
        let contents = || Vec::from_iter(self.files.iter().map(|file| (&file.name, &file.bytes)));
        *self.digest.get_or_init(|| FxBuildHasher.hash_one(contents()))
    }

    /// Whether it may make Applications or HelmReleases, and so further releases.
    pub fn may_declare_releases(&self) -> bool {
        let mut templates = self.files.iter().filter(|file| is_template(&file.name));
        templates.any(|file| has(&file.bytes, "kind: Application") || has(&file.bytes, "kind: HelmRelease"))
    }

    /// The text of the templates that ask what the cluster serves, by themselves or through a helper.
    pub fn questions(&self) -> String {
        let templates = self.files.iter().filter(|file| self.asks_for_apis && is_template(&file.name));
        let asking = templates.filter(|file| has(&file.bytes, "APIVersions") || has(&file.bytes, "apiVersions"));
        asking.map(|file| String::from_utf8_lossy(&file.bytes)).collect()
    }

    /// Such as `shop@1.2.0`.
    pub fn name_and_version(&self) -> String {
        let about = self.parsed("Chart.yaml");
        format!("{}@{}", about.get("name").str(), about.get("version").str())
    }

    /// Null if there is no such file, or it does not parse.
    pub fn parsed(&self, name: &str) -> Value {
        let file = self.files.iter().find(|file| file.name == name);
        file.and_then(|file| read::parse(&String::from_utf8_lossy(&file.bytes)).ok()).unwrap_or(Value::null())
    }
}

pub fn is_template(name: &str) -> bool {
    name.starts_with("templates/") || name.starts_with("charts/") && name.contains("/templates/")
}

fn has(text: &[u8], part: &str) -> bool {
    memmem::find(text, part.as_bytes()).is_some()
}

/// Where it stands as a whole word.
pub fn places_of<'a>(text: &'a [u8], word: &'a str) -> impl Iterator<Item = usize> {
    let is_letter = move |index: usize| text.get(index).is_some_and(|it| it.is_ascii_alphanumeric() || *it == b'_');
    memmem::find_iter(text, word.as_bytes())
        .filter(move |start| !is_letter(start.wrapping_sub(1)) && !is_letter(start + word.len()))
}

/// Whether the word stands between `{{` and `}}`, as far as the text near it tells.
pub fn has_in_action(text: &[u8], word: &str) -> bool {
    const NEAR: usize = 4096;
    places_of(text, word).any(|start| {
        let before = &text[start.saturating_sub(NEAR)..start];
        let is_comment =
            |open: usize| before[open + 2..].strip_prefix(b"- ").unwrap_or(&before[open + 2..]).starts_with(b"/*");
        let open = memmem::rfind(before, b"{{").filter(|open| !is_comment(*open));
        open > memmem::rfind(before, b"}}")
    })
}
