//! The programs in `submissions/`, and what the package says that each must get.

use std::path::Path;

use regex::Regex;

use super::config::Config;
use super::file::entries;
use super::programs::{self, Code};
use super::yaml::Map;
use crate::base::input::InputError;
use crate::kinds::problem::judge::Verdict::{self, Accepted, Crashed, TooSlow, Wrong};

pub const ACCEPTED: &str = "accepted";
pub const PARTLY_ACCEPTED: &str = "partially_accepted";

const KEYS: [&str; 9] = [
    "language",
    "entrypoint",
    "authors",
    "model_solution",
    "permitted",
    "required",
    "score",
    "message",
    "use_for_time_limit",
];

pub struct Example {
    /// Such as `accepted/greedy.cpp`.
    pub name: String,
    /// `None` in a language that we lack.
    pub code: Option<Code>,
    pub demands: Vec<Demand>,
    pub sets_limit: bool,
}

/// What must hold of some cases.
#[derive(Clone, Default)]
pub struct Demand {
    /// The groups and cases that it is about. `None` is all.
    pub about: Option<Glob>,
    /// Every case must get one of these. Empty, any will do.
    pub permitted: Vec<Verdict>,
    /// One case must get one of these.
    pub required: Vec<Verdict>,
    pub score: Option<(f64, f64)>,
    /// Part of some `judgemessage.txt`.
    pub message: Option<String>,
}

impl Example {
    pub fn folder(&self) -> &str {
        self.name.split('/').next().unwrap_or_default()
    }
}

/// Matches a path, and all below it. `*` and `{a,b}` are special.
#[derive(Clone)]
pub struct Glob(pub String, Regex);

impl Glob {
    pub fn new(pattern: &str) -> Option<Self> {
        let part = |letter: char| match letter {
            '*' => "[^/]*".to_owned(),
            '{' => "(?:".to_owned(),
            '}' => ")".to_owned(),
            ',' => "|".to_owned(),
            other => regex::escape(&other.to_string()),
        };
        let parts: String = pattern.trim_end_matches('/').chars().map(part).collect();
        Some(Self(pattern.to_owned(), Regex::new(&format!("^(?:{parts})(?:/|$)")).ok()?))
    }

    pub fn matches(&self, path: &str) -> bool {
        self.1.is_match(path)
    }
}

/// What a folder's name demands. `None` for one that the format does not know.
fn usual(folder: &str, is_legacy: bool) -> Option<Demand> {
    let (permitted, required): (&[_], &[_]) = match (folder, is_legacy) {
        (ACCEPTED, _) => (&[Accepted], &[]),
        (PARTLY_ACCEPTED, _) => (&[], &[]),
        ("rejected", _) => (&[], &[Wrong, TooSlow, Crashed]),
        ("wrong_answer", _) => (&[Accepted, Wrong], &[Wrong]),
        ("time_limit_exceeded", true) => (&[Accepted, Wrong, TooSlow], &[TooSlow]),
        ("time_limit_exceeded", false) => (&[Accepted, TooSlow], &[TooSlow]),
        ("run_time_error", true) => (&[], &[Crashed]),
        ("run_time_error", false) => (&[Accepted, Crashed], &[Crashed]),
        ("brute_force", _) => (&[Accepted, Crashed, TooSlow], &[Crashed, TooSlow]),
        _ => return None,
    };
    Some(Demand { permitted: permitted.into(), required: required.into(), ..Demand::default() })
}

pub fn read(
    top: &Path,
    config: &Config,
    reader: &mut programs::Reader,
) -> Result<Vec<Example>, InputError> {
    let file = top.join("submissions/submissions.yaml");
    let listed = Map::read(&file, &config.constants)?;
    let mut rules = Vec::new();
    for key in listed.keys() {
        rules.push((glob(&listed, &key)?, listed.map(&key)?));
    }
    let mut examples = Vec::new();
    for (folder, path) in entries(&top.join("submissions"))? {
        for (name, path) in entries(&path)? {
            let name = format!("{folder}/{name}");
            let mut own = usual(&folder, config.is_legacy);
            let (mut demands, mut sets_limit) = (Vec::new(), folder == ACCEPTED);
            for (pattern, map) in rules.iter().filter(|(pattern, _)| pattern.matches(&name)) {
                // A rule for the folder itself replaces the usual one, key by key.
                let start = own.take_if(|_| pattern.0 == folder).unwrap_or_default();
                demands.push(demand(map, start)?);
                for cases in map.keys().iter().filter(|key| !KEYS.contains(&key.as_str())) {
                    let start = Demand { about: Some(glob(map, cases)?), ..Demand::default() };
                    demands.push(demand(&map.map(cases)?, start)?);
                }
                sets_limit &= map.text("use_for_time_limit")?.is_none_or(|used| used != "false");
            }
            demands.extend(own);
            examples.push(Example { name, code: reader.code(&path)?, demands, sets_limit });
        }
    }
    Ok(examples)
}

fn glob(map: &Map, key: &str) -> Result<Glob, InputError> {
    Glob::new(key)
        .ok_or_else(|| map.error(key, format!("`{key}` is not a pattern"), "close each `{`"))
}

fn demand(map: &Map, start: Demand) -> Result<Demand, InputError> {
    let verdicts = |key: &str| {
        let verdict = |code: &String| {
            Verdict::ALL.into_iter().find(|verdict| verdict.code() == code).ok_or_else(|| {
                map.error(key, format!("`{code}` is not a verdict"), "use AC, WA, TLE or RTE")
            })
        };
        map.words(key)?.map(|codes| codes.iter().map(verdict).collect()).transpose()
    };
    let score = |bounds: Vec<String>| {
        let bound = |text: Option<&String>| text?.parse::<f64>().ok();
        let wrong = || map.error("score", "`score` is not a number", "give one, or a list of two");
        bound(bounds.first()).zip(bound(bounds.last())).ok_or_else(wrong)
    };
    Ok(Demand {
        permitted: verdicts("permitted")?.unwrap_or(start.permitted),
        required: verdicts("required")?.unwrap_or(start.required),
        score: map.words("score")?.map(score).transpose()?,
        message: map.text("message")?,
        about: start.about,
    })
}
