//! `kratchet completions` and `kratchet man`, both made from the flags.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Context;
use clap::CommandFactory;

use crate::{Command, Status};

#[derive(clap::Args)]
pub struct CompletionsArguments {
    shell: clap_complete::Shell,
}

#[derive(clap::Args)]
pub struct ManArguments {
    /// The folder for the pages, such as ~/.local/share/man/man1
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn completions(arguments: &CompletionsArguments) -> anyhow::Result<Status> {
    // The generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut Command::command(), "kratchet", &mut script);
    io::stdout().write_all(&script)?;
    Ok(Status::Clean)
}

pub fn man(ManArguments { folder }: &ManArguments) -> anyhow::Result<Status> {
    let written = std::fs::create_dir_all(folder).and_then(|()| clap_mangen::generate_to(Command::command(), folder));
    written.with_context(|| format!("cannot write to {}", folder.display()))?;
    Ok(Status::Clean)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Flags are added late, and a doc comment on their struct would then replace the summary.
    #[test]
    fn each_command_keeps_its_summary() {
        for command in Command::command().get_subcommands() {
            let mut built = command.clone();
            built.build();
            assert!(command.get_about().is_some() && built.get_about() == command.get_about(), "{command}");
        }
    }

    #[test]
    fn the_help_of_each_command_has_examples_that_parse() {
        for command in Command::command().get_subcommands() {
            let start = format!("kratchet {}", command.get_name());
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let examples: Vec<_> = help.lines().filter_map(|line| Some(&line[line.find(&start)?..])).collect();
            assert!(!examples.is_empty(), "{start} has no example");
            for example in examples {
                let words = shlex::split(example).unwrap().into_iter().take_while(|it| !it.starts_with(['>', '|']));
                Command::command().try_get_matches_from(words).unwrap_or_else(|error| panic!("{example}: {error}"));
            }
        }
    }
}
