//! What an argument for Helm or Kustomize asks for.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    Helm,
    Kustomize,
}

/// The flags that only shape the output: those that stand alone, and those that take a value.
const HELM_SWITCHES: &str = "--atomic --create-namespace --debug --devel --disable-openapi-validation --hide-notes \
    --generate-name -g --include-crds --is-upgrade --no-hooks --release-name --render-subchart-notes --skip-crds \
    --skip-schema-validation --skip-tests --take-ownership --wait --wait-for-jobs";
const HELM_OPTIONS: &str = "--api-versions -a --description --kube-version --labels -l --name-template --namespace -n \
    --set --set-json --set-literal --set-string --show-only -s --timeout --values -f --version";
const KUSTOMIZE_SWITCHES: &str = "--enable-helm --enable-managedby-label --helm-debug";
const KUSTOMIZE_OPTIONS: &str = "--helm-api-versions --helm-kube-version --load-restrictor --reorder";

/// Flags that ask for more, and take a value.
const OTHER_OPTIONS: &str = "--set-file --post-renderer --post-renderer-args --repo --helm-command";

pub struct Argument<'a> {
    pub flag: &'a str,
    pub value: Option<&'a str>,
    pub is_harmless: bool,
}

impl Tool {
    /// Reads words as the program does. A word that is no known flag is not harmless.
    pub fn parse(self, words: &[String]) -> Vec<Argument<'_>> {
        let (switches, options) = match self {
            Self::Helm => (HELM_SWITCHES, HELM_OPTIONS),
            Self::Kustomize => (KUSTOMIZE_SWITCHES, KUSTOMIZE_OPTIONS),
        };
        let (mut arguments, mut words) = (Vec::new(), words.iter().map(String::as_str));
        while let Some(word) = words.next() {
            let (flag, mut value) = split(word);
            // Kustomize takes `_` for `-`.
            let is_in = |list: &str| list.split(' ').any(|known| known == flag.replace('_', "-"));
            if value.is_none() && (is_in(options) || is_in(OTHER_OPTIONS)) {
                value = words.next();
            }
            let is_harmless =
                is_in(switches) || is_in(options) && value.is_some_and(|value| !looks_around(flag, value));
            arguments.push(Argument { flag, value, is_harmless });
        }
        arguments
    }
}

/// Unlike a chart's templates, that of a name may read the environment and ask DNS.
fn looks_around(flag: &str, value: &str) -> bool {
    let is_function = |word| matches!(word, "env" | "expandenv" | "getHostByName");
    flag == "--name-template" && value.contains("{{") && value.split(|it: char| !it.is_alphabetic()).any(is_function)
}

fn split(word: &str) -> (&str, Option<&str>) {
    match word.split_at_checked(2) {
        _ if !word.starts_with('-') => (word, None),
        Some((flag, value)) if flag != "--" && !value.is_empty() => {
            (flag, Some(value.strip_prefix('=').unwrap_or(value)))
        }
        _ => word.split_once('=').map_or((word, None), |(flag, value)| (flag, Some(value))),
    }
}

impl Argument<'_> {
    /// The files or URLs that Helm reads for it, each after its `KEY=` if it has one.
    pub fn files(&self) -> Vec<(&str, &str)> {
        let items = self.value.into_iter().flat_map(|list| list.split(','));
        match self.flag {
            "--values" | "-f" => items.map(|file| ("", file)).collect(),
            "--set-file" => items.map(|item| item.split_at(item.find('=').map_or(0, |sign| sign + 1))).collect(),
            _ => Vec::new(),
        }
    }

    pub fn word(&self) -> String {
        self.value.map_or_else(|| self.flag.to_owned(), |value| format!("{}={value}", self.flag))
    }

    /// For a message. A word that is no flag may be a password.
    pub fn name(&self) -> &str {
        if self.flag.starts_with('-') { self.flag } else { "a word that is no flag" }
    }
}
