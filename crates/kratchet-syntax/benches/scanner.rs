//! Times the scanner, from text to trees, beside `libyaml-safer`, from text to events. Both run on one core.
//!
//! `cargo bench --package kratchet-syntax --bench scanner -- DIR`, with the absolute path of a folder of YAML files.

use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;

use kratchet_syntax::read;
use libyaml_safer::Parser;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const TARGET: f64 = 8.0;
const ROUNDS: usize = 9;

fn scan(text: &str) {
    read::documents(text).for_each(|document| drop(black_box(document.parse())));
}

fn drop_events(text: &str) {
    let mut parser = Parser::new();
    parser.set_input(text.as_bytes());
    parser.map_while(Result::ok).for_each(|event| drop(black_box(event)));
}

fn main() -> ExitCode {
    let folders = std::env::args().skip(1).filter(|argument| !argument.starts_with('-'));
    let files = folders.flat_map(walkdir::WalkDir::new).flatten();
    let files = files.filter(|file| file.path().extension().is_some_and(|it| it == "yaml" || it == "yml"));
    let mut texts: Vec<_> = files.filter_map(|file| std::fs::read_to_string(file.path()).ok()).collect();
    texts.retain(|text| read::documents(text).all(|document| document.parse().is_ok()));
    let megabytes = texts.iter().map(String::len).sum::<usize>() as f64 / 1e6;

    let speed_of = |read: fn(&str)| {
        let start = Instant::now();
        texts.iter().for_each(|text| read(text));
        megabytes / start.elapsed().as_secs_f64()
    };
    let (ours, theirs): (Vec<_>, Vec<_>) = (0..ROUNDS).map(|_| (speed_of(scan), speed_of(drop_events))).unzip();
    let [ours, theirs] = [ours, theirs].map(|mut speeds| *speeds.select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1);
    let ratio = ours / theirs;
    println!(
        "the scanner, on {megabytes:.1} MB: {ours:.0} MB/s to trees, against {theirs:.1} MB/s to events; \
         {ratio:.1} times as fast, and the target is {TARGET}"
    );
    if ratio >= TARGET { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
