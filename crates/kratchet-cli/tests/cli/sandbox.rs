use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

pub const PROJECT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// A folder of files to run the command in.
pub struct Sandbox(tempfile::TempDir);

pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn with(files: &[(&str, impl AsRef<[u8]>)]) -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        for (name, content) in files {
            let path = sandbox.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, content).unwrap();
        }
        sandbox
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn run(&self, words: &str) -> Ran {
        run_in(self.path(), words, "")
    }
}

pub fn command(folder: impl AsRef<Path>, words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kratchet"));
    command.args(words.split_whitespace()).current_dir(folder).env_remove("CLICOLOR_FORCE");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub fn run_in(folder: impl AsRef<Path>, words: &str, stdin: &str) -> Ran {
    let mut child = command(folder, words).spawn().unwrap();
    child.stdin.take().unwrap().write_all(stdin.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

impl Ran {
    pub fn lines(&self) -> Vec<serde_json::Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// `name:line:verdict` for each line of `--output jsonl`.
    pub fn verdicts(&self) -> Vec<String> {
        let brief = |line: &serde_json::Value| format!("{}:{}:{}", line["name"], line["line"], line["verdict"]);
        self.lines().iter().map(|line| brief(line).replace('"', "")).collect()
    }
}

pub fn config_map(name: &str) -> String {
    format!("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {name}\n")
}
