//! Drivers in real languages, whose reports must be the same warm and cold.

use crate::support::*;

const READ: &str = "n = json.load(sys.stdin)";
const REPLY: &str = "n = json.load(sys.stdin)\nprint(n)";

/// Through a script that does not `exec`, under `run` and in a fest's sandbox. With no `reason` it must
/// be forked.
#[track_caller]
fn check(dir: &Dir, command: &str, reason: &str) {
    dir.staff_echoes(14).team("a", &format!("{command}\nexit $?"));
    let run = format!("run staff --cwd {} --driver ./run", hand_in("a"));
    for job in [&*run, "fest class --cases staff"] {
        let (forks, said) = dir.warm_as_cold(&format!("{job} -j 2 --timeout 3"));
        assert_eq!(said.rsplit(": ").next(), Some(reason), "{job}: {command}");
        assert_eq!(forks > 0, reason.is_empty(), "{job}: {command}");
    }
}

fn with_file(name: &str, source: &str) -> Dir {
    let dir = Dir::new();
    dir.write(format!("{}/{name}", hand_in("a")), source);
    dir
}

#[track_caller]
fn python(source: &str, reason: &str) {
    let dir = with_file(
        "d.py",
        &format!("import json, os, sys, time, own\ntime.sleep(0.05)\n{source}\n"),
    );
    // Its bytecode is written at every start in a fest.
    dir.write(format!("{}/own.py", hand_in("a")), "");
    check(&dir, "python3 d.py", reason);
}

#[test]
fn python_prints_early_and_at_its_exit() {
    python(&format!("print(end=' ', flush=True)\nprint(end=' ')\n{REPLY}"), "");
    python(&format!("import atexit\natexit.register(lambda: print(n))\n{READ}"), "");
    python(&format!("out = open(1, 'w')\n{READ}\nout.write(str(n))"), "");
}

#[test]
fn python_reads_in_pieces_and_by_other_names() {
    python("print(b''.join(iter(lambda: os.read(0, 1), b'')).decode())", "");
    python("import select\nselect.select([0], [], [])\nprint(open('/dev/stdin').read())", "");
}

#[test]
fn python_has_files_pipes_threads_and_children_after_the_read() {
    python(
        &format!("f = open('d.py', 'rb', 0)\nf.read(2)\n{READ}\nprint(n * (f.read(4) == b'port'))"),
        "",
    );
    python(
        &format!(
            "r, w = os.pipe()\n{READ}\nos.write(w, b'%d xx' % n)\nprint(int(os.read(r, len(str(n)))))"
        ),
        "",
    );
    python(
        &format!("import threading\n{READ}\nthreading.Thread(target=print, args=[n]).start()"),
        "",
    );
    python(
        &format!(
            "import subprocess, tempfile\n{READ}\ntempfile.mkstemp()\nsubprocess.run(['echo', str(n)])"
        ),
        "",
    );
}

#[test]
fn python_crashes_and_hangs() {
    python(
        &format!(
            "{READ}\nif n == 9: os.abort()\nif n == 10: 1 / 0\nif n == 11: time.sleep(60)\nprint(n)"
        ),
        "",
    );
}

#[test]
fn python_stays_cold_with_what_a_fork_would_lose() {
    for (start, reason) in [
        (
            "import threading\nthreading.Thread(target=time.sleep, args=[9], daemon=True).start()",
            "it starts a thread before it reads",
        ),
        ("import tempfile\nf = tempfile.TemporaryFile()", "it writes a file before it reads"),
        ("import signal\nsignal.alarm(9)", "it sets a timer before it reads"),
        ("import socket\ns = socket.socket(socket.AF_UNIX)", "it opens a socket before it reads"),
        ("import mmap\nm = mmap.mmap(-1, 99)", "it has shared memory when it reads"),
    ] {
        python(&format!("{start}\n{REPLY}"), reason);
    }
}

#[test]
fn a_stored_process_id_and_a_seed_are_noticed() {
    let reason = "a case went otherwise in a fork than in a new process";
    python(&format!("pid = os.getpid()\n{READ}\nprint(n * (pid == os.getpid()))"), reason);
    let dir = with_file(
        "d.py",
        "import json, os, time\nseed = os.urandom(9).hex()\ntime.sleep(0.05)\nprint(input(), json.dumps(seed))",
    );
    dir.staff_echoes(14);
    let flags = format!("run staff --cwd {} --driver 'python3 d.py' --checker true", hand_in("a"));
    assert!(dir.warm_as_cold(&flags).1.ends_with(reason));
}

#[test]
fn racket_ruby_and_perl_are_forked() {
    let dir = with_file("d.rkt", "#lang racket/base\n(display (read))\n");
    dir.shell(&format!("raco make {}/d.rkt", hand_in("a"))).exits(0);
    check(&dir, "racket d.rkt", "");
    check(&Dir::new(), "ruby -rjson -e 'puts JSON.parse(STDIN.read)'", "");
    check(&Dir::new(), "perl -MJSON::PP -e 'select undef, undef, undef, 0.05; print <STDIN>'", "");
}

#[test]
fn node_and_java_stay_cold() {
    let reason = "it starts a thread before it reads";
    check(&Dir::new(), "node -e 'process.stdin.pipe(process.stdout)'", reason);
    let source = "class D { public static void main(String[] a) throws Exception {
        System.out.print(new String(System.in.readAllBytes())); } }";
    let dir = with_file("D.java", source);
    dir.shell(&format!("javac {}/D.java", hand_in("a"))).exits(0);
    check(&dir, "java D", reason);
}

#[test]
fn a_static_program_with_a_slow_start_is_forked() {
    let source = "#include <stdio.h>\n#include <unistd.h>
        int main() { int n; usleep(50000); scanf(\"%d\", &n); printf(\"%d\", n); }";
    let dir = with_file("d.c", source);
    dir.shell(&format!("cd {}; cc -static -w d.c", hand_in("a"))).exits(0);
    check(&dir, "./a.out", "");
}
