//! A case as it is found. Its files are read later.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use text::shell;

use super::Form;
use super::table::{Effects, Extras, RowExpect, TableRow};
use crate::outcome::Finding;
use crate::settings::Compare;

#[derive(Clone)]
pub struct Case {
    pub id: Arc<str>,
    pub team: Arc<str>,
    /// An index into [`Suite::folders`].
    pub folder: usize,
    /// An index into the settings' suites.
    pub suite: usize,
    pub input: Option<PathBuf>,
    pub output: Option<PathBuf>,
    /// Further files that claim to be this case's input or output.
    pub rivals: Vec<PathBuf>,
    /// Where a missing output belongs, if the input's name does not say.
    pub wanted_output: Option<Box<Path>>,
    /// The name of a file that was probably meant as the missing half.
    pub likely_partner: Option<Box<str>>,
    /// For a case that a team handed in: the canonical folder that its files must lie in.
    pub checkout_root: Option<Arc<Path>>,
    pub input_form: Form,
    pub compare: Compare,
    pub expect: Expect,
    pub origin: Origin,
    /// Nothing of it may reach a team.
    pub is_hidden: bool,
    /// Its suite has `fresh-folder`.
    pub wants_fresh_folder: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Expect {
    Output,
    Rejection,
    /// A checker or an oracle judges the replies.
    Unstated,
    /// Only its [`Effects`] count, and not its stdout.
    Effects,
}

#[derive(Clone)]
pub enum Origin {
    /// `input1.json` and `output1.json`.
    Pair,
    /// Another layout that needs no configuration.
    OtherLayout,
    /// A file that a glob names.
    Pattern,
    /// `input` is the table's file, and there is no `output`.
    Table(Arc<TableRow>),
}

impl Case {
    /// A case of JSON with no files yet. Discovery gives it its team and its folder.
    pub fn new(id: Arc<str>) -> Self {
        Self {
            id,
            team: Arc::default(),
            folder: 0,
            suite: 0,
            input: None,
            output: None,
            rivals: Vec::new(),
            wanted_output: None,
            likely_partner: None,
            checkout_root: None,
            input_form: Form::Json,
            compare: Compare::Json,
            expect: Expect::Output,
            origin: Origin::Pair,
            is_hidden: false,
            wants_fresh_folder: false,
        }
    }

    /// An input that belongs to no suite.
    pub fn lone(input: &Path) -> Self {
        Self { input: Some(input.into()), ..Self::new(text::of_name(input).into()) }
    }

    /// Where the output file is, or would be.
    pub fn output_path(&self) -> PathBuf {
        match (&self.output, &self.wanted_output) {
            (Some(output), _) => output.clone(),
            (None, Some(wanted)) => wanted.to_path_buf(),
            (None, None) => super::output_for(self.file()),
        }
    }

    /// Whether it is an input that lacks the output that it expects.
    pub fn is_unpaired(&self) -> bool {
        self.expect == Expect::Output && self.output.is_none() && self.answers_in_table().is_empty()
    }

    /// The file that holds the input and nothing else, if there is one.
    pub fn input_file(&self) -> Option<&Path> {
        if self.row().is_some() { None } else { self.input.as_deref() }
    }

    /// For a copy of its input. A compiler goes by it, also where a text file is one case.
    pub fn own_extension(&self) -> Option<&OsStr> {
        let has_files_id = !self.id.contains('#');
        self.input.as_deref().filter(|_| self.row().is_none() || has_files_id)?.extension()
    }

    /// Whether its file holds other cases too, and their expected outputs.
    pub fn shares_file(&self) -> bool {
        self.row().is_some()
    }

    pub fn row(&self) -> Option<&TableRow> {
        if let Origin::Table(row) = &self.origin { Some(row) } else { None }
    }

    pub fn extras(&self) -> Option<&Extras> {
        self.row()?.extras.as_deref()
    }

    pub fn args(&self) -> &[String] {
        self.extras().map_or(&[], |extras| &extras.setup.args)
    }

    /// Whether it brings the files of the folder that it starts in.
    pub fn has_own_folder(&self) -> bool {
        self.extras().is_some_and(|extras| extras.setup.files.is_some())
    }

    /// `None` if it expects none.
    pub fn effects(&self) -> Option<&Effects> {
        Some(&self.extras()?.effects).filter(|effects| **effects != Effects::default())
    }

    /// Of two duplicates: whether they agree, but for their replies.
    pub fn expects_as(&self, other: &Self) -> bool {
        let exit = |case: &Self| case.effects().and_then(|wanted| wanted.exit).unwrap_or(0);
        let [own, others] = [self, other].map(|case| {
            case.effects().map(|wanted| &wanted.files).filter(|files| !files.is_empty())
        });
        self.expect == other.expect && exit(self) == exit(other) && own == others
    }

    pub fn expects_stderr(&self) -> bool {
        self.effects().is_some_and(|wanted| wanted.stderr.is_some())
    }

    pub fn answers_in_table(&self) -> &[Box<str>] {
        match self.row() {
            Some(TableRow { expect: RowExpect::AnyOf(answers), .. })
                if self.expect == Expect::Output =>
            {
                answers
            }
            _ => &[],
        }
    }

    /// Whether a file of a case that a team handed in really lies outside its checkout.
    pub fn leads_out(&self, file: &Path) -> bool {
        let Some(root) = &self.checkout_root else { return false };
        file.canonicalize().is_ok_and(|real| !real.starts_with(root))
    }

    pub fn matches_any(&self, filters: &[String]) -> bool {
        filters
            .iter()
            .any(|filter| self.id.contains(filter) || self.id.contains(&*text::of_name(filter)))
    }

    /// The arguments with which `run` finds this case alone. `picking` is the flag that names its
    /// suite, if it has a name, and `each` is that suite's filter.
    pub fn finding_flags(&self, picking: Option<&str>, each: &str) -> Vec<String> {
        let file = shell::path(self.file());
        let mut flags = match (picking, &self.origin) {
            (Some(picking), _) => vec![file, picking.into()],
            (None, Origin::Pair | Origin::OtherLayout) => vec![file],
            (None, Origin::Table(_)) => vec![file, format!("--each={}", shell::word(each))],
            (None, Origin::Pattern) => {
                let literal = globset::escape(&text::of_name(self.file()).replace('\\', "\\\\"));
                vec![format!("--files={}", shell::word(literal))]
            }
        };
        if self.row().is_some() {
            flags.push(format!("--filter={}", shell::word(&*self.id)));
        }
        flags
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.input.iter().chain(&self.output).chain(&self.rivals)
    }

    /// The input of a suite that is not JSON need not be JSON either.
    pub fn compare_as(&mut self, compare: Compare) {
        self.compare = compare;
        if !compare.is_json() && self.input_form != Form::Bytes && self.row().is_none() {
            self.input_form = compare.into();
        }
    }

    /// Makes a finding one about this case, placed in its input.
    pub fn own(&self, mut finding: Finding) -> Finding {
        if self.row().is_some() {
            // They would count within the case, not within the file.
            finding.line = None;
            finding.column = None;
            finding.shares_file = true;
        }
        Finding { case: Some(self.id.clone()), ..finding }.of_team(&self.team).in_file(self.file())
    }

    pub fn real_file(&self) -> Option<PathBuf> {
        self.file().canonicalize().ok()
    }

    /// The input, or else the output.
    pub fn file(&self) -> &Path {
        self.input.as_deref().or(self.output.as_deref()).expect("a case has at least one file")
    }
}
