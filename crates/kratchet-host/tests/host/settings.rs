use kratchet_host::{Host, Trust};
use kratchet_workspace::outside::Files;
use kratchet_workspace::settings::{Chart, Remote, Settings};

use crate::server::Server;
use crate::yard::{SECRET, Yard, assert_fails, words};

fn with_helm(yard: &Yard, arguments: &str) -> Settings {
    let arguments = arguments.replace("$REPO", yard.path(".").to_str().unwrap());
    let chart = Chart { chart: yard.path("shop"), args: words(&arguments), ..Chart::default() };
    Settings { helm: vec![chart], folder: yard.path("."), ..Settings::default() }
}

#[test]
fn what_grants_more_is_taken_out_with_its_key_and_the_flag() {
    let yard = Yard::with(&[]);
    let plain = || with_helm(&yard, "");
    let cases = [
        ("`helm.args` has --post-renderer,", with_helm(&yard, "--set a=b --post-renderer ./run")),
        ("`helm.args` has --set-file,", with_helm(&yard, "--set-file=a=$REPO/a")),
        ("`helm.args` has --password,", with_helm(&yard, "--password=hunter2")),
        ("`helm.args` has a word that is no flag", with_helm(&yard, "--debug hunter2")),
        ("`helm.args` has --name-template,", with_helm(&yard, "--name-template={{env\"TOKEN\"}}")),
        ("`helm.args` has --set,", with_helm(&yard, "--set")),
        ("`helm.args` has -f with", with_helm(&yard, "-f$REPO/a,$REPO/../token")),
        (
            "`helm.args` has --values with http://a.invalid/b,",
            with_helm(&yard, "--values http://u:hunter2@a.invalid/b"),
        ),
        ("`kustomize-args` has --enable-exec,", Settings { kustomize_args: words("--enable-exec"), ..plain() }),
        ("`kustomize-args` has --helm-command,", Settings { kustomize_args: words("--helm-command ./a"), ..plain() }),
        ("`kustomize-args` has -o,", Settings { kustomize_args: words("-o a"), ..plain() }),
        ("`allow-remote`", Settings { allow_remote: Remote::Anywhere(true), ..plain() }),
        ("`schema-locations`", Settings { schema_locations: words("https://a.invalid/"), ..plain() }),
        ("`schema-locations`", Settings { schema_locations: words("file://../{{.Group}}.json"), ..plain() }),
        ("`schema-cache`", Settings { schema_cache: Some(yard.path("cache")), ..plain() }),
        ("`paths`", Settings { paths: vec![yard.path("../outside")], ..plain() }),
        ("`crds`", Settings { crds: vec![yard.path(".git")], ..plain() }),
        ("`kustomize`", Settings { kustomize: vec![yard.path("../outside")], ..plain() }),
        ("`packs`", Settings { packs: words("karmada ../token"), ..plain() }),
    ];
    let file = yard.path("kratchet.toml");
    for (what, mut settings) in cases {
        let trusting = yard.host_with(Trust { trusts_settings: true, ..Trust::default() });
        assert_eq!(trusting.admit(&file, &mut settings), [""; 0]);
        let [message] = &yard.host().admit(&file, &mut settings)[..] else { panic!("{what}") };
        assert!(message.contains(what) && message.ends_with("--trust") && !message.contains(SECRET), "{message}");
        assert_eq!(yard.host().admit(&file, &mut settings), [""; 0], "{what} is still there");
    }
}

#[test]
fn harmless_arguments_need_no_trust() {
    let yard = Yard::with(&[]);
    let mut settings = with_helm(&yard, "--set a=b --set-string=c=--post-renderer -f $REPO/a.yaml --no-hooks -aa/v1");
    settings.kustomize_args = words("--load-restrictor=LoadRestrictionsNone --enable-helm --reorder none");
    assert_eq!(yard.host().admit(&yard.path("kratchet.toml"), &mut settings), [""; 0]);
    assert_eq!((settings.helm[0].args.len(), settings.kustomize_args.len()), (7, 4));
}

#[test]
fn a_named_file_is_the_users_own_only_outside_the_repository() {
    let yard = Yard::with(&[("own.toml", ""), ("../own.toml", "")]);
    for (name, is_granted) in [("../own.toml", true), ("own.toml", false)] {
        let host = Host::new(Trust { paths: vec![yard.path(name)], ..Trust::default() });
        let mut settings = Settings { crds: vec![yard.path("../token")], ..with_helm(&yard, "") };
        assert_eq!(host.admit(&yard.path(name), &mut settings).is_empty(), is_granted);
        assert_eq!(host.read(&yard.path("../token")).is_ok(), is_granted);
    }
}

#[test]
fn a_schema_is_downloaded_only_from_a_granted_server() {
    let yard = Yard::with(&[("../www/a.json", "{}")]);
    let (server, other) = (Server::of(yard.path("../www")), Server::of(yard.path("../www")));
    yard.write("../www/b.json.moved", &format!("{}/a.json", other.url()));
    let url = format!("{}/a.json", server.url());
    assert_fails(yard.host().download(&url), "--allow-remote");
    assert!(!server.was_asked());

    let host = yard.host_with(Trust { schema_locations: vec![server.url()], ..Trust::default() });
    assert_eq!(host.download(&url).unwrap().unwrap(), b"{}");
    let host = yard.host_with(Trust { remote: Remote::Hosts(vec![server.host.clone()]), ..Trust::default() });
    assert_fails(host.download(&format!("{}/b.json", server.url())), "302");
    assert!(!other.was_asked());
}
