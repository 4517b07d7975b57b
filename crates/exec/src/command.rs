//! A command's text to its words. No shell ever reads it.

use std::path::Path;

use text::shell;

use super::StartError;
use crate::system::launch;

const INPUT: &str = "{input}";
/// In a command, the folder in which the program is found.
pub const ROOT: &str = "{root}";
/// Each stands for a list of further arguments, which otherwise come last.
const LISTS: [&str; 2] = ["{args}", "{paths}"];
const OPERATORS: [&str; 10] = ["&&", "||", "|", ";", "&", "<", ">", ">>", "2>", "2>&1"];
const OF_A_SHELL: [&str; 7] = ["cd", "export", "source", ".", "exec", "ulimit", "set"];

/// Splits a command as a shell would. A path to an existing file is taken whole.
pub fn split(command: &str, folder: &Path) -> Result<Vec<String>, StartError> {
    if folder.join(command).is_file() {
        return Ok(vec![command.to_owned()]);
    }
    let words = shlex::split(&launch::escaped(command))
        .filter(|words| !words.is_empty())
        .ok_or(StartError::Malformed)?;
    let is_unquoted = |word: &&String| command.split_whitespace().any(|typed| typed == *word);
    let mut operators =
        words.iter().filter(|word| OPERATORS.contains(&word.as_str())).filter(is_unquoted);
    let built_in = words.first().filter(|word| OF_A_SHELL.contains(&word.as_str()));
    if let Some(word) = built_in.or(operators.next()) {
        return Err(StartError::NoShell(word.clone(), through_shell(command)));
    }
    if words[0].split_once('=').is_some_and(|(name, _)| !name.contains(std::path::is_separator)) {
        return Err(StartError::NoShell(words[0].clone(), format!("env {}", command.trim())));
    }
    // Within a script, a file's name or an argument could become code.
    let is_whole =
        |word: &str| LISTS.contains(&word) || before_input_file(word.as_bytes()).is_some();
    for word in words.iter().filter(|word| !is_whole(word)) {
        if let Some(name) = LISTS.into_iter().chain([INPUT]).find(|name| word.contains(name)) {
            let script = if word.contains(char::is_whitespace) { word } else { command };
            return Err(StartError::WithinWord(name, through_shell(script)));
        }
    }
    Ok(words)
}

/// The command that has a shell run this script, and hands it the placeholders as arguments.
fn through_shell(script: &str) -> String {
    let list = LISTS.into_iter().find(|name| script.contains(name));
    let script = script.trim();
    let (script, arguments) = match (script.contains(INPUT), list) {
        (false, None) => (script.into(), String::new()),
        (true, None) => (script.replace(INPUT, "\"$1\""), format!(" {INPUT}")),
        (false, Some(list)) => (script.replace(list, "\"$@\""), format!(" {list}")),
        (true, Some(list)) => {
            let script = script.replace(INPUT, "\"$f\"").replace(list, "\"$@\"");
            (format!("f=$1; shift; {script}"), format!(" {INPUT} {list}"))
        }
    };
    let start = if arguments.is_empty() { "" } else { " sh" };
    format!("sh -c '{}'{start}{arguments}", script.replace('\'', "'\\''"))
}

/// For the word `{input}` or `--flag={input}`, what stands before the braces.
pub fn before_input_file(word: &[u8]) -> Option<&[u8]> {
    let start = word.strip_suffix(INPUT.as_bytes())?;
    let is_flag = start.starts_with(b"-") && start.ends_with(b"=") && !start.contains(&b' ');
    (start.is_empty() || is_flag).then_some(start)
}

/// With the folder's absolute path for each `{root}`.
pub fn with_root(words: &[String], folder: &Path) -> Result<Vec<String>, StartError> {
    let fill = |word: &String| {
        if !word.contains(ROOT) {
            return Ok(word.clone());
        }
        let root = std::path::absolute(dunce::simplified(folder))
            .ok()
            .and_then(|root| root.to_str().map(String::from));
        let root = root.ok_or(StartError::Malformed)?;
        if word.contains(char::is_whitespace) && shell::word(&root) != root {
            let script = word.replace(ROOT, "\"$0\"").replace('\'', "'\\''");
            return Err(StartError::WithinWord(ROOT, format!("sh -c '{script}' {ROOT}")));
        }
        Ok(word.replace(ROOT, &root))
    };
    words.iter().map(fill).collect()
}

/// Without any word that stands for a list, and with the place at which the list belongs.
pub fn without_list(words: &[String]) -> (Vec<String>, usize) {
    let is_list = |word: &&String| LISTS.contains(&word.as_str());
    let place = words.iter().take_while(|word| !is_list(word)).count();
    (words.iter().filter(|word| !is_list(word)).cloned().collect(), place)
}

#[test]
fn what_needs_a_shell_is_refused_with_a_spelling_that_works() {
    for (command, spelling) in [
        ("LC_ALL=C sort -r", "env LC_ALL=C sort -r"),
        ("cd o && cat", "sh -c 'cd o && cat'"),
        ("tr 'a' b | cat", r"sh -c 'tr '\''a'\'' b | cat'"),
        ("sh -c 'cat {input}'", r#"sh -c 'cat "$1"' sh {input}"#),
        (
            "cc {input} {args} && ./a.out",
            r#"sh -c 'f=$1; shift; cc "$f" "$@" && ./a.out' sh {input} {args}"#,
        ),
    ] {
        let error = split(command, Path::new("/")).unwrap_err().to_string();
        assert!(error.ends_with(&format!("write {spelling}")), "{error}");
        split(spelling, Path::new("/")).unwrap();
    }
    for command in ["tr '<' '>'", "sh -c 'a && b'", "./a=b", "grep --file={input} {args} x"] {
        split(command, Path::new("/")).unwrap();
    }
}
