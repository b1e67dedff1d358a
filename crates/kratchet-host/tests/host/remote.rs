use kratchet_host::Trust;
use kratchet_workspace::outside::RenderError;
use kratchet_workspace::settings::Remote;

use crate::server::Server;
use crate::yard::{Yard, assert_fails, assert_renders, build, config_map};

/// A server with a file, a chart repository and the git repository `org/base`.
fn served() -> (Yard, Server) {
    let yard = Yard::with(&[("../www/a.yaml", &config_map("file")), ("../www/org/base/a.yaml", &config_map("cloned"))]);
    let server = Server::of(yard.path("../www"));
    yard.write("../www/org/base/kustomization.yaml", "resources: [a.yaml]");
    yard.git("-C ../www/org/base init -b main");
    publish(&yard);
    yard.chart("../shop");
    yard.bare("helm package ../shop -d ../www");
    yard.bare(&format!("helm repo index ../www --url {}", server.url()));
    (yard, server)
}

fn publish(yard: &Yard) {
    yard.git("-C ../www/org/base add .").git("-C ../www/org/base commit -m change");
}

fn only(server: &Server) -> Remote {
    Remote::Hosts(vec![server.host.clone()])
}

fn build_with(yard: &Yard, remote: Remote, text: &str) -> Result<String, RenderError> {
    yard.write("kustomization.yaml", text);
    build(&yard.host_with(Trust { remote, ..Trust::default() }), &yard.path("."), "")
}

#[test]
#[ignore = "needs helm and kubectl"]
fn files_bases_and_charts_come_from_a_granted_host_and_the_tree_stays_as_it_is() {
    let (yard, server) = served();
    let text = "resources: [URL/a.yaml, 'URL/org/base?ref=main']\n\
                helmCharts: [{name: shop, repo: 'URL', version: 1.0.0, releaseName: r}]";
    let text = text.replace("URL", &server.url());
    assert_fails(build_with(&yard, Remote::Hosts(vec!["a.invalid".into()]), &text), "--allow-remote");
    assert!(!server.was_asked());
    for remote in [Remote::Anywhere(true), only(&server), Remote::Hosts(vec!["127.0.0.1".into()])] {
        let built = build_with(&yard, remote, &text);
        ["file", "cloned", "plain"].iter().for_each(|name| assert_renders(built.clone(), name));
    }
    assert!(!yard.path("charts").exists());
}

#[test]
#[ignore = "needs helm and kubectl"]
fn a_named_host_cannot_lead_on_to_another() {
    let (yard, server) = served();
    let other = Server::of(yard.path("../www"));
    yard.write("../www/org/base/kustomization.yaml", &format!("components: ['{}/org/base']", other.url()));
    publish(&yard);
    assert_fails(build_with(&yard, only(&server), &format!("resources: ['{}/org/base']", server.url())), &other.host);

    let references = "info/refs?service=git-upload-pack";
    yard.write(&format!("../www/org/gone/{references}.moved"), &format!("{}/org/base/{references}", other.url()));
    assert_fails(build_with(&yard, only(&server), &format!("components: ['{}/org/gone']", server.url())), &other.host);

    // Go asks loopback past any proxy, so only the kernel can stop these.
    if cfg!(target_os = "linux") {
        yard.write("../www/b.yaml.moved", &format!("{}/a.yaml", other.url()));
        yard.bare(&format!("helm repo index ../www --url {}", other.url()));
        for text in ["patches: [{path: 'URL/b.yaml'}]", "helmCharts: [{name: shop, repo: 'URL'}]"] {
            assert_fails(build_with(&yard, only(&server), &text.replace("URL", &server.url())), "permission denied");
        }
    }
    assert!(!other.was_asked());
}

#[test]
#[ignore = "needs helm and kubectl"]
fn an_open_network_opens_nothing_else() {
    let (yard, server) = served();
    let open = |text: &str| build_with(&yard, Remote::Anywhere(true), &text.replace("URL", &server.url()));
    yard.script("run", "");
    assert_fails(open("components: ['URL/org/base?ref=--upload-pack=$YARD/repo/run']"), "git do more than it may");
    assert_fails(open("resources: ['file://$YARD/www/org/base']"), "is not fetched");
    assert_fails(open(&format!("resources: ['ssh://git@{}/org/base']", server.host)), "--allow-remote=127.0.0.1");
    assert!(!yard.is_marked());

    yard.chart("../www/org/base/charts/shop");
    yard.write("../www/org/base/kustomization.yaml", "helmCharts: [{name: shop, releaseName: r}]");
    publish(&yard);
    assert_renders(open("resources: ['URL/org/base']"), "plain");
    yard.link("../www/org/base/charts/shop/token", yard.path("../token").to_str().unwrap());
    publish(&yard);
    assert_fails(open("resources: ['URL/org/base']"), "a link that leads out");
}
