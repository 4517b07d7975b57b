//! Finds the cases of one suite, as its settings describe it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use compare::jq::Filter;

use super::layouts::Guessing;
use super::pattern::{self, FoundFile};
use super::table_cases::TableReader;
use super::{Case, Form, Origin, Suite, discover, expectation, narrowing, table_cases};
use crate::located::compile_filter;
use crate::outcome::Grouping;
use crate::paths;
use crate::settings::{Glob, Settings, SuiteView};

pub struct Locator<'a> {
    pub view: SuiteView<'a>,
    /// Whether a path that holds none of the glob's files is taken for the suite all the same.
    pub takes_any_path: bool,
    pub guessing: Guessing,
    pub is_refereed: bool,
    /// The paths are a team's, so that nothing beyond them may be read.
    pub is_hand_in: bool,
    driver_folder: PathBuf,
}

impl<'a> Locator<'a> {
    pub fn new(view: SuiteView<'a>, settings: &Settings) -> Self {
        let is_refereed = settings.suite.is_refereed;
        let has_judge =
            is_refereed || settings.suite.validator.is_some() || view.comparison.checker.is_some();
        let guessing = if has_judge { Guessing::InputsAloneToo } else { Guessing::OtherPairs };
        let own = view.named.and_then(|named| named.driver.as_ref());
        let driver = own.or(settings.suite.drivers.first()).or(settings.suite.oracle.as_ref());
        let driver_folder = driver.map_or(".".into(), |driver| driver.folder.clone());
        Self { view, takes_any_path: true, guessing, is_refereed, is_hand_in: false, driver_folder }
    }

    /// The cases beneath these paths. With no path, all of them.
    pub fn locate(&self, paths: &[PathBuf]) -> Result<Suite> {
        let SuiteView { index, named, layout, comparison } = self.view;
        let here =
            [named.map_or(Path::new("."), |named| paths::folder_of(&named.config)).to_owned()];
        let places = if paths.is_empty() { &here } else { paths };
        let mut suite = Suite::default();
        let each = layout.each.as_ref().map(|source| compile_filter("each", source)).transpose()?;
        match (self.named_files(paths, places, &mut suite)?, each) {
            (Some(files), Some(each)) => {
                let reader =
                    self.reader(each, if layout.files.is_some() { paths } else { places })?;
                table_cases::add(&mut suite, &in_order(files), &reader)?;
            }
            (Some(files), None) => add_files(&mut suite, &in_order(files)),
            (None, _) => suite = discover(places, self.guessing)?,
        }
        suite.compare_as(comparison.compare);
        narrowing::note_matched_globs(&mut suite, layout)?;
        expectation::settle(&mut suite, layout, paths.is_empty())?;
        if self.is_refereed {
            expectation::leave_to_referee(&mut suite, comparison.compare);
        }
        narrowing::narrow(&mut suite, layout)?;
        expectation::ensure_distinct_outputs(&suite)?;
        let plain = suite.cases.iter().find(|case| !case.compare.is_json());
        if let Some(case) = plain.or(suite.cases.first()) {
            suite.notices.extend(comparison.unused_by(case.compare));
        }
        for case in &mut suite.cases {
            case.suite = index;
            case.wants_fresh_folder = layout.fresh_folder;
        }
        Ok(suite)
    }

    fn reader(&self, each: Filter, places: &[PathBuf]) -> Result<TableReader> {
        let SuiteView { layout, comparison, .. } = self.view;
        let mut roots = places.to_vec();
        if !self.is_hand_in {
            roots
                .iter_mut()
                .filter(|path| path.is_file())
                .for_each(|file| *file = paths::folder_of(file).into());
            match &layout.files {
                Some(glob) => {
                    roots.extend([glob.folder.clone(), pattern::root_of(&glob.text, &glob.folder)])
                }
                None => roots.push(".".into()),
            }
        }
        Ok(TableReader {
            each,
            format: layout.table,
            compare: comparison.compare.unwrap_or_default(),
            driver_folder: self.driver_folder.canonicalize()?,
            roots: roots.iter().flat_map(|root| paths::or_dot(root).canonicalize()).collect(),
        })
    }

    /// `None` if the settings leave it to discovery.
    fn named_files(
        &self,
        paths: &[PathBuf],
        places: &[PathBuf],
        suite: &mut Suite,
    ) -> Result<Option<Vec<FoundFile>>> {
        let layout = self.view.layout;
        if let Some(glob) = &layout.files {
            return self.matching(glob, paths, suite).map(Some);
        }
        let are_files = places.iter().all(|path| path.is_file());
        if layout.each.is_none() && !(layout.expect.is_some() && are_files) {
            return Ok(None);
        }
        let mut files = Vec::new();
        for place in places {
            real_place(place)?;
            if place.is_dir() {
                let extensions =
                    layout.table.map_or("json".into(), |format| format.extensions().join(","));
                files.extend(pattern::matches(&format!("**/*.{{{extensions}}}"), place)?.files);
            } else {
                files.push(FoundFile::at(place)?);
            }
        }
        Ok(Some(files))
    }

    /// A path narrows the glob. Where that leaves nothing, the glob is tried from the path.
    fn matching(
        &self,
        glob: &Glob,
        paths: &[PathBuf],
        suite: &mut Suite,
    ) -> Result<Vec<FoundFile>> {
        let all = pattern::matches(&glob.text, &glob.folder)?;
        suite.notices = all.notices;
        if paths.is_empty() {
            suite.searched.extend(all.root);
            return Ok(all.files);
        }
        let mut files = Vec::new();
        for path in paths {
            let real = real_place(path)?;
            let count = files.len();
            files.extend(all.files.iter().filter(|file| file.real.starts_with(&real)).cloned());
            if files.len() > count {
                suite.claimed.push(path.clone());
                continue;
            }
            if !self.takes_any_path {
                continue;
            }
            if path.is_dir() {
                let inner = pattern::matches(&glob.text, path)?;
                suite.notices.extend(inner.notices);
                files.extend(inner.files.into_iter().filter(|file| file.real.starts_with(&real)));
            } else {
                files.push(FoundFile::at(path)?);
            }
        }
        Ok(files)
    }
}

fn in_order(mut files: Vec<FoundFile>) -> Vec<FoundFile> {
    files.sort_by_cached_key(|file| {
        (text::natural_key(file.folder_in_id()), text::natural_key(&file.id), file.id.clone())
    });
    files.dedup_by(|a, b| a.real == b.real);
    files
}

fn add_files(suite: &mut Suite, files: &[FoundFile]) {
    suite.grouping = Grouping::Folder;
    for siblings in files.chunk_by(|a, b| a.folder_in_id() == b.folder_in_id()) {
        let team: Arc<str> = siblings[0].folder_in_id().into();
        for file in siblings {
            suite.cases.push(Case {
                team: team.clone(),
                folder: suite.folders.len(),
                input: Some(file.typed.clone()),
                input_form: Form::Bytes,
                origin: Origin::Pattern,
                ..Case::new(file.id.as_str().into())
            });
        }
        suite.folders.push(paths::tidy(paths::folder_of(&siblings[0].typed)));
    }
}

/// As [`FoundFile::real`] has it.
fn real_place(path: &Path) -> Result<PathBuf> {
    let cannot_look = || format!("cannot look for cases in {}", text::of_name(path));
    path.symlink_metadata().with_context(cannot_look)?;
    if path.is_dir() {
        path.canonicalize().with_context(cannot_look)
    } else {
        Ok(FoundFile::at(path)?.real)
    }
}
