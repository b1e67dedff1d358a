use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use kratchet_core::Release;
use kratchet_host::{Host, Trust};
use kratchet_workspace::outside::{HelmJob, KustomizeJob, RenderError, Renderer};
use kratchet_workspace::settings::Remote;

pub const SECRET: &str = "hunter2";

/// A repository in `repo`, beside a file and a folder that are not its own. Names lead from the repository.
pub struct Yard(tempfile::TempDir);

impl Yard {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let yard = Self(tempfile::tempdir_in(std::env::temp_dir().canonicalize().unwrap()).unwrap());
        yard.write("../token", &format!("token: {SECRET}\n"));
        yard.write("../outside/kustomization.yaml", "resources: [a.yaml]");
        yard.write("../outside/a.yaml", &config_map(SECRET));
        files.iter().for_each(|(name, text)| yard.write(name, text));
        yard.git("init -b main");
        yard.write(".git/token", &format!("token: {SECRET}\n"));
        yard
    }

    pub fn path(&self, name: &str) -> PathBuf {
        path_clean::clean(self.0.path().join("repo").join(name))
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text.replace("$YARD", self.0.path().to_str().unwrap())).unwrap();
    }

    pub fn link(&self, name: &str, target: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        symlink(target, self.path(name)).unwrap();
    }

    /// A script that leaves the marker, and then does `rest`.
    pub fn script(&self, name: &str, rest: &str) {
        self.write(name, &format!("#!/bin/sh\n: > $YARD/marker\n{rest}\n"));
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }

    pub fn is_marked(&self) -> bool {
        self.path("../marker").exists()
    }

    /// A chart whose ConfigMap is named by the value `name`, and holds all its other files.
    pub fn chart(&self, folder: &str) {
        let name = folder.rsplit('/').next().filter(|name| *name != ".").unwrap_or("top");
        self.write(&format!("{folder}/Chart.yaml"), &format!("apiVersion: v2\nname: {name}\nversion: 1.0.0"));
        self.write(&format!("{folder}/values.yaml"), "name: plain");
        let data = "data:\n  all: {{ (.Files.Glob \"**token\").AsConfig | quote }}\n";
        self.write(&format!("{folder}/templates/map.yaml"), &(config_map("{{ .Values.name }}") + data));
    }

    /// Runs a program with no guard.
    pub fn bare(&self, words: &str) -> Output {
        let mut words = words.split_whitespace();
        let mut command = Command::new(words.next().unwrap());
        fs::create_dir_all(self.path(".")).unwrap();
        command.args(words).current_dir(self.path(".")).env("HOME", self.path("../home"));
        command.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_TERMINAL_PROMPT", "0").env("no_proxy", "127.0.0.1");
        command.output().unwrap()
    }

    /// Builds with no guard. A Kustomize that knows no Helm 4 is told that it has Helm 3.
    pub fn bare_build(&self, words: &str) -> Output {
        self.write("../helm", "#!/bin/sh\n[ $1 = version ] && exec echo v3.0.0\nexec helm \"$@\"");
        fs::set_permissions(self.path("../helm"), fs::Permissions::from_mode(0o755)).unwrap();
        let program = if has_kustomize() { "kustomize build" } else { "kubectl kustomize" };
        self.bare(&format!("{program} --enable-helm --helm-command ../helm {words}"))
    }

    pub fn git(&self, words: &str) -> &Self {
        let ran = self.bare(&format!("git -c user.name=test -c user.email=test@example.com {words}"));
        assert!(ran.status.success(), "git {words}: {}", String::from_utf8_lossy(&ran.stderr));
        self
    }

    pub fn commit(&self) -> &Self {
        self.git("add .").git("commit -m change")
    }

    pub fn host(&self) -> Host {
        self.host_with(Trust::default())
    }

    pub fn host_with(&self, mut trust: Trust) -> Host {
        trust.paths.push(self.path("."));
        Host::new(trust)
    }

    /// The others have no cache, and so do all anew.
    pub fn host_with_cache(&self, remote: Remote) -> Host {
        self.host_with(Trust { remote, cache: Some(self.path("../cache")), ..Trust::default() })
    }

    /// What lies in a part of that cache.
    pub fn cached(&self, part: &str) -> Vec<PathBuf> {
        self.path("../cache/v1").join(part).read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
    }
}

pub fn has_kustomize() -> bool {
    Command::new("kustomize").arg("version").output().is_ok()
}

pub fn config_map(name: &str) -> String {
    format!("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {name}\n")
}

pub fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(str::to_owned).collect()
}

pub fn build(tree: &impl Renderer, folder: &Path, arguments: &str) -> Result<String, RenderError> {
    tree.kustomize(&KustomizeJob { folder, stand_ins: &[], arguments: &words(arguments) })
}

pub fn template(tree: &impl Renderer, chart: &Path, arguments: &str) -> Result<String, RenderError> {
    let arguments = &words(arguments);
    let release = Release::NEWEST;
    tree.helm(&HelmJob {
        chart,
        release_name: "r",
        namespace: "n",
        values: &[],
        arguments,
        release,
        patch: 0,
        api_versions: &[],
        installation: None,
        hides_secrets: false,
    })
}

#[track_caller]
pub fn assert_fails<T: std::fmt::Debug>(result: Result<T, impl ToString>, cause: &str) {
    let message = result.map_err(|error| error.to_string()).unwrap_err();
    assert!(message.contains(cause) && !message.contains(SECRET), "expected {cause:?} in: {message}");
}

#[track_caller]
pub fn assert_renders(result: Result<String, RenderError>, name: &str) {
    let text = result.unwrap();
    assert!(text.contains(&format!("name: {name}\n")) && !text.contains(SECRET), "expected {name} in: {text}");
}
