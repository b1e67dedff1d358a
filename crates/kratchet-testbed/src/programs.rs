use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// The patch release that stands for each minor one. conda-forge builds no other minor release in kratchet's range.
const BUILDS: [&str; 7] = ["1.25.3", "1.29.4", "1.30.3", "1.31.4", "1.32.3", "1.33.4", "1.34.3"];

/// The two binaries of a server.
#[derive(Clone, Debug)]
pub struct Programs {
    pub apiserver: PathBuf,
    pub etcd: PathBuf,
}

impl Programs {
    /// conda-forge's builds for a release such as `1.34` or `1.34.3`.
    ///
    /// `micromamba` installs them on first use into `$KUBE_TOOLS`, or else `~/.cache/kube-tools`.
    pub fn of_release(release: &str) -> Result<Self> {
        let home = || env::home_dir().map(|home| home.join(".cache/kube-tools"));
        let cache = env::var_os("KUBE_TOOLS").map(PathBuf::from).or_else(home).context("set KUBE_TOOLS to a folder")?;
        let version = build_of(release)?;
        Ok(Self {
            apiserver: installed(&cache, version, &format!("kubernetes-server={version}"), "kube-apiserver")?,
            etcd: installed(&cache, "etcd", "etcd", "etcd")?,
        })
    }
}

fn build_of(release: &str) -> Result<&str> {
    let release = release.trim_start_matches('v');
    let numbers: Vec<&str> = release.split('.').collect();
    if numbers.len() == 3 && numbers.iter().all(|number| number.parse::<u16>().is_ok()) {
        return Ok(release);
    }
    let build = BUILDS.into_iter().find(|build| build.rsplit_once('.').is_some_and(|(minor, _)| minor == release));
    build.with_context(|| format!("no build of Kubernetes {release} is known; there are {}", BUILDS.join(", ")))
}

fn installed(cache: &Path, folder: &str, package: &str, program: &str) -> Result<PathBuf> {
    // Tests run side by side, and none may start a program that another is still unpacking.
    fs::create_dir_all(cache).with_context(|| format!("creating {}", cache.display()))?;
    let lock = File::create(cache.join(format!("{folder}.lock")))?;
    lock.lock()?;
    let prefix = cache.join(folder);
    let path = prefix.join("bin").join(program);
    if !path.exists() {
        let mut command = Command::new("micromamba");
        command.args(["create", "--quiet", "--yes", "--override-channels", "--channel", "conda-forge", "--prefix"]);
        let output = command.arg(&prefix).arg(package).output();
        let output = output.with_context(|| format!("{} is missing, and micromamba cannot be run", path.display()))?;
        let log = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success() && path.exists(), "micromamba could not install {package}:\n{log}");
    }
    Ok(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_minor_release_gets_its_known_build() {
        assert_eq!(build_of("1.34").unwrap(), "1.34.3");
        assert_eq!(build_of("v1.34.1").unwrap(), "1.34.1");
        assert!(build_of("1.3").unwrap_err().to_string().contains("1.25.3, 1.29.4"));
    }
}
