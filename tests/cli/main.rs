//! The real binary against real child processes. These need only a POSIX shell, make and git.

mod agreement;
mod asked_once;
mod authoring;
mod cache;
#[cfg(target_os = "linux")]
mod clean;
mod comparing;
mod config;
mod discovery;
mod drivers;
mod fairness;
mod fest;
mod fuzz;
mod games;
mod gates;
mod gradebook;
mod groups;
mod hand_ins;
mod hidden;
mod hostile;
mod icpc;
mod kept_marks;
mod layouts;
mod leaks;
#[cfg(target_os = "linux")]
mod limits;
mod marks_model;
mod odd_json;
mod on_time;
mod oracles;
mod other_teams;
mod pages;
mod programs;
mod referees;
mod reports;
mod reruns;
mod run;
#[cfg(target_os = "linux")]
mod sandbox;
mod semester;
mod serving;
mod shards;
mod snapshots;
mod standing;
mod stored;
mod suites;
#[path = "../support/mod.rs"]
mod support;
mod tables;
mod term;
mod true_words;
mod uploads;
mod validators;
mod verify;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod warm;
