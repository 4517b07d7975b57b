//! Holds an execution's exit code, stderr and files against what its case expects.

use compare::json::Rules;
use compare::plain::{self, Mode};
use exec::Execution;

use crate::outcome::{CaseResult, Verdict};
use crate::suite::Effects;

/// Adds each thing that differs to a result that holds the verdict on stdout. `codes` are the exit
/// code that is wanted and the one that was given, unless those do not count.
pub fn judge(
    result: &mut CaseResult,
    effects: &Effects,
    execution: &Execution,
    codes: Option<[i32; 2]>,
) {
    let mut faults = Vec::new();
    let wrong_code = codes.filter(|[wanted, given]| wanted != given);
    faults.extend(
        wrong_code.map(|[wanted, given]| format!("exit code: expected {wanted}, got {given}")),
    );
    faults.extend(effects.stderr.as_ref().and_then(|parts| lacking(parts, &execution.stderr)));
    let mut left = execution.files.iter();
    for (name, expected) in &effects.files {
        let actual =
            left.next().map_or(Err("is missing"), |file| file.as_ref().map_err(String::as_str));
        let (rules, expected) = (Rules::default(), expected.as_bytes());
        match actual {
            Ok(actual) if plain::equal(Mode::Text, &rules, expected, actual) => {}
            Ok(actual) => {
                let found = plain::diff(Mode::Text, &rules, expected, actual);
                faults.push(format!("the file {name}, {}", found.summary));
                result.detail_mut().file_diffs.push((name.clone(), found.diff));
            }
            Err(why) => faults.push(format!("the file {name} {why}")),
        }
    }
    if faults.is_empty() || result.verdict == Verdict::BadFixture {
        return;
    }
    let faults = faults.join("\n");
    let with_stdout = |message: &str| format!("{faults}\nstdout: {message}");
    let message = if result.passed() { faults.clone() } else { with_stdout(&result.message) };
    let detail = result.detail_mut();
    detail.team_message = detail.team_message.as_deref().map(with_stdout);
    let has_crashed = matches!(wrong_code, Some([0, _]));
    // Drivers that go wrong in one and the same way can dispute the case.
    let digest = blake3::hash(format!("{} {faults}", detail.reply_digest).as_bytes());
    detail.reply_digest = if has_crashed { String::new() } else { digest.to_hex()[..16].into() };
    result.fail(if has_crashed { Verdict::Crash } else { Verdict::Mismatch }, message);
}

/// Says which is the first of the parts that stderr does not hold, after those before it.
fn lacking(parts: &[String], stderr: &[u8]) -> Option<String> {
    let stderr = String::from_utf8_lossy(stderr).replace("\r\n", "\n");
    let mut rest = &*stderr;
    for part in parts.iter().map(|part| part.replace("\r\n", "\n")) {
        let Some((_, after)) = rest.split_once(&part) else {
            let shown = serde_json::Value::from(text::clip(&part, 200));
            let order = if stderr.contains(&part) { " after the parts before it" } else { "" };
            return Some(format!("stderr does not hold {shown}{order}"));
        };
        rest = after;
    }
    None
}
