//! Compares the YAML scanner with its oracle on each YAML file in the folders that are named.

use std::process::ExitCode;

fn main() -> ExitCode {
    let files = std::env::args().skip(1).flat_map(walkdir::WalkDir::new).flatten();
    let (mut compared, mut differing) = (0, 0);
    for file in files.filter(|file| file.path().extension().is_some_and(|it| it == "yaml" || it == "yml")) {
        let Ok(text) = std::fs::read_to_string(file.path()) else { continue };
        compared += 1;
        if let Some(difference) = kratchet_fuzz::yaml::disagreement(&text) {
            differing += 1;
            println!("{}: {difference:.300}", file.path().display());
        }
    }
    println!("{differing} of {compared} files are read differently");
    if differing == 0 && compared > 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
