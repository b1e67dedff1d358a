//! Retells what a program printed. The programs quote files freely, so nothing is passed on but phrases that are known
//! to be their own, with places and names in the gaps.

use std::path::Path;
use std::process::ExitStatus;

use rustc_hash::FxHashSet;

use super::Site;
use super::helm::{contents, first_template};
use crate::files::Storage;
use crate::trust::shown;

const PHRASES: &str = include_str!("phrases.txt");
const LONGEST_READ: usize = 256 << 10;
const LONGEST_GAP: usize = 4096;
const MOST_PHRASES: usize = 12;
const LEFT_OUT: &str = "…";

/// What may be shown beside the phrases.
pub trait Known {
    fn has_file(&self, path: &Path) -> bool;

    /// The words of the charts' templates.
    fn template_words(&self) -> FxHashSet<String>;
}

impl<S: Storage> Known for Site<'_, S> {
    fn has_file(&self, path: &Path) -> bool {
        self.mirror.place(&self.grants.working_folder.join(path)).exists()
    }

    fn template_words(&self) -> FxHashSet<String> {
        // The template that kratchet adds holds the release's Secrets.
        let is_own = |name: &str| name.contains("templates/") && !name.ends_with(&first_template());
        let templates = contents::read(self.cell.path(), &is_own).unwrap_or_default();
        let texts = templates.iter().map(|(_, bytes)| String::from_utf8_lossy(bytes).replace("\\n", " "));
        texts.flat_map(|text| text.split(is_between_words).map(str::to_owned).collect::<Vec<_>>()).collect()
    }
}

pub fn withheld(program: &str, status: ExitStatus) -> String {
    format!("{status}; its message may quote a secret, so run {program} yourself to read it")
}

/// `None` if it has no known phrase.
pub fn retell(complaint: &str, known: &impl Known) -> Option<String> {
    // Warnings come first.
    let lines = complaint.lines().skip_while(|line| !line.to_ascii_lowercase().starts_with("error"));
    let error = lines.collect::<Vec<_>>().join("\n");
    let error = if error.is_empty() { complaint } else { &error };
    let text = error[..error.floor_char_boundary(LONGEST_READ)].split_whitespace().collect::<Vec<_>>().join(" ");
    let text = text.replace("\\\"", "\"");

    let phrases: Vec<&str> = PHRASES.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
    let (mut told, mut rest) = (Vec::new(), text.as_str());
    while !rest.is_empty() && told.len() < MOST_PHRASES {
        let (phrase, after) = phrases.iter().find_map(|phrase| fill(phrase, rest, known)).unzip();
        told.extend(phrase.filter(|phrase| !told.contains(phrase)));
        rest = after.unwrap_or_else(|| rest.split_once(is_between_words).map_or("", |(_, after)| after));
    }
    (!told.is_empty()).then(|| told.join(": "))
}

/// If the text starts with the phrase: what is shown of it, and the text after it.
fn fill<'a>(phrase: &str, text: &'a str, known: &impl Known) -> Option<(String, &'a str)> {
    let mut parts = phrase.split('‹');
    let start = parts.next()?;
    let (mut rest, mut told) = (text.strip_prefix(start)?, start.to_owned());
    for (gap, next) in parts.filter_map(|part| part.split_once('›')) {
        let near = &rest[..rest.floor_char_boundary(LONGEST_GAP)];
        let length = match (gap, next) {
            ("message", "") => near.find(" Use --debug").unwrap_or(near.len()),
            ("place", _) => near.find(' ').filter(|end| near[*end..].starts_with(next))?,
            (_, "") => near.split(' ').next()?.trim_end_matches([':', ',', ';', '\'', '"', ')']).len(),
            _ => near.find(next)?,
        };
        told.extend([&shown_of(gap, &rest[..length], known)?, next]);
        rest = &rest[length + next.len()..];
    }
    Some((told.trim_end_matches(':').to_owned(), rest))
}

/// `None` if the text cannot be what the gap stands for.
fn shown_of(gap: &str, text: &str, known: &impl Known) -> Option<String> {
    let is_made_of =
        |marks: &str| text.len() < 256 && text.chars().all(|it| it.is_alphanumeric() || marks.contains(it));
    let is_shown = match gap {
        "number" => return text.parse::<u32>().ok().map(|_| text.to_owned()),
        "place" => return is_made_of("._-/:").then(|| text.trim_end_matches(':').to_owned()).filter(|it| is_place(it)),
        "url" => return Some(shown(text)),
        "message" => return Some(only_words_of(text, &known.template_words())),
        // An action of a template, up to its first string.
        "action" => return Some(text.split_once(['"', '`']).map_or(text.into(), |(it, _)| format!("{it}{LEFT_OUT}"))),
        // The gap has run on into another phrase.
        "name" | "type" | "path" if text.contains(": ") => return None,
        "name" => is_made_of("._-/:[]*"),
        "type" => is_made_of("._-[]{}* ,"),
        "names" => is_made_of("._-/', "),
        "path" => is_made_of("._-/:@+~") || known.has_file(Path::new(text)),
        // A generator's `files` is easily taken for its `literals`.
        "file" => is_made_of("._-/@+~") && has_extension(text) || known.has_file(Path::new(text)),
        _ => false,
    };
    Some(if is_shown { text } else { LEFT_OUT }.to_owned())
}

/// `FILE:LINE`, or with a column too.
fn is_place(text: &str) -> bool {
    text.split_once(':').is_some_and(|(_, numbers)| numbers.split(':').all(|it| it.parse::<u32>().is_ok()))
}

fn has_extension(path: &str) -> bool {
    let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    (2..=10).contains(&extension.len()) && extension.bytes().all(|byte| byte.is_ascii_lowercase())
}

/// The message of `fail` or `required` is the chart's own, but for the values that it puts in.
fn only_words_of(message: &str, words: &FxHashSet<String>) -> String {
    let is_own = |chunk: &str| chunk.split(is_between_words).all(|word| word.is_empty() || words.contains(word));
    let mut chunks: Vec<_> = message.split(' ').map(|chunk| if is_own(chunk) { chunk } else { LEFT_OUT }).collect();
    chunks.dedup_by(|right, left| *left == LEFT_OUT && *right == LEFT_OUT);
    chunks.join(" ")
}

fn is_between_words(character: char) -> bool {
    !character.is_alphanumeric()
}
