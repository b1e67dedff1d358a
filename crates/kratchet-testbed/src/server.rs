use std::fs::{self, File};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use serde_json::json;
use tempfile::TempDir;

use crate::{Client, Programs};

/// The plugins that a bare server lacks. They judge an object by others in the cluster, or add to it.
pub const PLUGINS_OFF: [&str; 13] = [
    "DefaultIngressClass",
    "DefaultStorageClass",
    "DefaultTolerationSeconds",
    "LimitRanger",
    "NamespaceLifecycle",
    "PersistentVolumeClaimResize",
    "PodSecurity",
    "Priority",
    "ResourceQuota",
    "RuntimeClass",
    "ServiceAccount",
    "StorageObjectInUseProtection",
    "TaintNodesByCondition",
];
const PATIENCE: Duration = Duration::from_secs(180);

/// A running kube-apiserver with its etcd. Dropping it ends both and deletes their data.
pub struct Server {
    // Fields drop in this order, so the processes end before their folder goes.
    processes: Vec<Process>,
    client: Client,
    flags: Vec<String>,
    folder: TempDir,
}

impl Server {
    /// Returns once a bare server is ready. `flags` go to kube-apiserver after the testbed's own.
    pub fn start(programs: &Programs, flags: &[&str]) -> Result<Self> {
        let bare = format!("--disable-admission-plugins={}", PLUGINS_OFF.join(","));
        Self::start_admitting(programs, &[&[bare.as_str()], flags].concat())
    }

    /// The same with all default admission plugins. No controller runs, so a namespace gets no `default` account and
    /// a quota no status unless the caller writes them.
    pub fn start_admitting(programs: &Programs, flags: &[&str]) -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("kratchet-testbed-").tempdir()?;
        let key = rcgen::KeyPair::generate()?;
        fs::write(folder.path().join("accounts.key"), key.serialize_pem())?;
        fs::write(folder.path().join("accounts.pub"), key.public_key_pem())?;
        let flags: Vec<String> = flags.iter().map(ToString::to_string).collect();
        let (processes, client) = launch(programs, folder.path(), &flags)?;
        Ok(Self { processes, client, flags, folder })
    }

    /// Starts again on the same data, which with a newer release is an upgrade. The port and the token change.
    pub fn restart(&mut self, programs: &Programs) -> Result<()> {
        self.processes.clear();
        (self.processes, self.client) = launch(programs, self.folder.path(), &self.flags)?;
        Ok(())
    }

    pub fn client(&self) -> &Client {
        &self.client
    }

    /// The file that gives kubectl or kratchet an administrator's access.
    pub fn kubeconfig(&self) -> PathBuf {
        self.folder.path().join("kubeconfig")
    }
}

fn launch(programs: &Programs, folder: &Path, flags: &[String]) -> Result<(Vec<Process>, Client)> {
    let [port, etcd_port, peer_port] = free_ports()?;
    let (etcd_url, peer_url) = (format!("http://127.0.0.1:{etcd_port}"), format!("http://127.0.0.1:{peer_port}"));
    grant_access(folder, port)?;

    let mut etcd = Command::new(&programs.etcd);
    etcd.arg("--data-dir").arg(folder.join("etcd")).args(["--listen-peer-urls", &peer_url]);
    etcd.args(["--listen-client-urls", &etcd_url, "--advertise-client-urls", &etcd_url]);
    let etcd = Process::spawn(etcd, folder.join("etcd.log"))?;

    let mut apiserver = Command::new(&programs.apiserver);
    for (flag, file) in [
        ("--cert-dir", "certs"),
        ("--token-auth-file", "tokens.csv"),
        ("--service-account-key-file", "accounts.pub"),
        ("--service-account-signing-key-file", "accounts.key"),
    ] {
        apiserver.arg(flag).arg(folder.join(file));
    }
    apiserver.args(["--etcd-servers", &etcd_url, "--secure-port", &port.to_string()]);
    apiserver.args(["--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none"]);
    apiserver.args(["--service-account-issuer=https://127.0.0.1", "--service-cluster-ip-range=10.96.0.0/12"]);
    apiserver.args(["--authorization-mode=AlwaysAllow", "--allow-privileged"]);
    apiserver.args(flags);
    let apiserver = Process::spawn(apiserver, folder.join("apiserver.log"))?;

    let mut processes = vec![apiserver, etcd];
    let client = await_readiness(&folder.join("kubeconfig"), &mut processes)?;
    Ok((processes, client))
}

/// All are held until all are known, so that they differ.
fn free_ports() -> Result<[u16; 3]> {
    let listeners = [(); 3].map(|()| TcpListener::bind("127.0.0.1:0"));
    let mut ports = [0; 3];
    for (port, listener) in ports.iter_mut().zip(&listeners) {
        *port = listener.as_ref().map_err(|error| anyhow!("no port on loopback: {error}"))?.local_addr()?.port();
    }
    Ok(ports)
}

fn grant_access(folder: &Path, port: u16) -> Result<()> {
    let random = ring::rand::generate(&ring::rand::SystemRandom::new()).map_err(|_| anyhow!("no random numbers"))?;
    let token = format!("{:032x}", u128::from_le_bytes(random.expose()));
    fs::write(folder.join("tokens.csv"), format!("{token},admin,admin,system:masters\n"))?;
    let cluster = json!({"server": format!("https://127.0.0.1:{port}"), "certificate-authority": folder.join("certs/apiserver.crt")});
    let kubeconfig = json!({
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": "testbed",
        "clusters": [{"name": "testbed", "cluster": cluster}],
        "users": [{"name": "admin", "user": {"token": token}}],
        "contexts": [{"name": "testbed", "context": {"cluster": "testbed", "user": "admin"}}],
    });
    Ok(fs::write(folder.join("kubeconfig"), kubeconfig.to_string())?)
}

fn await_readiness(kubeconfig: &Path, processes: &mut [Process]) -> Result<Client> {
    let start = Instant::now();
    loop {
        for process in &mut *processes {
            if let Some(status) = process.child.try_wait()? {
                bail!("the server ended with {status}; {}", process.last_words());
            }
        }
        // The certificate that the kubeconfig names appears only while the server starts.
        let client = Client::from_kubeconfig(kubeconfig).ok();
        if let Some(client) = client.filter(|client| client.get("/readyz").is_ok_and(|answer| answer.is_success())) {
            return Ok(client);
        }
        if start.elapsed() > PATIENCE {
            let logs: Vec<String> = processes.iter().map(Process::last_words).collect();
            bail!("the server is not ready after {PATIENCE:?}; {}", logs.join("\n"));
        }
        sleep(Duration::from_millis(200));
    }
}

struct Process {
    child: Child,
    log: PathBuf,
}

impl Process {
    fn spawn(mut command: Command, log: PathBuf) -> Result<Self> {
        let file = File::create(&log)?;
        let child = command.stdin(Stdio::null()).stdout(file.try_clone()?).stderr(file).spawn();
        Ok(Self { child: child.with_context(|| format!("starting {}", command.get_program().display()))?, log })
    }

    fn last_words(&self) -> String {
        let text = fs::read_to_string(&self.log).unwrap_or_default();
        let lines: Vec<&str> = text.lines().collect();
        let name = self.log.file_name().unwrap_or_default().display();
        format!("{name} ends with:\n{}", lines[lines.len().saturating_sub(8)..].join("\n"))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // An error means that it has ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
