//! Plain comments that say where code was copied from.

use std::ops::RangeInclusive;

use crate::SourceFile;
use crate::marker::Address;

/// An address on GitHub that follows words such as "copied from".
#[derive(Debug)]
pub struct Credit {
    pub url: String,
    pub address: Address,
    /// Of the whole comment.
    pub lines: RangeInclusive<usize>,
    /// The words allow for edits, as "adapted from" does.
    pub is_adapted: bool,
    /// Otherwise the words may be about something else than the address.
    pub is_one_sentence: bool,
}

const VERBATIM: [&str; 10] = [
    "copied",
    "copy",
    "copy-pasted",
    "copy/pasted",
    "lifted",
    "taken",
    "borrowed",
    "vendored",
    "extracted",
    "imported",
];
const ADAPTED: [&str; 7] = ["adapted", "derived", "forked", "ported", "modified", "adopted", "inspired"];
const EDITED: [&str; 6] = ["modified", "modifications", "changes", "changed", "adjusted", "simplified"];

/// As in "copied almost verbatim from".
const MOST_WORDS_BETWEEN: usize = 4;

impl SourceFile {
    /// The address of a folder is taken to mean the file called `own_name` in it.
    pub fn credits(&self, own_name: &str) -> Vec<Credit> {
        let mut blocks: Vec<(RangeInclusive<usize>, Vec<&str>)> = Vec::new();
        for comment in self.comments() {
            let last_line = comment.line + comment.text.matches('\n').count();
            let words = comment.text.trim_start_matches(['/', '*']).trim_end_matches("*/").split_whitespace();
            match blocks.last_mut() {
                Some((lines, earlier)) if lines.end() + 1 == comment.line => {
                    *lines = *lines.start()..=last_line;
                    earlier.extend(words);
                }
                _ => blocks.push((comment.line..=last_line, words.collect())),
            }
        }
        blocks.iter().flat_map(|(lines, words)| in_comment(words, lines, own_name)).collect()
    }
}

fn in_comment(words: &[&str], lines: &RangeInclusive<usize>, own_name: &str) -> Vec<Credit> {
    let plain: Vec<String> =
        words.iter().map(|it| it.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase()).collect();
    let mentions_edits = plain.iter().any(|word| EDITED.contains(&word.as_str()));
    let (mut found, mut phrase, mut is_one_sentence) = (Vec::new(), None, false);
    for (index, word) in words.iter().enumerate() {
        if let Some(is_adapted) = phrase_at(&plain[index..]) {
            (phrase, is_one_sentence) = (Some(is_adapted || mentions_edits), true);
        }
        if let Some((is_adapted, url)) = phrase.zip(url_in(word)) {
            let credit =
                |address| Credit { url: url.into(), address, lines: lines.clone(), is_adapted, is_one_sentence };
            found.extend(address(url, own_name).map(credit));
        }
        is_one_sentence &= !word.ends_with('.');
    }
    found
}

/// If the words start by naming a source: whether they allow for edits.
fn phrase_at(words: &[String]) -> Option<bool> {
    let is_followed_by = |link: &str| words.iter().skip(1).take(MOST_WORDS_BETWEEN + 1).any(|word| word == link);
    match words.iter().take(2).map(String::as_str).collect::<Vec<_>>()[..] {
        ["based", "on" | "upon" | "off"] | ["inspired", "by"] | ["fork" | "adaptation", "of"] => Some(true),
        ["copy", "of"] => Some(false),
        [verb, _] if VERBATIM.contains(&verb) && is_followed_by("from") => Some(false),
        [verb, _] if ADAPTED.contains(&verb) && is_followed_by("from") => Some(true),
        _ => None,
    }
}

/// Without the brackets, quotes and stops around it.
fn url_in(word: &str) -> Option<&str> {
    let start = word.find("http").or_else(|| word.find("github.com/"))?;
    let url = word[start..].split([')', ']', '>', '"', '\'', '`']).next()?;
    Some(url.trim_end_matches(['.', ',', ';', ':', '/']))
}

fn address(url: &str, own_name: &str) -> Option<Address> {
    let rest = url.split_once("://").map_or(url, |(_, rest)| rest).trim_start_matches("www.");
    let (owner, name, rest) = match rest.splitn(4, '/').collect::<Vec<_>>()[..] {
        ["github.com", owner, name, rest] => (owner, name, rest.strip_prefix("blob/").or(rest.strip_prefix("tree/"))?),
        ["raw.githubusercontent.com", owner, name, rest] => (owner, name, rest),
        _ => return None,
    };
    let page = rest.split(['#', '?']).next()?;
    let is_folder = !page.contains('/') || !page.rsplit('/').next()?.contains('.');
    let rest = match is_folder {
        true => format!("{page}/{own_name}"),
        false => page.ends_with(".go").then(|| rest.to_owned())?,
    };
    let parse = |rest: &str| Address::parse(&format!("https://github.com/{owner}/{name}/blob/{rest}")).ok();
    parse(&rest).or_else(|| parse(page))
}

#[cfg(test)]
mod tests {
    use super::*;

    const URL: &str = "https://github.com/o/r/blob/v1/p/a.go";

    /// The path and lines of each, `~` if it is adapted, and `?` if the address is in another sentence.
    fn credits(comment: &str) -> Vec<String> {
        let file = SourceFile::parse(&format!("package p\n{}\nfunc F() {{}}", comment.replace("URL", URL))).unwrap();
        let brief = |it: &Credit| {
            let marks = [(it.is_adapted, "~"), (!it.is_one_sentence, "?")];
            let marks: String = marks.iter().filter(|(holds, _)| *holds).map(|(_, mark)| *mark).collect();
            let lines = it.address.lines.as_ref().map(|lines| format!("{lines:?}")).unwrap_or_default();
            format!("{}{lines}{marks}", it.address.origin.path)
        };
        file.credits("own.go").iter().map(brief).collect()
    }

    #[test]
    fn reads_the_usual_wordings() {
        for (comment, expected) in [
            ("// Copied from URL#L3-L4.", "p/a.go3..=4"),
            ("// F is lifted almost verbatim\n// from:\n//   <URL>", "p/a.go"),
            ("/* Adapted from [upstream](URL), for speed */", "p/a.go~"),
            ("// A copy of URL, with small changes", "p/a.go~"),
            ("// F sorts based on age. See URL", "p/a.go~?"),
            ("// Forked from github.com/o/r/tree/v1.2/p/", "p/own.go~"),
            ("// taken from https://raw.githubusercontent.com/o/r/v1/a.go", "a.go"),
        ] {
            assert_eq!(credits(comment), [expected], "{comment}");
        }
    }

    #[test]
    fn other_links_are_no_credits() {
        for comment in [
            "// See URL",
            "// Copied from elsewhere.\n\n// See URL",
            "// Based on https://github.com/o/r/issues/1",
            "// Based on https://github.com/o/r/blob/v1/README.md",
            "// Copied from https://github.com/o/r/blob/--output=x/a.go",
            "var s = `// Copied from URL`",
        ] {
            assert!(credits(comment).is_empty(), "{comment}");
        }
    }
}
