//! Tables that are not JSON, and the files beside them.

use crate::support::*;

#[test]
fn each_format_gives_the_same_cases_however_it_was_saved() {
    let dir = Dir::new();
    for (name, table, each) in [
        ("t.YML", "- {n: no, v: 1.10}\n- n: b\n  v: 2\n", ".[]"),
        (
            "t.toml",
            "[[c]]\nn = 'no'\nv = 1.10\n[[c]]\nn = \"\"\"b\n\"\"\"\nv = 2\n",
            ".c[] | .n |= rtrimstr(\"\\n\")",
        ),
        ("t.jsonl", "{\"n\": \"no\", \"v\": 1.10}\n{\"n\": \"b\", \"v\": 2}\n", "."),
        ("t.csv", "no,1.10\n\n  \nb,\"2\"\n", "{n: .[0], v: .[1] | fromjson}"),
        ("t.tsv", "no\t1.10\nb\t2\n", "{n: .[0], v: .[1] | fromjson}"),
        (
            "t.txt",
            "no\n1.10\n\nb\n2\n",
            r#"split("\n\n")[] | split("\n") | {n: .[0], v: .[1] | fromjson}"#,
        ),
    ] {
        let windows = format!("\u{feff}{}", table.replace('\n', "\r\n"));
        let wide: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [table.as_bytes(), windows.as_bytes(), &wide] {
            dir.write(name, bytes);
            let each = format!("{each} | {{name: .n, input: .v, expect: (.v | tojson)}}");
            let report =
                dir.report(&format!("run {name} --each '{each}' --compare text --driver cat"), 0);
            assert_eq!(
                column(&report, "results", "case"),
                [format!("{name}#no"), format!("{name}#b")]
            );
        }
    }
}

#[test]
fn a_yaml_mappings_own_keys_win_over_merged_ones_and_earlier_over_later() {
    let dir = Dir::new();
    let table = "- &x {a: 1, b: 1}\n- &y {b: 2, c: 2}\n- {a: 3, <<: [*x, *y], d: [3]}\n- {<<: *y}\n- {<<: {}, '<<': 4}";
    dir.write("t.yaml", table);
    let each = r#"'{input: .[2:], expect: [{a: 3, b: 1, c: 2, d: [3]}, {b: 2, c: 2}, {"<<": 4}]}'"#;
    dir.run(&format!("run t.yaml --driver cat --each {each}")).exits(0);
    dir.write("t.yaml", "<<: 1").run("list t.yaml --each .").exits(2).warns("only mappings");
}

#[test]
fn a_text_file_is_one_case_and_reads_the_files_beside_it() {
    let dir = Dir::new();
    dir.write("s/t/a.src", "A")
        .write("s/t/a.want", "a")
        .write("s/t/b.src", "B")
        .write("secret", "x");
    let keys = "driver = 'tr A a'\nfiles = 't/*.src'\ntable = 'text'\ncompare = 'text'";
    let with = |expect: &str| {
        dir.write(
            "s/testfest.toml",
            format!("{keys}\neach = '{{input_text: ., expect: ({expect})}}'"),
        );
        dir.run("run --config s/testfest.toml --json -")
    };
    let report =
        with(r#"file($file | ltrimstr("t/") | sub("src"; "want")) // "?""#).exits(1).json();
    assert_eq!(column(&report, "results", "case"), ["s/t/a.src", "s/t/b.src"]);
    assert_eq!(verdicts(&report), ["pass", "mismatch"]);
    dir.run("list --config s/testfest.toml").prints("2 cases in 1 folder");
    dir.link("s/t/link", "../../secret");
    for name in ["../../secret", "link", "/etc/passwd", "../../none"] {
        with(&format!("file(\"{name}\")")).refuses("it lies outside the suite's folder");
    }
    dir.run("list s/t/a.src --each .").exits(2).warns("give --table text");
    dir.write("empty.yaml", "")
        .run("list empty.yaml --each .")
        .refuses("the filter finds no case in");
}

#[test]
fn hints_for_an_unknown_layout_name_the_right_files() {
    let dir = Dir::new();
    for n in 1..=3 {
        for name in ["c/N.c", "c/N.c.expected", "c/N.c.tags", "t/N.t"] {
            dir.write(name.replace('N', &n.to_string()), "");
        }
    }
    dir.write("t/1.txt", "");
    dir.run("list c").refuses("--files 'c/**/*.c' --expect '{name}.expected'");
    dir.run("list t").exits(2).lacks("--expect");
    dir.run("verify --files 't/*.t' --expect '../out/{stem}.golden'")
        .prints("write the replies to out/1.golden");
}
