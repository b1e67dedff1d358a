use std::fs;
use std::io::ErrorKind;

use kratchet_workspace::outside::{Base, Files};

use crate::yard::{Yard, assert_fails, assert_renders, build, config_map, template};

#[test]
fn the_base_has_the_committed_files_under_the_same_paths_and_rules() {
    let yard = Yard::with(&[("a/old.yaml", "moved"), ("a/b.yaml", "before"), (".gitignore", "local*")]);
    yard.link("in", "a");
    yard.link("out", "../token");
    yard.commit().git("mv a/old.yaml new.yaml");
    yard.write("a/b.yaml", "after");
    yard.write("a/untracked.yaml", "new");
    yard.write("a/local.yaml", "ignored");
    let base = yard.host().base("main", &yard.path("a")).unwrap();

    assert_eq!(base.read(&yard.path("in/b.yaml")).unwrap(), "before");
    assert_eq!(base.read(&yard.path("a/local.yaml")).unwrap(), "ignored");
    assert_eq!(base.read(&yard.path("a/untracked.yaml")).unwrap_err().kind(), ErrorKind::NotFound);
    assert_fails(base.read(&yard.path("out")), "a link leads out");
    let listed: Vec<_> = base.list(&yard.path("a")).unwrap().into_iter().map(|entry| entry.path).collect();
    assert_eq!(listed, [yard.path("a/b.yaml"), yard.path("a/old.yaml")]);
    assert_eq!(base.renames().unwrap(), [(yard.path("a/old.yaml"), yard.path("new.yaml"))]);
}

#[test]
fn a_submodule_is_read_at_its_recorded_commit_or_not_at_all() {
    let yard = Yard::with(&[("../library/a.yaml", "before")]);
    yard.git("-C ../library init").git("-C ../library add .").git("-C ../library commit -m first");
    yard.git("-c protocol.file.allow=always submodule add ../library sub").commit();
    yard.write("sub/a.yaml", "after");
    yard.git("-C sub commit -am second");
    let read = || yard.host().base("main", &yard.path(".")).unwrap().read(&yard.path("sub/a.yaml"));
    assert_eq!(read().unwrap(), "before");
    yard.git("submodule deinit --force sub");
    assert_eq!(read().unwrap(), "before");

    fs::remove_dir_all(yard.path(".git/modules")).unwrap();
    assert_eq!(read().unwrap_err().kind(), ErrorKind::Other);
    assert_fails(read(), "the submodule sub was at");
}

#[test]
fn the_trees_attributes_run_no_filter_and_what_a_filter_hides_is_not_misread() {
    let yard =
        Yard::with(&[(".gitattributes", "*.yaml filter=own"), ("same.yaml", "abc\n"), ("changed.yaml", "abc\n")]);
    yard.script("../filter", "exec tr a-z n-za-m");
    yard.git("config filter.own.clean ../filter").git("config filter.own.smudge ../filter").commit();
    yard.write("changed.yaml", "def\n");
    yard.git("add .");
    yard.write("same.yaml", "abc\n");
    fs::remove_file(yard.path("../marker")).unwrap();

    let base = yard.host().base("main", &yard.path(".")).unwrap();
    assert_eq!(base.read(&yard.path("same.yaml")).unwrap(), "abc\n");
    assert_fails(base.read(&yard.path("changed.yaml")), "a filter");
    assert!(base.renames().unwrap().is_empty() && !yard.is_marked());
    yard.git("diff main");
    assert!(yard.is_marked());
}

#[test]
fn a_large_file_comes_from_the_clones_own_store() {
    let hash = "ab".repeat(32);
    let yard = Yard::with(&[("a.yaml", &format!("version https://git-lfs.github.com/spec/v1\noid sha256:{hash}\n"))]);
    yard.commit().git("config filter.lfs.required false").write("a.yaml", "after");
    let read = || yard.host().base("main", &yard.path(".")).unwrap().read(&yard.path("a.yaml"));
    assert_fails(read(), "git lfs fetch");
    yard.write(&format!(".git/lfs/objects/ab/ab/{hash}"), "before");
    assert_eq!(read().unwrap(), "before");
}

#[test]
#[ignore = "needs helm and kubectl"]
fn the_base_renders_with_the_dependencies_that_git_ignores() {
    let yard = Yard::with(&[("base/kustomization.yaml", "resources: [a.yaml]"), (".gitignore", "charts/")]);
    yard.write("base/a.yaml", &config_map("before"));
    yard.write("prod/kustomization.yaml", "resources: [../link]");
    yard.link("link", "base");
    yard.chart("shop");
    yard.chart("shop/charts/db");
    yard.write("shop/charts/db/values.yaml", "name: db");
    yard.commit().write("shop/values.yaml", "name: after");
    fs::remove_dir_all(yard.path("base")).unwrap();

    let base = yard.host().base("main", &yard.path(".")).unwrap();
    assert_renders(build(&base, &yard.path("prod"), ""), "before");
    assert_renders(template(&base, &yard.path("shop"), ""), "plain");
    assert_renders(template(&base, &yard.path("shop"), ""), "db");
}
