//! How the action and the pre-commit hook get testfest, against a release in a folder.

use crate::support::*;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A repository in `origin` with a release of its last commit, and a `cargo` that only tells where
/// it was started.
fn released() -> Dir {
    let dir = Dir::new();
    dir.script("bin/cargo", "echo compiled in $PWD");
    dir.shell(&format!(
        r##"set -e
        git init -q origin; cd origin
        (cd '{REPO}'; tar c ci Cargo.toml .gitattributes .pre-commit-hooks.yaml) | tar x
        echo '$Format:%H$' > .commit
        git add .; git -c user.name=a -c user.email=a@b commit -qm release
        name=testfest-{VERSION}-$(uname -m)-unknown-linux-musl
        mkdir -p releases/download/v{VERSION}/$name; cd releases/download/v{VERSION}
        echo "#!/bin/sh
            [ \$1 = --version ] && echo 'testfest {VERSION} ($(git rev-parse --short=12 HEAD))' ||
            echo packaged \$*" > $name/testfest
        chmod +x $name/testfest
        tar czf $name.tar.gz $name; sha256sum *.gz > SHA256SUMS"##
    ))
    .exits(0);
    dir
}

/// GitHub gives an action its sources as an archive.
fn fetch_after(change: &str) -> (Dir, Ran) {
    let dir = released();
    let ran = dir.shell(&format!(
        "(cd origin; {change}); git -C origin archive --prefix action/ HEAD | tar x
        PATH=$PWD/bin:$PATH action/ci/fetch root file://$PWD/origin.git"
    ));
    (dir, ran)
}

#[test]
fn a_released_commit_is_downloaded() {
    let (dir, ran) = fetch_after(":");
    assert_eq!(ran.exits(0).out, "");
    dir.shell("root/bin/testfest run").prints("packaged run");
}

#[test]
fn any_other_is_compiled_outside_the_callers_repository() {
    let commit = "git -c user.name=a -c user.email=a@b commit --allow-empty -qm later";
    for change in [commit, "rm -r releases", "rm releases/*/*/*.gz"] {
        let (dir, ran) = fetch_after(change);
        assert_eq!(ran.exits(0).out, "compiled in /\n", "{change}");
        assert!(!dir.has("root/bin/testfest"));
    }
}

#[test]
fn a_damaged_package_is_refused() {
    let (dir, ran) = fetch_after("truncate -s +1 releases/*/*/*.gz");
    ran.exits(2).warns("does not match its checksum");
    assert!(!dir.has("root/bin/testfest"));
}

#[test]
fn the_hook_downloads_once() {
    let dir = released();
    let hook = "PATH=$PWD/bin:$PATH PRE_COMMIT_HOME=$PWD/home pre-commit run --verbose --all-files";
    dir.shell(
        r#"git init -q; echo "repos: [{repo: 'file://$PWD/origin', hooks: [{id: testfest-verify, args: [s]}],
            rev: '$(git -C origin rev-parse HEAD)'}]" > .pre-commit-config.yaml"#,
    );
    dir.shell(hook).exits(0).prints("packaged verify s");
    dir.shell(&format!("rm -r origin/releases; {hook}")).exits(0).prints("packaged verify s");
}
