use std::os::unix::fs::PermissionsExt;

use crate::support::*;

#[test]
fn new_follows_the_folders_naming_style() {
    for (present, next) in [
        (&[][..], ["input1.json", "output1.json"]),
        (&["input2", "input9", "output10"], ["input11", "output11"]),
        (&["Input07.txt"], ["Input08.txt", "Output08.txt"]),
        (&["3-in.json"], ["4-in.json", "4-out.json"]),
        (&["input4_team12.json"], ["input5_team12.json", "output5_team12.json"]),
        (&["input-moves-to-point-24.json"], ["input25.json", "output25.json"]),
    ] {
        let (dir, input) = (Dir::new(), request("query", r#"["white",18]"#));
        present.iter().for_each(|name| _ = dir.write(format!("s/{name}"), "{"));
        dir.feed("new s", &input).exits(0);
        assert_eq!(next.map(|name| dir.read(&format!("s/{name}"))), [input, "2\n".into()]);
    }
}

#[test]
fn new_writes_nothing_without_a_valid_input_and_a_working_oracle() {
    let dir = Dir::new();
    dir.feed("new s", &request("query", r#"["white",0]"#)).exits(1).prints("<stdin>:4:10");
    dir.feed("new s", "[1,]").exits(1).prints("trailing comma");
    dir.feed("new s", "1").refuses("--oracle");
    dir.feed("new s --oracle ./fake", "\"echo 1; kill -9 $$\"").exits(1).prints("oracle-failed");
    assert!(!dir.has("s"));
    dir.write("draft", "[1]").run("new s --oracle cat --input draft").exits(0);
    dir.run("new s --oracle cat --input draft").exits(0).prints("equals s/input1.json");
}

#[test]
fn bless_mends_outputs_and_leaves_the_rest_as_it_was() {
    let dir = Dir::new();
    dir.scripted(".", 1, "echo 1", " 1.0\r\n")
        .scripted(".", 2, "echo 2", "7")
        .chmod("output2.json", 0o640);
    dir.scripted(".", 3, "echo true", "True").write("input4", "\"echo 4\"");
    dir.scripted(".", 5, "echo 5; exit 1", "9").write("input6", "\"echo 6; kill -9 $$\"");
    let outputs = || {
        ["output1.json", "output2.json", "output3.json", "output5.json"].map(|name| dir.read(name))
    };
    let before = outputs();
    dir.run("bless --oracle ./fake --dry-run")
        .exits(1)
        .prints("would write 3 outputs")
        .prints("expected 2, got 7");
    assert!(outputs() == before && !dir.has("output4"));

    dir.shell("umask 022; testfest bless --oracle ./fake").exits(1).prints("wrote 3 outputs");
    assert_eq!(outputs(), [" 1.0\r\n", "2\n", "true\n", "9"]);
    assert!(dir.read("output4") == "4\n" && !dir.has("output6"));
    let mode = |name| dir.path(name).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!([mode("output2.json"), mode("output4")], [0o640, 0o644]);
    dir.run("bless").refuses("--oracle");
}

#[test]
fn bless_writes_neither_silence_nor_through_a_link() {
    let dir = Dir::new();
    dir.pair(".", 1, "1", "1").write("input2.json", "2").link("output2.json", "output1.json");
    dir.run("bless --oracle true").exits(1).prints("gave no reply");
    dir.run("bless --oracle cat").exits(1).prints("is a link");
    assert_eq!(dir.read("output1.json"), "1");
}

#[test]
fn cases_that_share_an_output_must_agree_on_it() {
    let dir = Dir::new();
    let bless = "bless --files 's/*' --expect '../out/{stem}.txt' --compare text --oracle cat";
    dir.write("s/x.c", "same").write("s/x.h", "same").run(bless).exits(0);
    dir.write("s/x.h", "other").run(bless).refuses("s/x.c and s/x.h share");
    assert_eq!(dir.read("out/x.txt").trim(), "same");
}
