use std::io::{ErrorKind, Read};
use std::{fs, thread};

use kratchet_host::{Host, Trust};
use kratchet_workspace::baseline::Store;
use kratchet_workspace::outside::{FileKind, Files};

use crate::yard::{SECRET, Yard, assert_fails};

#[test]
fn nothing_outside_the_repository_or_in_its_git_folder_is_read() {
    let yard = Yard::with(&[("a/in.yaml", "in")]);
    for (name, target) in [("out", "../token"), ("up", ".."), ("git", ".git/token"), ("b", "a"), ("hop", "b/../out")] {
        yard.link(name, target);
    }
    let host = yard.host();
    assert_eq!(host.read(&yard.path("b/in.yaml")).unwrap(), "in");
    for name in ["out", "up/token", "up/repo/a/in.yaml", "git", "hop", ".git/token", "../token", "../absent"] {
        assert_eq!(host.read(&yard.path(name)).unwrap_err().kind(), ErrorKind::PermissionDenied, "{name}");
    }
    assert_fails(host.read(&yard.path("a").join("../../token")), "outside the repository");

    let entries = host.list(&yard.path(".")).unwrap().into_iter();
    let mut kinds: Vec<_> = entries.map(|it| (it.path.file_name().unwrap().to_owned(), it.kind.ok())).collect();
    kinds.sort_by(|left, right| left.0.cmp(&right.0));
    let (names, kinds): (Vec<_>, Vec<_>) = kinds.into_iter().unzip();
    assert_eq!(names, ["a", "b", "git", "hop", "out", "up"]);
    assert_eq!(kinds, [Some(FileKind::Folder), Some(FileKind::Folder), None, None, None, None]);
}

#[test]
fn a_link_that_dangles_or_circles_is_an_error() {
    let yard = Yard::with(&[]);
    yard.link("dangling", "absent");
    yard.link("circle", "circle/circle");
    assert_eq!(yard.host().kind(&yard.path("dangling")).unwrap_err().kind(), ErrorKind::NotFound);
    assert!(yard.host().kind(&yard.path("circle")).is_err());
}

#[test]
fn naming_a_link_grants_its_target_unless_git_tracks_the_link() {
    let yard = Yard::with(&[]);
    yard.link("deploy", "../outside");
    let read =
        || Host::new(Trust { paths: vec![yard.path("deploy")], ..Trust::default() }).read(&yard.path("deploy/a.yaml"));
    assert!(read().unwrap().contains(SECRET));
    yard.commit();
    assert_fails(read(), "a link leads out");
}

#[test]
fn without_git_a_link_stays_in_the_named_folder() {
    let yard = Yard::with(&[("a.yaml", "a")]);
    fs::remove_dir_all(yard.path(".git")).unwrap();
    yard.link("in", "a.yaml");
    yard.link("out", "../token");
    let host = yard.host_with(Trust { paths: vec![yard.path("../token")], ..Trust::default() });
    assert_eq!(host.read(&yard.path("in")).unwrap(), "a");
    assert!(host.read(&yard.path("../token")).is_ok());
    assert_fails(host.read(&yard.path("out")), "a link leads out");
}

#[test]
fn a_pipe_is_read_only_where_it_is_named_and_then_any_number_of_times() {
    let yard = Yard::with(&[]);
    yard.bare("mkfifo pipe");
    let (pipe, text) = (yard.path("pipe"), "0123456789".repeat(2 << 20));
    assert_fails(yard.host().read(&pipe), "a pipe");

    let host = yard.host_with(Trust { paths: vec![pipe.clone()], ..Trust::default() });
    thread::scope(|scope| {
        scope.spawn(|| fs::write(&pipe, &text).unwrap());
        let mut start = [0; 3];
        host.open(&pipe).unwrap().read_exact(&mut start).unwrap();
        assert_eq!(&start, b"012");
        assert!(host.read(&pipe).unwrap() == text && host.read(&pipe).unwrap() == text);
    });
}

#[test]
fn a_byte_order_mark_picks_the_encoding() {
    let yard = Yard::with(&[]);
    for (bytes, text) in
        [(&b"\xff\xfea\0"[..], "a"), (b"\xfe\xff\0a", "a"), (b"\xef\xbb\xbfa", "a"), (b"\xe9", "\u{fffd}")]
    {
        fs::write(yard.path("a"), bytes).unwrap();
        assert_eq!(yard.host().read(&yard.path("a")).unwrap(), text);
        assert_eq!(std::io::read_to_string(yard.host().open(&yard.path("a")).unwrap()).unwrap(), text);
    }
}

#[test]
fn a_file_that_changed_or_cannot_be_encoded_again_is_not_rewritten() {
    let yard = Yard::with(&[("a", "saved later")]);
    assert_fails(yard.host().rewrite(&yard.path("a"), "read earlier", "mended"), "has changed since it was read");
    fs::write(yard.path("b"), b"\xff\xfea\0\0\xd8b\0").unwrap();
    assert_fails(yard.host().rewrite(&yard.path("b"), "a\u{fffd}b", "c\u{fffd}b"), "would be lost");
    assert_eq!(fs::read(yard.path("a")).unwrap(), b"saved later");
}

#[test]
fn a_file_is_written_through_a_link_but_not_outside() {
    let yard = Yard::with(&[]);
    yard.link("in", "new");
    yard.link("out", "../new");
    for text in ["created", "replaced"] {
        yard.host().save(&yard.path("in"), text).unwrap();
        assert_eq!(fs::read_to_string(yard.path("new")).unwrap(), text);
    }
    assert_fails(yard.host().save(&yard.path("out"), "a"), "a link leads out");
    assert!(!yard.path("../new").exists());
}

#[test]
fn what_takes_the_place_of_a_listed_file_passes_the_same_checks() {
    let yard = Yard::with(&[("a/in.yaml", "in")]);
    let host = yard.host();
    for folder in ["a", "."] {
        host.list(&yard.path(folder)).unwrap();
    }
    yard.link("a/out.yaml", "../../token");
    yard.link("a/near.yaml", "in.yaml");
    yard.write("a/.git", SECRET);
    yard.bare("mkfifo a/pipe.yaml");
    let read = |name| host.read_listed(&yard.path(name));
    assert_eq!([read("a/in.yaml").unwrap(), read("a/near.yaml").unwrap()], ["in", "in"]);
    assert_fails(read("a/pipe.yaml"), "a pipe");
    for name in ["a/out.yaml", "a/.git", ".git/token", "a/../../token"] {
        assert_eq!(read(name).unwrap_err().kind(), ErrorKind::PermissionDenied, "{name}");
    }
}
