//! Random terms, held against a model in which the last mark that is named stands.

use std::collections::BTreeMap;

use crate::support::*;

const TEAMS: [&str; 3] = ["a", "b", "c"];

/// Each team's mark, as a spreadsheet shows it.
type Marks = BTreeMap<String, String>;

struct Term {
    dir: Dir,
    random: fastrand::Rng,
    /// The `--out` folder in use.
    out: String,
    /// The marks in that folder's report.
    current: Marks,
    is_edited: bool,
    /// The JSON report of the latest class's fest, and those of all regrades.
    class: Option<(String, Marks)>,
    regrades: Vec<(String, Marks)>,
    /// Every mark that was ever written. No two are the same.
    written: Vec<String>,
}

fn marks_in(csv: &str) -> Marks {
    let rows = csv.lines().skip(1).map(|row| row.replace('"', ""));
    let pairs = rows.filter_map(|row| {
        let mut cells = row.split(',').map(String::from);
        cells.next().zip(cells.next())
    });
    pairs.filter(|(_, mark)| !mark.is_empty()).collect()
}

impl Term {
    fn new_mark(&mut self) -> f64 {
        let mark = 1.01 + self.written.len() as f64;
        self.written.push(format!("{mark:.2}"));
        mark
    }

    /// Each driver fails, so that a team's score is its adjustment.
    fn fest(&mut self, teams: &[&str], json: &str) -> Marks {
        let mut config = String::new();
        let mut marks = Marks::new();
        let mut command = format!("fest class --cases staff --oracle cat --json {json}");
        for team in teams {
            let mark = self.new_mark();
            config += &format!("teams.{team} = {{ adjustment = {mark}, reason = 'x' }}\n");
            marks.insert(team.to_string(), format!("{mark:.2}"));
            if teams.len() < TEAMS.len() {
                command += &format!(" --team {team}");
            }
        }
        if self.current.is_empty() || self.random.bool() {
            command += &format!(" --out {}", self.out);
            (self.current, self.is_edited) = (marks.clone(), false);
        }
        self.dir.write("testfest.toml", config).run(&command).exits(0);
        marks
    }

    /// Some of the reports in some order, and the marks that stand by it.
    fn some_reports(&mut self) -> (String, Marks) {
        let mut reports = self.regrades.clone();
        reports.retain(|_| self.random.bool());
        reports.extend(self.class.clone());
        self.random.shuffle(&mut reports);
        let names: Vec<&str> = reports.iter().map(|(name, _)| &**name).collect();
        (names.join(" "), reports.iter().flat_map(|(_, marks)| marks.clone()).collect())
    }

    fn step(&mut self, number: usize) {
        match if number == 0 { 0 } else { self.random.u8(..7) } {
            0 => self.class = Some(("class.json".into(), self.fest(&TEAMS, "class.json"))),
            1 | 2 => {
                let count = self.random.usize(1..3);
                let (teams, name) =
                    (self.random.choose_multiple(TEAMS, count), format!("regrade{number}.json"));
                let marks = self.fest(&teams, &name);
                self.regrades.push((name, marks));
            }
            3 => {
                let (reports, standing) = self.some_reports();
                self.dir.run(&format!("merge {reports} --out {}", self.out)).exits(0);
                (self.current, self.is_edited) = (standing, false);
            }
            4 => {
                let copy = format!("out{number}");
                self.dir.shell(&format!("cp -r {0} {copy}; rm -r {0}", self.out)).exits(0);
                self.out = copy;
            }
            5 if !self.is_edited => {
                let (grades, typed) = (format!("{}/grades.csv", self.out), self.new_mark());
                let old = format!("\",{},", self.current.values().next().unwrap());
                self.dir.write(
                    &grades,
                    self.dir.read(&grades).replacen(&old, &format!("\",{typed:.2},"), 1),
                );
                self.is_edited = true;
            }
            _ => {
                let (reports, standing) = self.some_reports();
                let book = self.dir.run(&format!("gradebook {reports} --csv -")).exits(0);
                assert_eq!(marks_in(&book.out), standing, "{reports}");
            }
        }
    }

    fn check(&self) {
        let book = self.dir.run(&format!("gradebook {} --csv -", self.out));
        if self.is_edited {
            book.refuses("has been edited");
        } else {
            assert_eq!(marks_in(&book.exits(0).out), self.current);
        }
        let stored = self
            .dir
            .shell(
                "find . -name '*grades.csv' -o -name '*class.json' -o -name 'regrade*' | xargs cat",
            )
            .out;
        for mark in &self.written {
            let is_kept = [format!("\",{mark},"), format!("\"score\":{mark},")]
                .iter()
                .any(|text| stored.contains(text));
            assert!(is_kept, "{mark} is in no file");
        }
    }
}

#[test]
fn no_mark_is_lost_and_those_that_stand_are_the_models() {
    for seed in 0..5 {
        let dir = Dir::new();
        TEAMS.iter().for_each(|team| _ = dir.team(team, "echo 0").staff_echoes(1));
        let mut term = Term {
            dir,
            random: fastrand::Rng::with_seed(seed),
            out: "out".into(),
            current: Marks::new(),
            is_edited: false,
            class: None,
            regrades: Vec::new(),
            written: Vec::new(),
        };
        for number in 0..20 {
            println!("seed {seed}, step {number}");
            term.step(number);
            term.check();
        }
    }
}
