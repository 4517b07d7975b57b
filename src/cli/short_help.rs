//! `-h` shows the flags that most people need, and `--help` all of them.

use clap::Command;

/// A command that is not here has few flags, and shows them all.
const COMMON_FLAGS: [(&str, &str); 9] = [
    ("merge", "out json html junit"),
    ("run", "driver filter timeout tolerance unordered known-failures junit html verbose"),
    ("verify", "oracle filter min-cases verbose"),
    ("fest", "out assignment oracle cases team tests-due code-due timeout cache"),
    ("list", "filter suite files expect each"),
    ("new", "input oracle"),
    ("bless", "oracle filter dry-run"),
    ("pool", "out assignment oracle cases"),
    ("fuzz", "driver oracle game cases seed save"),
];

pub fn shorten(mut root: Command) -> Command {
    for (name, common) in COMMON_FLAGS {
        let common: Vec<&str> = common.split(' ').collect();
        root = root.mut_subcommand(name, |command| {
            command.mut_args(|flag| {
                let is_rare = flag.get_long().is_some_and(|long| !common.contains(&long));
                flag.hide_short_help(is_rare)
            })
        });
    }
    root
}

#[test]
fn each_common_flag_exists() {
    let root = <super::Cli as clap::CommandFactory>::command();
    for (name, common) in COMMON_FLAGS {
        let command = root.find_subcommand(name).unwrap();
        let flags: Vec<&str> = command.get_arguments().filter_map(clap::Arg::get_long).collect();
        for flag in common.split(' ') {
            assert!(flags.contains(&flag), "{name} --{flag}");
        }
    }
}
