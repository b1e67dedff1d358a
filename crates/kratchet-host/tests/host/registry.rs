use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, thread};

use kratchet_host::{Host, Trust};
use kratchet_workspace::outside::{RemoteChart, Renderer};
use kratchet_workspace::settings::Remote;

use crate::fetched_charts::{CLOSED, OPEN, pack, render, shop};
use crate::yard::{SECRET, Yard, assert_fails, assert_renders, build};

/// The user `me`, with the bcrypt of [`SECRET`].
const USERS: &str = "me:$2y$04$PSdYlQ1U7wkcWT/XMklQu.322Scu5qdSUE7gxbLRs5TUjVuX1nWJq";

struct Registry {
    process: Child,
    host: String,
}

impl Registry {
    fn start(yard: &Yard, more_settings: &str) -> Self {
        let host = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
        let settings = "version: 0.1\nstorage: {filesystem: {rootdirectory: $YARD/registry}}";
        yard.write("../registry.yaml", &format!("{settings}\nhttp: {{addr: '{host}'}}\n{more_settings}"));
        let mut command = Command::new("docker-registry");
        command.arg("serve").arg(yard.path("../registry.yaml")).stdout(Stdio::null()).stderr(Stdio::null());
        let mut registry = Self { process: command.spawn().unwrap(), host };
        while TcpStream::connect(&registry.host).is_err() {
            assert!(registry.process.try_wait().unwrap().is_none(), "the registry has ended");
            thread::sleep(Duration::from_millis(20));
        }
        registry
    }

    fn url(&self) -> String {
        format!("oci://{}/charts", self.host)
    }

    /// Gives its digest.
    fn push(&self, yard: &Yard, version: &str) -> String {
        pack(yard, version);
        let ran = yard.bare(&format!("helm push ../www/shop-{version}.tgz {} --plain-http", self.url()));
        let told = String::from_utf8([ran.stdout, ran.stderr].concat()).unwrap();
        told.lines().find_map(|line| line.strip_prefix("Digest: ")).expect(&told).to_owned()
    }
}

impl Drop for Registry {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[test]
#[ignore = "needs helm, kubectl and docker-registry"]
fn a_chart_comes_from_a_registry_by_version_range_and_digest_and_outlasts_it() {
    let yard = Yard::with(&[]);
    let registry = Registry::start(&yard, "");
    let (url, digest) = (registry.url(), registry.push(&yard, "1.0.0"));
    registry.push(&yard, "1.1.0");
    let pinned = |digest: &str| RemoteChart { digest: Some(digest.into()), ..shop(&url, "1.1.0") };
    let charts = [(shop(&url, "1.0.0"), "v1.0.0"), (shop(&url, "1.x"), "v1.1.0"), (pinned(&digest), "v1.0.0")];
    let named = Remote::Hosts(vec![registry.host.clone()]);
    for ((chart, name), remote) in charts.iter().zip([named, OPEN, OPEN]) {
        assert_renders(render(&yard, remote, chart), name);
    }
    let wrong = pinned(&format!("sha256:{}", "0".repeat(64)));
    for missing in [shop(&url, "2.0.0"), shop(&url, "2.x"), shop(&format!("{url}/other"), "1.x"), wrong] {
        assert_fails(render(&yard, OPEN, &missing), "it is not there");
    }

    drop(registry);
    charts.iter().for_each(|(chart, name)| assert_renders(render(&yard, CLOSED, chart), name));
    yard.write("kustomization.yaml", &format!("helmCharts: [{{name: shop, repo: '{url}', version: 1.0.0}}]"));
    assert_renders(build(&yard.host_with_cache(CLOSED), &yard.path("."), ""), "v1.0.0");
    assert_fails(render(&yard, OPEN, &shop(&url, "1.1.0")), "connection refused");
}

#[test]
#[ignore = "needs helm and docker-registry"]
fn a_login_to_a_registry_is_used_only_if_its_host_is_named() {
    if fetches_with_logins() {
        return;
    }
    let yard = Yard::with(&[("../users", USERS)]);
    let registry = Registry::start(&yard, "auth: {htpasswd: {realm: test, path: $YARD/users}}");
    let login = yard.bare(&format!("helm registry login {} -u me -p {SECRET} --plain-http", registry.host));
    assert!(login.status.success(), "{}", String::from_utf8_lossy(&login.stderr));
    registry.push(&yard, "1.0.0");
    assert_needs_naming(&yard, &registry.host, &registry.url());
}

/// Helm finds its logins by the environment, so the calling test runs again in a process with the yard's home.
pub fn assert_needs_naming(yard: &Yard, host: &str, url: &str) {
    let mut test = Command::new(env::current_exe().unwrap());
    test.args(["--ignored", "--exact", thread::current().name().unwrap()]);
    test.env_clear().env("PATH", env::var_os("PATH").unwrap()).env("HOME", yard.path("../home"));
    let ran = test.env("LOGIN_HOST", host).env("LOGIN_URL", url).output().unwrap();
    let told = String::from_utf8_lossy(&ran.stdout);
    assert!(ran.status.success() && told.contains("1 passed"), "{told}");
}

/// What a test does in that process. `false` in any other.
pub fn fetches_with_logins() -> bool {
    let (Ok(host), Ok(url)) = (env::var("LOGIN_HOST"), env::var("LOGIN_URL")) else { return false };
    let fetch = |remote| Host::new(Trust { remote, ..Trust::default() }).fetch_chart(&shop(&url, "1.0.0"));
    assert_fails(fetch(OPEN), "it needs a login");
    fetch(Remote::Hosts(vec![host])).unwrap();
    true
}
