//! Cases with arguments, files, exit codes and stderr, and the commands that take them.

use crate::support::*;

#[test]
fn a_command_that_needs_a_shell_is_told_so_before_anything_passes() {
    let dir = Dir::new();
    dir.write("a.txt", "fine").pair("s", 1, "1", "1");
    let rejecting = "run --files a.txt --must-reject '*' --compare text --driver";
    dir.run(&format!(r#"{rejecting} "sh -c 'cat {{input}}'""#))
        .refuses(r#"write sh -c 'cat "$1"' sh {input}"#);
    dir.run("run s --driver 'LC_ALL=C sort'").refuses("write env LC_ALL=C sort");
    dir.run("verify s --oracle 'cd s && cat'").refuses("write sh -c 'cd s && cat'");
    dir.script("my tool", "cat").run(r#"run s --driver "'{root}/my tool' {args}""#).exits(0);
}
