//! How a team repeats a failure in its own checkout: files to save at the top of that, and a command
//! to run there. Every path in the command is relative, so none is the grader's.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use text::shell;

use super::flags::{
    comparing_flags, has_own_memory, met_limit, output_limit_flag, own_limit_flags,
};
use crate::driver::Invocation;
use crate::outcome::{CaseResult, Handout, Verdict};
use crate::paths;
use crate::settings::{ComparisonSettings, ExecutionSettings, Feed};
use crate::suite::Expect;
use crate::suite::fixture::LoadedCase;

/// For a case that no saved file can judge. It shows the replies, and never calls them right.
const UNJUDGED: &str =
    r#"--unpaired run --checker "sh -c 'echo only the grader can judge them; exit 1'""#;

pub struct TeamRerun<'a> {
    /// The files' names start with it.
    pub label: &'a str,
    pub loaded: &'a LoadedCase,
    pub comparison: &'a ComparisonSettings,
    /// With the team's own limits.
    pub execution: &'a ExecutionSettings,
}

impl TeamRerun<'_> {
    /// They are the same for every team.
    pub fn handouts(&self) -> Box<[Handout]> {
        let LoadedCase { case, input, expected, .. } = self.loaded;
        let mut all = Vec::new();
        if !self.is_dialogue() {
            all.push(Handout::new(self.input(), "the input", &input.as_fed(self.execution.feed)));
        }
        for (saved, name, text) in self.files() {
            all.push(Handout::new(saved, format!("the file {name}"), text.as_bytes()));
        }
        if case.extras().is_some_and(|extras| extras.setup.source.is_some())
            && let Ok(bytes) = std::fs::read(case.file())
        {
            all.push(Handout::new(self.source(), "the file that an argument names", &bytes));
        }
        all.extend(
            self.expected().map(|name| Handout::new(name, "the expected output", expected.bytes())),
        );
        all.into()
    }

    /// The team has no referee, so it feeds its driver what that said.
    pub fn replay(&self, said: &[u8]) -> Handout {
        Handout::new(self.input(), "what the referee said to your driver", said)
    }

    fn is_dialogue(&self) -> bool {
        self.execution.referee.is_some()
    }

    /// `own` is how the team would start its driver, from the top of its checkout.
    pub fn line(&self, own: &Invocation, result: &CaseResult) -> String {
        let start =
            if self.loaded.case.has_own_folder() { self.label.as_ref() } else { &*own.folder };
        let mut steps = self.folder_steps();
        let mut driver = Invocation {
            serves: own.serves,
            shell: own.shell.clone(),
            ..Invocation::new(start.into(), self.words(own, start))
        };
        let has_crashed = result.verdict == Verdict::Crash && result.detail().limit.is_none();
        let needs_testfest = met_limit(result)
            || (has_own_memory(self.execution) && has_crashed)
            || shell::IS_POWERSHELL
            || own.serves
            || self.execution.feed == Feed::Dribble;
        if needs_testfest {
            steps.push(self.testfest_run(driver, result));
            return own.through(steps.join(" && "));
        }
        let input = PathBuf::from(self.input());
        let stdin = (!driver.takes_input_file()).then_some(&*input);
        for word in &mut driver.words {
            if let Some(flag) = exec::before_input_file(word.as_bytes()) {
                word.replace_range(flag.len().., &way(start, &input));
            }
        }
        if steps.is_empty() {
            return Invocation { words: driver.words, ..own.clone() }
                .direct(stdin, &self.args(start));
        }
        steps.push(driver.direct(stdin, &self.args(start)));
        own.through(steps.join(" && "))
    }

    fn testfest_run(&self, mut driver: Invocation, result: &CaseResult) -> String {
        let (mut words, list_place) = exec::without_list(&driver.words);
        words.splice(list_place..list_place, self.args(&driver.folder));
        driver.words = words;
        let mut flags = vec![format!("--files {}", self.input())];
        flags.push(match self.expected() {
            _ if self.loaded.case.effects().is_some() => UNJUDGED.into(),
            Some(name) => format!("--expect {name}"),
            None if self.loaded.case.expect == Expect::Rejection => "--must-reject '*'".into(),
            None => UNJUDGED.into(),
        });
        flags.push(format!("--compare {}", self.loaded.case.compare.name()));
        flags.push(format!("--driver {}", shell::word(driver.command())));
        if !driver.starts_here() {
            flags.push(format!("--cwd {}", shell::path(&driver.folder)));
        }
        if self.execution.feed == Feed::Dribble {
            flags.push("--feed dribble".into());
        }
        flags.extend(output_limit_flag(self.execution));
        flags.extend(comparing_flags(&ComparisonSettings {
            checker: None,
            ..self.comparison.clone()
        }));
        let limits = own_limit_flags(self.execution, result.detail().limit.is_some());
        format!("testfest run --no-config {}{limits}", flags.join(" "))
    }

    /// They make the folder of a case that brings its own.
    fn folder_steps(&self) -> Vec<String> {
        if !self.loaded.case.has_own_folder() {
            return Vec::new();
        }
        let folder = Path::new(self.label);
        let mut steps = vec![format!("rm -rf {0} && mkdir {0}", self.label)];
        for (saved, name, _) in self.files() {
            if let Some((inner, _)) = name.rsplit_once('/') {
                steps.push(format!("mkdir -p {}", shell::path(&folder.join(inner))));
            }
            steps.push(format!("cp {saved} {}", shell::path(&folder.join(name))));
        }
        steps
    }

    /// The driver's command, for the folder that it starts in.
    fn words(&self, own: &Invocation, start: &Path) -> Vec<String> {
        let root = way(start, &own.folder);
        let mut words: Vec<_> =
            own.words.iter().map(|word| word.replace(exec::ROOT, &root)).collect();
        let program = own.words[0].contains('/').then_some(0);
        for place in program.into_iter().chain(exec::script_of(&own.words)) {
            if start != own.folder && words[place] == own.words[place] {
                words[place] = way(start, &own.folder.join(&words[place]));
            }
        }
        words
    }

    fn args(&self, start: &Path) -> Vec<String> {
        let source = way(start, self.source().as_ref());
        self.loaded.case.extras().map_or(Vec::new(), |extras| extras.setup.args_with(&source))
    }

    /// Each with the name under which it is saved, its own name, and its text.
    fn files(&self) -> impl Iterator<Item = (String, &String, &String)> {
        let files = self.loaded.case.extras().into_iter().flat_map(|extras| &extras.setup.files);
        files.flatten().zip(1..).map(|((name, text), number)| {
            (self.name(&format!("file{number}"), Path::new(name).extension()), name, text)
        })
    }

    fn input(&self) -> String {
        if self.is_dialogue() {
            return self.name("referee", None);
        }
        let usual = self.loaded.input.form.extension().as_ref();
        self.name("input", self.loaded.case.own_extension().or(Some(usual)))
    }

    fn source(&self) -> String {
        self.name("source", self.loaded.case.file().extension())
    }

    /// `None` unless there is just one right output.
    fn expected(&self) -> Option<String> {
        let is_only_answer = self.loaded.has_output()
            && self.loaded.alternatives.is_empty()
            && self.comparison.checker.is_none()
            && !self.is_dialogue();
        let extension = self.loaded.expected.form.extension().as_ref();
        is_only_answer.then(|| self.name("expected", Some(extension)))
    }

    /// A compiler goes by the extension. With none, a browser would add one of its own.
    fn name(&self, role: &str, extension: Option<&OsStr>) -> String {
        let is_plain = |text: &&str| {
            (1..=8).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_alphanumeric())
        };
        let extension = extension.and_then(OsStr::to_str).filter(is_plain).unwrap_or("txt");
        format!("{}.{role}.{extension}", self.label)
    }
}

/// Both paths start at the top of the checkout.
fn way(from: &Path, to: &Path) -> String {
    let path = paths::relative(&paths::resolve_dots(to), &paths::tidy(from));
    text::of_name(paths::or_dot(&path)).into()
}
