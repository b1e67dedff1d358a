//! Reads a suite's document. A fault in one test leaves the others to run.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use kratchet_core::{Releases, did_you_mean};
use kratchet_engine::User;
use kratchet_syntax::read::{self, Document, Dropped};
use kratchet_syntax::{Position, Value};
use kratchet_workspace::input::Source;
use kratchet_workspace::outside::Files;
use kratchet_workspace::{Notices, Version};

use super::object::{Lines, Object};
use super::suite::{Admittance, Denial, Expectation, Setting, Suite, Test, Written};

const SUITE_KEYS: [&str; 12] = [
    "apiVersion",
    "name",
    "crdName",
    "crd",
    "version",
    "featureGates",
    "kubernetesVersions",
    "kubernetesFeatureGates",
    "packs",
    "context",
    "user",
    "tests",
];
const TEST_KEYS: [&str; 11] = [
    "name",
    "since",
    "until",
    "context",
    "user",
    "initial",
    "expected",
    "expectedSubset",
    "expectedWarning",
    "expectedError",
    "expectedRule",
];
const UPDATE_KEYS: [&str; 3] = ["initialCRDPatches", "updated", "expectedStatusError"];

pub struct Reader<'a> {
    files: &'a dyn Files,
    /// What the suite's paths lead from.
    folder: &'a Path,
    document: Document<'a>,
    lines: Arc<Lines>,
    notices: &'a mut Notices,
}

impl<'a> Reader<'a> {
    pub fn new(
        files: &'a dyn Files,
        source: &'a Source,
        document: Document<'a>,
        start: Position,
        notices: &'a mut Notices,
    ) -> Self {
        let folder = source.path().parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new("."));
        Self { files, folder, document, lines: Lines::of(&source.name, &document, start, 0).into(), notices }
    }

    /// A second `onCreate`, or a test that lacks its dash, would take tests away without a word.
    pub fn tell_dropped(&mut self, dropped: &[(Dropped, Position)]) {
        for (what, position) in dropped {
            match what {
                Dropped::RepeatedKey(key) => {
                    self.warn(*position, format!("{key:?} is given twice; only this one counts"))
                }
                Dropped::Rest => self.warn(*position, "the suite ends here, and the rest is not read".into()),
            }
        }
    }

    pub fn suite(&mut self, suite: &Value) -> Option<Suite> {
        self.try_suite(suite).map_err(|error| self.notices.errors.push(error)).ok()
    }

    fn try_suite(&mut self, suite: &Value) -> Result<Suite> {
        let tests = suite.get("tests");
        if tests.as_map().is_none() {
            let place = if tests.is_set() { tests } else { suite };
            return Err(self.error(place, "a suite needs `tests`, with `onCreate` or `onUpdate` under it"));
        }
        // Suites in use have stray keys at the top, which their own runner passes over.
        for (position, message) in strangers(suite, &SUITE_KEYS, "a suite") {
            self.warn(position, message);
        }
        self.only_keys(tests, &["onCreate", "onUpdate"], "`tests`")?;
        let values =
            |key| Ok::<Vec<_>, anyhow::Error>(self.texts(suite, key)?.into_iter().map(|it| it.value).collect());
        let mut read = Suite {
            file: self.lines.file.clone(),
            line: self.lines.at(suite.position),
            name: self.text(suite, "name")?.map_or_else(|| self.lines.file.clone(), |name| name.value),
            crd_name: self.text(suite, "crdName")?,
            crd_paths: self.texts(suite, "crd")?.into_iter().map(|path| self.path(path)).collect(),
            version: self.text(suite, "version")?,
            feature_gates: self.texts(suite, "featureGates")?,
            releases: one_or_many(suite.get("kubernetesVersions"))
                .iter()
                .map(|it| self.release(it))
                .collect::<Result<_>>()?,
            server_gates: values("kubernetesFeatureGates")?,
            packs: values("packs")?.into_iter().map(|name| self.pack(name)).collect(),
            setting: self.setting(suite)?,
            tests: Vec::new(),
        };
        for (key, list) in tests.entries() {
            if list.as_list().is_none() && !list.is_null() {
                return Err(self.error(list, format!("`{key}` must be a list of tests")));
            }
            for test in list.items() {
                let test = self.test(test, key == "onUpdate");
                read.tests.extend(test.map_err(|error| self.notices.errors.push(error)));
            }
        }
        read.tests.sort_by_key(|test| test.line);
        Ok(read)
    }

    fn test(&mut self, test: &Value, is_update: bool) -> Result<Test> {
        if is_update {
            self.only_keys(test, &[&TEST_KEYS[..], &UPDATE_KEYS].concat(), "a test")?;
        } else {
            self.only_keys(test, &TEST_KEYS, "an `onCreate` test")?;
        }
        let lacks = |key: &str| self.error(test, format!("this test needs `{key}`"));
        let required = |key| self.manifest(test, key)?.ok_or_else(|| lacks(key));
        let minor = |key, or| test.get(key).if_set().map_or(Ok(or), |it| self.release(it).map(|it| it.release.minor()));
        let releases = Releases::since(minor("since", 0)?).and(Releases::until(minor("until", 63)?));
        if releases == Releases::NONE {
            return Err(self.error(test.get("until"), "`until` lies before `since`"));
        }
        Ok(Test {
            name: self.text(test, "name")?.ok_or_else(|| lacks("name"))?.value,
            line: self.lines.at(test.position),
            releases,
            setting: self.setting(test)?,
            patches: self.patches(test.get("initialCRDPatches"))?,
            initial: required("initial")?,
            updated: is_update.then(|| required("updated")).transpose()?,
            expectation: self.expectation(test)?,
        })
    }

    fn expectation(&mut self, test: &Value) -> Result<Expectation> {
        let (error, status_error) = (self.text(test, "expectedError")?, self.text(test, "expectedStatusError")?);
        let is_of_status = error.is_none() && status_error.is_some();
        let (text, rule) = (error.or(status_error), self.text(test, "expectedRule")?);
        let Some(line) = text.as_ref().or(rule.as_ref()).map(|it| it.line) else {
            return Ok(Expectation::Allowed(Admittance {
                whole: self.object(test, "expected")?,
                subset: self.object(test, "expectedSubset")?,
                warning: self.text(test, "expectedWarning")?,
            }));
        };
        let unreached =
            ["expected", "expectedSubset", "expectedWarning", if is_of_status { "" } else { "expectedStatusError" }];
        for key in unreached.into_iter().filter(|key| !test.get(key).is_empty()) {
            self.warn(test.get(key).position, format!("`{key}` has no effect, since the test ends with a denial"));
        }
        Ok(Expectation::Denied(Denial { is_of_status, text, rule, line }))
    }

    fn setting(&self, holder: &Value) -> Result<Setting> {
        let mut setting =
            Setting { has_context: holder.has("context"), user: self.user(holder)?, ..Setting::default() };
        for entry in one_or_many(holder.get("context")) {
            match entry.as_str() {
                Some(path) if !path.contains('\n') && !path.starts_with('{') => {
                    setting.paths.push(self.path(Written { value: path.into(), line: self.lines.at(entry.position) }));
                }
                _ => setting.objects.extend(self.objects(entry, "context")?),
            }
        }
        Ok(setting)
    }

    fn user(&self, holder: &Value) -> Result<Option<User>> {
        let Some(user) = holder.get("user").if_set() else { return Ok(None) };
        self.only_keys(user, &["name", "groups"], "`user`")?;
        let name = self.text(user, "name")?.ok_or_else(|| self.error(user, "`user` needs `name`"))?;
        Ok(Some(User::new(&name.value, self.texts(user, "groups")?.into_iter().map(|group| group.value))))
    }

    fn patches(&self, patches: &Value) -> Result<Option<Object>> {
        if patches.as_list().is_none() && !patches.is_null() {
            return Err(self.error(patches, "`initialCRDPatches` must be a list of JSON patches"));
        }
        for patch in patches.items() {
            self.only_keys(patch, &["op", "path", "value"], "a patch")?;
            let fault = match patch.get("op").str() {
                _ if !patch.get("path").str().starts_with('/') => "a patch needs a `path` that starts with /",
                "add" | "replace" | "test" if !patch.has("value") => "this patch needs `value`",
                "add" | "replace" | "test" | "remove" => continue,
                _ => "a patch needs the `op` add, remove, replace or test",
            };
            return Err(self.error(patch, fault));
        }
        Ok((!patches.is_empty()).then(|| Object { value: patches.clone(), lines: self.lines.clone() }))
    }

    /// An object that is sent.
    fn manifest(&self, test: &Value, key: &str) -> Result<Option<Object>> {
        let is_typed = |it: &Object| ["apiVersion", "kind"].iter().all(|key| !it.value.get(key).str().is_empty());
        match self.object(test, key)? {
            Some(object) if !is_typed(&object) => {
                Err(self.error(test.get(key), format!("`{key}` needs apiVersion and kind")))
            }
            object => Ok(object),
        }
    }

    fn object(&self, test: &Value, key: &str) -> Result<Option<Object>> {
        let mut objects = self.objects(test.get(key), key)?;
        match objects.get(1) {
            Some(second) => Err(second.lines.error(second.value.position, format!("`{key}` takes only one object"))),
            None => Ok(objects.pop()),
        }
    }

    /// An object as it stands, or those in a text.
    fn objects(&self, written: &Value, key: &str) -> Result<Vec<Object>> {
        let checked = |value: Value, lines: Arc<Lines>| match value.as_map() {
            Some(_) => Ok(Object { value, lines }),
            None => Err(lines.error(value.position, format!("`{key}` must hold an object, not {}", value.type_name()))),
        };
        let Some(text) = written.as_str() else {
            return (!written.is_null()).then(|| checked(written.clone(), self.lines.clone())).into_iter().collect();
        };
        let (file, line, mut objects) = (&self.lines.file, self.lines.at(written.position), Vec::new());
        for document in read::documents(text) {
            let lines = Arc::new(match self.is_literal(written) {
                true => Lines::of(file, &document, Position::NONE, line),
                false => Lines::all_at(file, line),
            });
            let parsed =
                document.parse().map_err(|error| lines.error(error.position, format!("in `{key}`: {error}")))?;
            if !parsed.value.is_null() {
                objects.push(checked(parsed.value, lines)?);
            }
        }
        Ok(objects)
    }

    /// Whether a text is written as `|`, so that its lines are those that follow in the file.
    fn is_literal(&self, text: &Value) -> bool {
        let rest = &self.document.text[self.document.offset(text.position)..];
        let start = rest[..rest.floor_char_boundary(200)].lines().next().unwrap_or_default();
        let is_before_value = |word: &&str| word.ends_with(':') || word.starts_with('&');
        start.split_whitespace().find(|word| !is_before_value(word)).is_some_and(|word| word.starts_with('|'))
    }

    fn release(&self, written: &Value) -> Result<Version> {
        let text = written.as_str().ok_or_else(|| self.error(written, "write a release in quotes, like \"1.30\""))?;
        text.parse().map_err(|error| self.error(written, error))
    }

    /// The file beside the suite, or else a built-in pack.
    fn pack(&self, name: String) -> String {
        let file = self.folder.join(&name);
        let is_file =
            self.files.is_file(&file) || kratchet_engine::Pack::shipped(&name).is_err() && name.contains(['.', '/']);
        if is_file { file.to_string_lossy().into() } else { name }
    }

    fn path(&self, Written { value, line }: Written<String>) -> Written<PathBuf> {
        Written { value: self.folder.join(value), line }
    }

    /// An empty one counts as missing.
    fn text(&self, holder: &Value, key: &str) -> Result<Option<Written<String>>> {
        let text = holder.get(key);
        (!text.is_null() && text.as_str() != Some("")).then(|| self.string(text, key)).transpose()
    }

    fn texts(&self, holder: &Value, key: &str) -> Result<Vec<Written<String>>> {
        one_or_many(holder.get(key)).iter().map(|text| self.string(text, key)).collect()
    }

    fn string(&self, text: &Value, key: &str) -> Result<Written<String>> {
        let wrong = || self.error(text, format!("`{key}` takes a string, not {}; put it in quotes", text.type_name()));
        Ok(Written { value: text.as_str().ok_or_else(wrong)?.into(), line: self.lines.at(text.position) })
    }

    fn only_keys(&self, value: &Value, keys: &[&str], what: &str) -> Result<()> {
        if value.as_map().is_none() {
            return Err(self.error(value, format!("{what} must be an object, not {}", value.type_name())));
        }
        strangers(value, keys, what)
            .next()
            .map_or(Ok(()), |(position, message)| Err(self.lines.error(position, message)))
    }

    fn error(&self, place: &Value, message: impl std::fmt::Display) -> anyhow::Error {
        self.lines.error(place.position, message)
    }

    fn warn(&mut self, position: Position, message: String) {
        self.notices.warnings.push(self.lines.error(position, message).to_string());
    }
}

fn one_or_many(value: &Value) -> &[Value] {
    if value.is_null() { &[] } else { value.as_list().unwrap_or(std::slice::from_ref(value)) }
}

/// The keys of an object that are not among these, each with its fault.
fn strangers<'a>(value: &'a Value, keys: &'a [&str], what: &'a str) -> impl Iterator<Item = (Position, String)> {
    let unknown = value.entries().filter(|(key, _)| !keys.contains(key));
    unknown.map(move |(key, it)| {
        (it.position, format!("{what} has no key {key:?}{}", did_you_mean(key, keys.iter().copied())))
    })
}
