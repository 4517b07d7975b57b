//! A repository's commits, and which of them was the team's work at a time.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};

#[derive(Clone, Debug, PartialEq)]
pub struct Commit {
    pub hash: String,
    /// The committer's date, since 1970.
    pub seconds: i64,
    /// A rebase or an amend keeps this, and renews the other.
    pub authored: i64,
    pub parents: Vec<String>,
    /// It merges a branch with its own copy from elsewhere, so both parents were the main line.
    is_pull: bool,
}

impl Commit {
    pub const FORMAT: &str = "--format=%H %ct %at %P%x09%s";

    pub fn read(line: &str) -> Option<Self> {
        let (fields, subject) = line.split_once('\t')?;
        let mut fields = fields.split(' ');
        let hash = fields.next()?.into();
        let [seconds, authored] =
            [fields.next()?, fields.next()?].map(|date| date.parse().unwrap_or(i64::MAX));
        let parents = fields.filter(|parent| !parent.is_empty()).map(String::from).collect();
        Some(Self { hash, seconds, authored, parents, is_pull: is_pull(subject) })
    }

    pub fn short(&self) -> &str {
        &self.hash[..7]
    }
}

/// Only the subject that git proposes records it. That leaves out `into main` and `into master`.
fn is_pull(subject: &str) -> bool {
    let Some(rest) = subject.strip_prefix("Merge ") else { return false };
    let (source, target) =
        rest.rsplit_once(" into ").map_or((rest, None), |(source, target)| (source, Some(target)));
    let branch = match source.split('\'').collect::<Vec<_>>()[..] {
        ["branch ", branch, place] if place.starts_with(" of ") => branch,
        ["remote-tracking branch ", name, ""] => name
            .trim_start_matches("refs/remotes/")
            .split_once('/')
            .map_or("", |(_, branch)| branch),
        // A pull that names only the place takes its main line.
        [place] => return place.contains('/') && !place.contains(' '),
        _ => return false,
    };
    target.map_or(["main", "master"].contains(&branch), |target| target == branch)
}

pub struct Graph {
    /// Children before their parents.
    commits: Vec<Commit>,
    positions: HashMap<String, usize>,
}

impl Graph {
    pub fn new(commits: Vec<Commit>) -> Self {
        let positions = commits.iter().map(|commit| commit.hash.clone()).zip(0..).collect();
        Self { commits, positions }
    }

    /// The main line from its head back to this time: the commits that are later, and then the last
    /// one on each side of any pull, with the latest first.
    pub fn as_of(&self, head: &str, seconds: i64) -> (Vec<&Commit>, Vec<&Commit>) {
        let met = self.walk(head, |commit| match commit.is_pull {
            _ if commit.seconds <= seconds => 0,
            true => 2,
            false => 1,
        });
        let (later, ends): (Vec<_>, Vec<_>) =
            met.into_iter().partition(|commit| commit.seconds > seconds);
        let mut sides = Vec::new();
        let mut known = HashSet::new();
        for end in ends {
            if !known.contains(&*end.hash) {
                known.extend(self.ancestry(&end.hash, &known).iter().map(|commit| &*commit.hash));
                sides.push(end);
            }
        }
        sides.sort_by_key(|commit| Reverse(commit.seconds));
        (later, sides)
    }

    pub fn first_parent_line(&self, start: &str) -> Vec<&Commit> {
        self.walk(start, |_| 1)
    }

    /// It and its ancestors, but for those that are `known`, whose own ancestors must be too.
    pub fn ancestry(&self, start: &str, known: &HashSet<&str>) -> Vec<&Commit> {
        let is_known = |commit: &Commit| known.contains(&*commit.hash);
        let mut met = self.walk(start, |commit| if is_known(commit) { 0 } else { usize::MAX });
        met.retain(|commit| !is_known(commit));
        met
    }

    /// Follows as many of each commit's parents as `follow` says. Children come first.
    fn walk(&self, start: &str, follow: impl Fn(&Commit) -> usize) -> Vec<&Commit> {
        let mut met = BTreeSet::new();
        let mut pending = vec![start];
        while let Some(hash) = pending.pop() {
            if let Some(&position) = self.positions.get(hash)
                && met.insert(position)
            {
                let commit = &self.commits[position];
                pending.extend(commit.parents.iter().take(follow(commit)).map(String::as_str));
            }
        }
        met.into_iter().map(|position| &self.commits[position]).collect()
    }
}

#[test]
fn a_pull_is_told_from_the_merge_of_another_branch() {
    for (subject, expected) in [
        ("Merge branch 'main' of github.com:course/team", true),
        ("Merge branch 'master' of https://example.com/team", true),
        ("Merge branch 'work' of ../partner into work", true),
        ("Merge remote-tracking branch 'origin/main'", true),
        ("Merge remote-tracking branch 'refs/remotes/origin/a/b' into a/b", true),
        ("Merge ../partner", true),
        ("Merge branch 'feature'", false),
        ("Merge branch 'feature' of ../partner", false),
        ("Merge branch 'main' of ../partner into feature", false),
        ("Merge remote-tracking branch 'origin/feature'", false),
        ("Merge pull request #3 from team/feature", false),
        ("Merge everything", false),
    ] {
        assert_eq!(is_pull(subject), expected, "{subject}");
    }
}

#[test]
fn the_commit_as_of_a_time_is_the_last_on_the_line_and_not_the_newest_by_date() {
    let line = ["a 50 0 b\t", "b 10 0 c\t", "c 30 0 d\t", "d 20 0 \t"];
    let graph = Graph::new(line.into_iter().filter_map(Commit::read).collect());
    let as_of = |due| graph.as_of("a", due).1.first().map(|commit| &*commit.hash);
    assert_eq!([9, 10, 30, 50].map(as_of), [None, Some("b"), Some("b"), Some("a")]);
}
