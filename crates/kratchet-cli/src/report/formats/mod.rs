//! The formats of `--output`. A new one is a module with a [`Sink`], and a line in the list below.

mod github;
mod human;
mod jsonl;
mod junit;
mod markdown;
mod sarif;

use std::fmt::Display;
use std::io;

use kratchet_workspace::change::FieldChange;

use super::{Diagnostic, Output};

macro_rules! formats {
    ($($(#[$attribute:meta])* $name:ident($sink:ty): $help:literal,)*) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
        pub enum Format {
            $($(#[$attribute])* #[value(help = $help)] $name,)*
        }

        impl Format {
            pub(super) fn sink(self) -> Box<dyn Sink> {
                match self {
                    $(Self::$name => Box::new(<$sink>::default()),)*
                }
            }
        }
    };
}

formats! {
    #[default]
    Human(human::Human): "Snippets of the source, and a summary",
    Jsonl(jsonl::Jsonl): "A JSON object on each line",
    Sarif(sarif::Sarif): "SARIF 2.1.0, for code scanning",
    Junit(junit::Junit): "JUnit XML, for test reports",
    Github(github::Github): "Annotations for GitHub Actions",
    Markdown(markdown::Markdown): "A comment for a pull request, or a job's summary",
}

/// Writes findings in one format.
pub(super) trait Sink: Send {
    /// Takes one thing that was examined, with its findings.
    fn subject(&mut self, out: &mut Output, subject: Subject<'_>) -> io::Result<()>;

    /// Writes what was held back. A format that has no room for the summary gives it to [`Output::aside`].
    fn finish(self: Box<Self>, out: &mut Output, ending: Ending<'_>) -> io::Result<()>;
}

pub struct Subject<'a> {
    pub file: &'a str,
    pub name: &'a dyn Display,
    pub diagnostics: &'a [Diagnostic<'a>],
    /// How it differs from its old edition.
    pub changes: &'a [FieldChange],
}

pub(super) struct Ending<'a> {
    pub summary: &'a dyn Display,
    /// About input that could not be read. They are printable, and have been told on standard error.
    pub errors: Vec<String>,
}
