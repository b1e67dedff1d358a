use std::path::PathBuf;
use std::{fs, thread};

use flate2::Compression;
use flate2::write::GzEncoder;
use kratchet_host::Trust;
use kratchet_workspace::outside::{Files, RemoteChart, RenderError, Renderer};
use kratchet_workspace::settings::Remote;

use crate::registry::{assert_needs_naming, fetches_with_logins};
use crate::server::Server;
use crate::yard::{SECRET, Yard, assert_fails, assert_renders, build, config_map, template};

pub const OPEN: Remote = Remote::Anywhere(true);
pub const CLOSED: Remote = Remote::Anywhere(false);

/// Packs the chart `shop`, whose ConfigMap is named `vVERSION`.
pub fn pack(yard: &Yard, version: &str) {
    yard.chart("../shop");
    yard.write("../shop/values.yaml", &format!("name: v{version}"));
    assert!(yard.bare(&format!("helm package ../shop -d ../www --version {version}")).status.success());
    assert!(yard.bare("helm repo index ../www").status.success());
}

pub fn shop(repository: &str, version: &str) -> RemoteChart {
    let version = Some(version.to_owned());
    RemoteChart { repository: repository.into(), name: "shop".into(), version, digest: None, is_in_git: false }
}

/// In a run of its own.
pub fn render(yard: &Yard, remote: Remote, chart: &RemoteChart) -> Result<String, RenderError> {
    let host = yard.host_with_cache(remote);
    template(&host, &host.fetch_chart(chart)?, "")
}

fn served() -> (Yard, Server) {
    let yard = Yard::with(&[("a.yaml", "")]);
    pack(&yard, "1.0.0");
    let server = Server::of(yard.path("../www"));
    (yard, server)
}

#[test]
#[ignore = "needs helm"]
fn a_version_is_fetched_once_and_a_range_whenever_the_network_is_open() {
    let (yard, server) = served();
    let (exact, range) = (shop(&server.url(), "1.0.0"), shop(&server.url(), "1.x"));
    assert_fails(render(&yard, CLOSED, &exact), "for the chart shop 1.0.0; let it be fetched with --allow-remote");
    assert!(!server.was_asked());
    [&exact, &range].iter().for_each(|chart| assert_renders(render(&yard, OPEN, chart), "v1.0.0"));
    server.take_requests();

    pack(&yard, "1.1.0");
    for (remote, chart) in [(CLOSED, &exact), (OPEN, &exact), (CLOSED, &range)] {
        assert_renders(render(&yard, remote, chart), "v1.0.0");
    }
    assert_eq!(server.take_requests(), [""; 0]);
    [OPEN, CLOSED].into_iter().for_each(|remote| assert_renders(render(&yard, remote, &range), "v1.1.0"));
    assert_fails(render(&yard, CLOSED, &shop(&format!("{}/other", server.url()), "1.0.0")), "--allow-remote");
}

#[test]
#[ignore = "needs helm"]
fn the_work_tree_and_the_base_share_each_index_and_chart_and_read_no_other() {
    let (yard, server) = served();
    pack(&yard, "1.1.0");
    let host = yard.commit().host_with_cache(Remote::Hosts(vec![server.host.clone()]));
    let base = host.base("main", &yard.path(".")).unwrap();
    let (now, before): (&dyn Renderer, &dyn Renderer) = (&host, &base);
    thread::scope(|scope| {
        for (tree, version) in [(now, "1.0.0"), (before, "1.0.0"), (now, "1.1.0"), (before, "1.1.0")] {
            let chart = shop(&server.url(), version);
            scope.spawn(move || tree.fetch_chart(&chart).unwrap());
        }
    });
    assert_eq!(server.take_requests(), ["index.yaml", "shop-1.0.0.tgz", "shop-1.1.0.tgz"]);
    let values = base.fetch_chart(&shop(&server.url(), "1.1.0")).unwrap().join("values.yaml");
    assert_eq!(base.read(&values).unwrap(), "name: v1.1.0");
    assert_fails(yard.host_with_cache(CLOSED).read(&values), "outside the repository");
}

#[test]
#[ignore = "needs helm"]
fn two_runs_share_the_cache() {
    let (yard, server) = served();
    let chart = shop(&server.url(), "1.0.0");
    thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| assert_renders(render(&yard, OPEN, &chart), "v1.0.0"));
        }
    });
    assert_eq!((yard.cached("sources").len(), yard.cached("drafts").len()), (1, 0));
}

#[test]
#[ignore = "needs helm"]
fn a_chart_that_cannot_be_had_is_named_with_the_cause_and_leaves_nothing() {
    let (yard, server) = served();
    let with_login = format!("http://me:{SECRET}@{}", server.host);
    let fetch = |version| render(&yard, OPEN, &shop(&with_login, version));
    assert_fails(fetch("2.0.0"), &format!("cannot fetch the chart shop 2.0.0 from {}: it is not there", server.url()));
    yard.write("../www/shop-1.0.0.tgz.cut", "");
    assert_fails(fetch("1.0.0"), "the server broke off");
    yard.write("../www/index.yaml.cut", "");
    assert_fails(fetch("1.0.0"), "the server broke off");
    fs::remove_dir_all(yard.path("../www")).unwrap();
    assert_fails(fetch("1.0.0"), "its index cannot be had");
    assert_eq!(yard.cached("sources"), Vec::<PathBuf>::new());
}

#[test]
#[ignore = "needs helm"]
fn a_login_goes_only_to_a_named_host() {
    if fetches_with_logins() {
        return;
    }
    let (yard, server) = served();
    yard.write("../www/login", &format!("me:{SECRET}"));
    assert_renders(render(&yard, OPEN, &shop(&format!("http://me:{SECRET}@{}", server.host), "1.0.0")), "v1.0.0");
    assert!(
        yard.bare(&format!("helm repo add own {} --username me --password {SECRET}", server.url())).status.success()
    );
    assert_needs_naming(&yard, &server.host, &server.url());
}

#[test]
#[ignore = "needs helm"]
fn a_digest_is_checked_in_the_cache_too() {
    let (yard, server) = served();
    let index = fs::read_to_string(yard.path("../www/index.yaml")).unwrap();
    let right = index.lines().find_map(|line| line.trim().strip_prefix("digest: ")).unwrap();
    let pinned = |hash: &str| RemoteChart { digest: Some(format!("sha256:{hash}")), ..shop(&server.url(), "1.0.0") };
    assert_renders(render(&yard, OPEN, &pinned(right)), "v1.0.0");
    assert_fails(render(&yard, OPEN, &pinned(&"0".repeat(64))), &format!("its digest is sha256:{right}"));
    assert_fails(render(&yard, CLOSED, &pinned(&"0".repeat(64))), "--allow-remote");
    assert_renders(render(&yard, CLOSED, &pinned(right)), "v1.0.0");

    fs::write(yard.cached("sources")[0].join("values.yaml"), "name: altered").unwrap();
    assert_fails(render(&yard, CLOSED, &pinned(right)), "--allow-remote");
    [OPEN, CLOSED].into_iter().for_each(|remote| assert_renders(render(&yard, remote, &pinned(right)), "v1.0.0"));
}

#[test]
#[ignore = "needs helm"]
fn an_archive_stays_in_its_folder_and_within_the_limit() {
    let (yard, server) = served();
    let fetch = |name: &str, kind: tar::EntryType, size: usize| {
        let file = fs::File::create(yard.path("../www/shop-1.0.0.tgz")).unwrap();
        let mut archive = tar::Builder::new(GzEncoder::new(file, Compression::none()));
        archive.append_dir_all("shop", yard.path("../shop")).unwrap();
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_entry_type(kind);
        header.set_link_name("../values.yaml").unwrap();
        header.set_size(size as u64);
        header.set_cksum();
        archive.append(&header, &vec![0; size][..]).unwrap();
        archive.into_inner().unwrap().finish().unwrap();
        yard.host_with_cache(OPEN).fetch_chart(&shop(&server.url(), "1.x"))
    };
    assert_fails(fetch("shop/../out", tar::EntryType::Regular, 1), "a path in its archive leads out");
    assert_fails(fetch("shop/large", tar::EntryType::Regular, 101 << 20), "over the limit of 100 MiB");
    assert!(fetch("shop/link", tar::EntryType::Symlink, 0).unwrap().join("link").symlink_metadata().is_err());
}

#[test]
#[ignore = "needs helm"]
fn a_cache_that_cannot_be_written_or_that_git_tracks_is_done_without() {
    let (yard, server) = served();
    let chart = shop(&server.url(), "1.0.0");
    let fetch = |remote, cache: &str| {
        let host = yard.host_with(Trust { remote, cache: Some(yard.path(cache)), ..Trust::default() });
        let base = host.base("main", &yard.path(".")).unwrap();
        template(&base, &base.fetch_chart(&chart)?, "")
    };
    yard.commit();
    assert_renders(fetch(OPEN, "../token/cache"), "v1.0.0");
    [OPEN, CLOSED].into_iter().for_each(|remote| assert_renders(fetch(remote, ".cache"), "v1.0.0"));
    yard.git("add --force .cache");
    assert_fails(fetch(CLOSED, ".cache"), "--allow-remote");
}

#[test]
#[ignore = "needs helm"]
fn a_chart_in_git_is_found_by_branch_tag_range_and_commit() {
    let (yard, server) = served();
    let git = |words: &str| _ = yard.git(&format!("-C ../www/org/charts {words}"));
    let publish = |name: &str| {
        yard.write("../www/org/charts/shop/values.yaml", &format!("name: {name}"));
        ["add .", "commit -m change", &format!("tag {name}")].into_iter().for_each(git);
    };
    let at = |name: &str| RemoteChart { is_in_git: true, ..shop(&format!("{}/org/charts", server.url()), name) };
    yard.chart("../www/org/charts/shop");
    git("init -b main");
    publish("v1.0.0");
    let commit = fs::read_to_string(yard.path("../www/org/charts/.git/refs/heads/main")).unwrap();
    let names = ["main", "^1.0", "v1.0.0", commit.trim()];
    names.iter().for_each(|name| assert_renders(render(&yard, OPEN, &at(name)), "v1.0.0"));
    publish("v1.1.0");
    for (name, now) in names.iter().zip(["v1.1.0", "v1.1.0", "v1.0.0", "v1.0.0"]) {
        assert_renders(render(&yard, CLOSED, &at(name)), "v1.0.0");
        assert_renders(render(&yard, OPEN, &at(name)), now);
    }
    assert_fails(render(&yard, OPEN, &at("gone")), "couldn't find remote ref gone");
    assert_fails(render(&yard, OPEN, &RemoteChart { name: "db".into(), ..at("main") }), "no chart at that path");
    assert_fails(render(&yard, OPEN, &RemoteChart { name: "../..".into(), ..at("main") }), "leads out");
    yard.link("../www/org/charts/shop/token", yard.path("a.yaml").to_str().unwrap());
    publish("v1.2.0");
    assert_fails(render(&yard, OPEN, &at("main")), "a link leads out");
}

#[test]
#[ignore = "needs helm and kubectl"]
fn a_kustomization_finds_its_charts_and_bases_in_the_cache() {
    let (yard, server) = served();
    yard.write("../www/org/base/app/a.yaml", &config_map("cloned"));
    yard.write("../www/org/base/app/kustomization.yaml", "resources: [a.yaml]");
    yard.git("-C ../www/org/base init -b main").git("-C ../www/org/base add .").git("-C ../www/org/base commit -m a");
    let text = "resources: ['URL/org/base//app?ref=main']\nhelmCharts: [{name: shop, repo: 'URL', version: 1.0.0, releaseName: r}]";
    yard.write("kustomization.yaml", &text.replace("URL", &server.url()));
    let built = |remote| build(&yard.host_with_cache(remote), &yard.path("."), "");
    assert_fails(built(CLOSED), "--allow-remote");
    let first = built(OPEN);
    ["cloned", "v1.0.0"].iter().for_each(|name| assert_renders(first.clone(), name));
    fs::remove_dir_all(yard.path("../www")).unwrap();
    assert_eq!(built(CLOSED).unwrap(), first.unwrap());
    assert_renders(render(&yard, CLOSED, &shop(&server.url(), "1.0.0")), "v1.0.0");
}
