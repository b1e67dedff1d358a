//! Starts the user's programs with no more than they were granted.

mod gate;
mod kernel;
mod programs;
mod run;

use std::env::{join_paths, split_paths, var_os};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use gate::Gate;
use kernel::{Confinement, Paths};
pub use programs::{Needs, Program, Programs, on_path};
pub use run::Ran;

use crate::interrupt::Scratch;
use crate::trust::{Endpoint, Grants, Network};

const PROXIES: [&str; 6] = ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "https_proxy", "all_proxy"];
const PAST_PROXIES: [&str; 2] = ["NO_PROXY", "no_proxy"];
const CERTIFICATES: [&str; 4] = ["SSL_CERT_FILE", "SSL_CERT_DIR", "GIT_SSL_CAINFO", "GIT_SSL_CAPATH"];
/// There is no such port, so nothing is sent anywhere.
const BROKEN_PROXY: &str = "http://127.0.0.1:99999";

/// Where the programs of one render live: a scratch folder, and their way to the network.
pub struct Cell {
    scratch: Scratch,
    pub network: Network,
    gate: Option<Gate>,
    working_folder: PathBuf,
}

/// What a child gets beyond its cell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Leave {
    None,
    /// To fetch from a host that the user has named: the user's environment and files, for the login.
    Logins,
    /// The user has asked for a plugin or the like, which may need anything.
    All,
}

pub struct Launch {
    pub command: Command,
    confinement: Confinement,
}

impl Cell {
    pub fn new(grants: &Grants, network: Network) -> io::Result<Self> {
        let gate = matches!(network, Network::Hosts(_)).then(|| Gate::open(network.clone())).transpose()?;
        let cell = Self { scratch: Scratch::new()?, network, gate, working_folder: grants.working_folder.clone() };
        ["home", "tmp"].iter().try_for_each(|name| fs::create_dir(cell.path().join(name)))?;
        Ok(cell)
    }

    pub fn path(&self) -> &Path {
        self.scratch.path()
    }

    pub fn refused_host(&self) -> Option<&Endpoint> {
        self.gate.as_ref()?.refused()
    }

    pub fn launch(&self, program: &Program, leave: Leave) -> Launch {
        let (mut command, mut confinement) = (Command::new(&program.path), Confinement::default());
        let keeps_environment = leave != Leave::None || program.needs >= Needs::Environment;
        if !keeps_environment {
            let certificates = CERTIFICATES.iter().filter_map(|name| Some((name, var_os(name)?)));
            command.env_clear().envs(certificates).env("PATH", path_after(None)).env("HOME", self.path().join("home"));
        }
        command.current_dir(if keeps_environment { &self.working_folder } else { self.path() });
        command.env("TMPDIR", self.path().join("tmp"));
        if leave == Leave::All {
            return Launch { command, confinement };
        }

        command.env("HELM_PLUGINS", self.path().join("home/plugins")).env("GIT_TERMINAL_PROMPT", "0");
        self.set_proxies(&mut command);
        if leave == Leave::None {
            self.set_homes(&mut command);
        }
        if program.needs < Needs::Sockets {
            confinement.ports = self.ports();
        }
        if leave == Leave::None && program.needs == Needs::Nothing {
            let real = program.path.canonicalize().unwrap_or_default();
            let prefix = real.ancestors().nth(2).unwrap_or(&real);
            let libraries = ["lib", "libexec", "share/git-core"].map(|folder| prefix.join(folder));
            let certificates = CERTIFICATES.iter().filter_map(var_os).map(PathBuf::from);
            let readable = certificates.chain(libraries).chain([real]).collect();
            confinement.files = Some(Paths { readable, writable: self.path().to_owned() });
        }
        Launch { command, confinement }
    }

    /// Also where a wrapper keeps the user's environment, nothing of Helm's, git's or Docker's is the user's.
    fn set_homes(&self, command: &mut Command) {
        let home = self.path().join("home");
        for name in ["HELM_CONFIG_HOME", "HELM_CACHE_HOME", "HELM_DATA_HOME", "DOCKER_CONFIG"] {
            command.env(name, &home);
        }
        for name in ["HELM_REGISTRY_CONFIG", "HELM_REPOSITORY_CONFIG", "HELM_REPOSITORY_CACHE"] {
            command.env_remove(name);
        }
        command.env("KUBECONFIG", home.join("kubeconfig")).env("KUBERC", "off");
        command.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_ALLOW_PROTOCOL", "none");
    }

    fn set_proxies(&self, command: &mut Command) {
        if self.network == Network::Open {
            command.envs(PROXIES.iter().chain(&PAST_PROXIES).filter_map(|name| Some((name, var_os(name)?))));
        } else {
            let proxy = self.gate_url().unwrap_or_else(|| BROKEN_PROXY.to_owned());
            command.envs(PROXIES.map(|name| (name, &proxy))).envs(PAST_PROXIES.map(|name| (name, "")));
        }
    }

    pub fn gate_url(&self) -> Option<String> {
        self.gate.as_ref().map(|gate| format!("http://{}", gate.address))
    }

    /// That of the gate, and those of the named hosts that Go asks without a proxy.
    fn ports(&self) -> Option<Vec<u16>> {
        let hosts = match &self.network {
            Network::Closed => return Some(Vec::new()),
            Network::Open => return None,
            Network::Hosts(hosts) => hosts,
        };
        let direct = hosts.iter().filter_map(|name| Some((name, Endpoint::of(name).filter(Endpoint::is_loopback)?)));
        let ports = direct.map(|(name, endpoint)| (*name != endpoint.host).then_some(endpoint.port));
        ports.chain(self.gate.iter().map(|gate| Some(gate.address.port()))).collect()
    }
}

impl Launch {
    /// Whether the kernel keeps it from every socket and every file outside its cell.
    pub fn is_sealed(&self) -> bool {
        let Confinement { files, ports } = &self.confinement;
        files.is_some() && ports.as_ref().is_some_and(Vec::is_empty) && Confinement::is_enforced()
    }

    pub fn let_read(&mut self, paths: &[PathBuf]) {
        self.confinement.files.iter_mut().for_each(|files| files.readable.extend_from_slice(paths));
    }

    /// For git, which sends loopback through the gate too, and whose ssh and login helpers know no proxy.
    pub fn open_ports(&mut self) {
        self.confinement.ports = None;
    }

    pub fn run(mut self) -> io::Result<Ran> {
        run::run(&mut self.command, &self.confinement, run::LIMITS)
    }
}

/// The user's `PATH`, without what hangs on the working folder, and with the system's tools.
pub fn path_after(first: Option<PathBuf>) -> OsString {
    let path = var_os("PATH").unwrap_or_default();
    let users = split_paths(&path).filter(|folder| folder.is_absolute());
    join_paths(first.into_iter().chain(users).chain(["/usr/bin".into(), "/bin".into()])).unwrap_or_default()
}
