//! The programs on the `PATH`: how they are found, held and ended.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;
use std::{env, fs, thread};

use crate::sandbox::{Ran, Sandbox, command, config_map};
use crate::trust::{chart, script};

/// A folder for scripts, which is also the user's home.
fn tools() -> Sandbox {
    Sandbox::with(&[("tmp/.keep", "")])
}

fn check_with(sandbox: &Sandbox, tools: &Sandbox, words: &str) -> Command {
    let users = env::var_os("PATH").unwrap();
    let path = env::join_paths([tools.path().join("shims")].into_iter().chain(env::split_paths(&users))).unwrap();
    let mut kratchet = command(sandbox.path(), &format!("check --helm shop -o jsonl {words}"));
    kratchet
        .env("PATH", path)
        .env("HOME", tools.path())
        .env("TMPDIR", tools.path().join("tmp"))
        .env("TOKEN", "hunter2");
    kratchet
}

fn run_with(sandbox: &Sandbox, tools: &Sandbox, words: &str) -> Ran {
    check_with(sandbox, tools, words).output().unwrap().into()
}

fn real_helm() -> PathBuf {
    env::split_paths(&env::var_os("PATH").unwrap()).map(|folder| folder.join("helm")).find(|it| it.is_file()).unwrap()
}

#[test]
fn helm_gets_no_variable_and_no_home_of_the_users_unless_an_argument_needs_them() {
    let (sandbox, tools) = (chart(), tools());
    let name = "${TOKEN:-clean}$([ -e $HOME/shims ] && echo -at-home)";
    script(&tools, "shims/helm", &format!("echo \"{}\"", config_map(name)));
    assert_eq!(run_with(&sandbox, &tools, "--helm-arg=--set=a=b --allow-remote").rulings(), ["clean:allowed"]);
    assert_eq!(run_with(&sandbox, &tools, "--helm-arg=--post-renderer=a").rulings(), ["hunter2-at-home:allowed"]);
}

#[test]
#[cfg(target_os = "linux")]
fn the_kernel_keeps_a_program_from_the_tree() {
    let (sandbox, tools) = (chart(), tools());
    let tree = sandbox.path().display();
    let attempts = format!("touch {tree}/marker; cat {tree}/shop/Chart.yaml > /dev/null && name=read");
    script(
        &tools,
        "shims/helm",
        &format!("[ $1 = version ] && exit\n{attempts}\necho \"{}\"", config_map("${name:-held}")),
    );
    assert_eq!(run_with(&sandbox, &tools, "").rulings(), ["held:allowed"]);
    assert!(!sandbox.path().join("marker").exists());
    assert_eq!(run_with(&sandbox, &tools, "--helm-arg=--enable-dns").rulings(), ["read:allowed"]);
}

#[test]
#[ignore = "needs helm"]
fn a_wrapper_keeps_working() {
    let (sandbox, tools) = (chart(), tools());
    std::os::unix::fs::symlink(real_helm(), tools.path().join("real")).unwrap();
    for program in [&real_helm().to_string_lossy(), "$HOME/real"] {
        script(&tools, "shims/helm", &format!("exec {program} \"$@\""));
        assert_eq!(run_with(&sandbox, &tools, "").rulings(), ["a:allowed"], "{program}");
    }
}

#[test]
#[ignore = "needs helm"]
fn a_version_manager_may_choose_any_helm_but_one_of_the_trees() {
    let (sandbox, tools) = (chart(), tools());
    script(&tools, "shims/helm", "exec asdf exec \"helm\" \"$@\"");
    script(&tools, "shims/asdf", "[ $1 = which ] && exec cat .tool-versions\nexec $(cat .tool-versions)");
    sandbox.write(".tool-versions", real_helm().to_str().unwrap());
    script(&sandbox, "bin/helm", &format!("touch marker; echo \"{}\"", config_map("own")));
    let sandbox = sandbox.on_a_branch();
    assert_eq!(run_with(&sandbox, &tools, "").rulings(), ["a:allowed"]);

    sandbox.write(".tool-versions", "bin/helm");
    let ran = run_with(&sandbox, &tools, "");
    assert!(ran.status == 2 && ran.stderr.contains("needs helm") && !sandbox.path().join("marker").exists());
}

#[test]
fn a_signal_leaves_no_child_and_no_scratch_folder() {
    for (signal, status) in [("TERM", 143), ("INT", 130), ("HUP", 129)] {
        let (sandbox, tools) = (chart().on_a_branch(), tools());
        let note = tools.path().join("sleeper");
        let lines =
            format!("[ $1 = version ] && exit\nsleep 600 &\necho $! > {0}.new; mv {0}.new {0}; wait", note.display());
        script(&tools, "shims/helm", &lines);
        let mut kratchet = check_with(&sandbox, &tools, "--base main --helm-arg=--enable-dns").spawn().unwrap();
        while !note.exists() {
            assert!(kratchet.try_wait().unwrap().is_none());
            thread::sleep(Duration::from_millis(10));
        }
        let scratch_folders = || fs::read_dir(tools.path().join("tmp")).unwrap().count() - 1;
        assert_ne!(scratch_folders(), 0);

        Command::new("sh").arg("-c").arg(format!("kill -{signal} {}", kratchet.id())).status().unwrap();
        let ran = Ran::from(kratchet.wait_with_output().unwrap());
        assert!(ran.status == status && ran.stderr.contains("interrupted"), "{}: {}", ran.status, ran.stderr);
        assert_eq!(scratch_folders(), 0);
        let sleeper = fs::read_to_string(&note).unwrap();
        let state = Command::new("ps").args(["-o", "stat=", "-p", sleeper.trim()]).output().unwrap().stdout;
        assert!(!state.trim_ascii().starts_with(b"S"));
    }
}
