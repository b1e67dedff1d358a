use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};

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
        files.iter().for_each(|(name, content)| sandbox.write(name, content));
        sandbox
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }

    pub fn git(&self, words: &str) -> &Self {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]).args(words.split_whitespace());
        let ran = git.env("GIT_CONFIG_GLOBAL", "/dev/null").current_dir(self.path()).output().unwrap();
        assert!(ran.status.success(), "git {words}: {}", String::from_utf8_lossy(&ran.stderr));
        self
    }

    /// Commits the files to `main`, and starts a branch from there.
    pub fn on_a_branch(self) -> Self {
        self.git("init -b main").git("add .").git("commit -m first").git("switch -c change");
        self
    }

    /// Runs the command with no other program to be found.
    pub fn run_alone(&self, words: &str) -> Ran {
        command(self.path(), words).env("PATH", "").output().unwrap().into()
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn run(&self, words: &str) -> Ran {
        run_in(self.path(), words, "")
    }
}

/// Each test runs in a thread of its own, so this is its folder, and goes when it ends.
pub fn own_cache() -> std::path::PathBuf {
    thread_local!(static CACHE: tempfile::TempDir = tempfile::tempdir().unwrap());
    CACHE.with(|folder| folder.path().to_owned())
}

pub fn command(folder: impl AsRef<Path>, words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kratchet"));
    command.args(words.split_whitespace()).current_dir(folder).env_remove("CLICOLOR_FORCE");
    command.env("XDG_CACHE_HOME", own_cache());
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub fn run_in(folder: impl AsRef<Path>, words: &str, stdin: &str) -> Ran {
    let mut child = command(folder, words).spawn().unwrap();
    child.stdin.take().unwrap().write_all(stdin.as_bytes()).unwrap();
    child.wait_with_output().unwrap().into()
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Ran {
    pub fn lines(&self) -> Vec<serde_json::Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// `name:verdict` and the rules of its causes, for each line of `--output jsonl`.
    pub fn rulings(&self) -> Vec<String> {
        let brief = |line: &serde_json::Value| {
            let rules: String =
                line["causes"].as_array().unwrap().iter().map(|it| format!(":{}", it["rule"])).collect();
            format!("{}:{}{rules}", line["name"], line["verdict"]).replace('"', "")
        };
        self.lines().iter().map(brief).collect()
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

/// Its selector, which cannot change, is `app: LABEL`.
pub fn deployment(name: &str, label: &str) -> String {
    format!(
        "apiVersion: apps/v1
kind: Deployment
metadata:
  name: {name}
spec:
  selector:
    matchLabels:
      app: {label}
  template:
    metadata:
      labels: {{app: {label}}}
    spec:
      containers: [{{name: web, image: nginx}}]
"
    )
}

/// The `PATH` with the built programs in front.
pub fn path_with_kratchet() -> std::ffi::OsString {
    let built = Path::new(env!("CARGO_BIN_EXE_kratchet")).parent().unwrap().to_owned();
    let others = std::env::var_os("PATH").unwrap_or_default();
    std::env::join_paths([built].into_iter().chain(std::env::split_paths(&others))).unwrap()
}
