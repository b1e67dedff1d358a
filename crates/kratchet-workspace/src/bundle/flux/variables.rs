//! A Kustomization's `postBuild`.

use kratchet_syntax::read;
use rustc_hash::FxHashMap;

use super::envsubst::{Envsubst, Lookup};
use super::objects::Objects;
use super::tool::is_marked;
use crate::bundle::delivery::Declared;
use crate::gitops::{CIPHERTEXT, Variables};

pub struct PostBuild<'a> {
    /// `None` for a value that is encrypted or a Secret's, or that hangs on such a one.
    values: FxHashMap<String, Option<String>>,
    /// A ConfigMap or Secret that it reads is not in the repository.
    pub lacks_a_source: bool,
    /// Without this and without a variable, Flux does not look at the text.
    is_unconditional: bool,
    /// A parent that was not seen may add variables.
    may_be_patched: bool,
    /// The user's, for those that the repository does not tell.
    given: Option<&'a Variables>,
}

#[derive(Default)]
pub struct Substituted {
    /// A `${NAME}` in the text may stand for a value that is not known.
    pub has_open_variables: bool,
    /// A name that surely has neither a value nor a default.
    pub unset: Option<String>,
}

impl<'a> PostBuild<'a> {
    pub fn of(declared: &Declared, objects: &Objects, may_be_patched: bool, given: Option<&'a Variables>) -> Self {
        let (settings, mut values, mut lacks_a_source) =
            (declared.spec().get("postBuild"), FxHashMap::default(), false);
        let readable = |value: &str| (!value.starts_with(CIPHERTEXT)).then(|| value.replace('\n', ""));
        for reference in settings.get("substituteFrom").items() {
            let Some(holder) = objects.find(reference, declared.namespace()) else {
                lacks_a_source = true;
                continue;
            };
            for (name, value) in holder.value.get("data").entries().chain(holder.value.get("stringData").entries()) {
                values.insert(name.to_owned(), value.as_str().filter(|_| holder.kind() != "Secret").and_then(readable));
            }
        }
        for (name, value) in settings.get("substitute").entries() {
            values.insert(name.to_owned(), value.as_str().and_then(readable));
        }
        let is_unconditional = settings.get("substituteStrategy").str() == "Always";
        Self { values, lacks_a_source, is_unconditional, may_be_patched, given }
    }

    /// Flux refuses all of them for one such name, though nothing uses it.
    pub fn malformed_name(&self) -> Option<&str> {
        let is_fit = |name: &str| {
            !name.starts_with(|it: char| it.is_ascii_digit())
                && name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_')
        };
        self.values.keys().map(String::as_str).filter(|name| !is_fit(name) && !name.contains("${")).min()
    }

    /// Puts the values into Kustomize's output.
    pub fn substitute(&self, output: &mut String) -> Substituted {
        if self.values.is_empty() && !self.lacks_a_source && !self.is_unconditional {
            return Substituted::default();
        }
        let lookup = |name: &str| match (self.values.get(name), self.given.and_then(|it| it.get(name))) {
            (Some(Some(value)), _) => Lookup::Value(value),
            (_, Some(value)) => Lookup::Value(value),
            (None, None) if self.may_be_patched && !self.lacks_a_source => Lookup::UnsetOrHidden,
            (None, None) if !self.lacks_a_source => Lookup::Unset,
            _ => Lookup::Hidden,
        };
        let mut envsubst = Envsubst::new(&lookup);
        let is_exempt = |text: &str| {
            let object = || read::documents(text).find_map(|it| Some(it.parse().ok()?.value));
            text.contains("/substitute") && object().is_some_and(|it| is_marked(&it, "substitute", "disabled"))
        };
        let expand = |text: &str| if is_exempt(text) { text.to_owned() } else { envsubst.expand(text) };
        *output = output.split_inclusive("\n---\n").map(expand).collect();
        let has_open_variables = envsubst.has_left_some || self.values.values().flatten().any(|it| it.contains("${"));
        Substituted { has_open_variables, unset: envsubst.unset }
    }
}
