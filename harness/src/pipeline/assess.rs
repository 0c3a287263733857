//! One submission's work on one exercise.

use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::anyhow;

use crate::build::{Build, Sources};
use crate::course::{Course, Exercise};
use crate::digest::{Digest, hash};
use crate::exercise::{Overtime, Performance, Program};
use crate::lab::Lab;
use crate::quality::Quality;
use crate::results::{Attempt, Verdict};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Setting {
    /// A contest's programs are built, and left for the class's tournament.
    Class,
    Alone,
}

pub struct Assessed {
    pub attempt: Attempt,
    /// The sources that the compiler read.
    pub files: Sources,
    pub program: Option<Program>,
}

/// Never fails: a fault of ours marks the attempt as needing attention.
pub fn assess(
    lab: &Lab,
    course: &Course,
    exercise: &Exercise,
    sources: &Sources,
    setting: Setting,
) -> Assessed {
    let optional = exercise.weight == 0.0;
    let attempt = Attempt { optional, ..Attempt::new(&exercise.name, Verdict::Missing) };
    let mut assessed = Assessed { attempt, files: Sources::new(), program: None };
    if let Err(cause) = guarded(|| assessed.fill(lab, course, exercise, sources, setting)) {
        assessed.attempt.needs_attention(cause);
    }
    assessed
}

/// Runs `work`, turning an error or a panic into a note, so that the rest of the class goes on.
pub fn guarded<T>(work: impl FnOnce() -> anyhow::Result<T>) -> Result<T, String> {
    let outcome = catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(anyhow!("a bug in botmark; please report it")));
    outcome.map_err(|error| {
        let cause = format!("{error:#}").trim().replace('\n', " ");
        if error.is::<Overtime>() {
            return cause;
        }
        format!("harness fault, not the student's: {cause}")
    })
}

impl Assessed {
    fn fill(
        &mut self,
        lab: &Lab,
        course: &Course,
        exercise: &Exercise,
        sources: &Sources,
        setting: Setting,
    ) -> anyhow::Result<()> {
        if !sources.contains_key(&exercise.file) {
            return Ok(());
        }
        let build = exercise.kind.build(lab, &exercise.file, sources)?;
        let attempt = &mut self.attempt;
        attempt.files = build.files.iter().map(|(path, text)| (path.clone(), hash(text))).collect();
        attempt.source_hash = Some(Digest::new("sources").and_files(&build.files).hex());
        self.files = build.files.clone();
        let code = match build.code {
            Ok(code) => code,
            Err(error) => {
                (attempt.status, attempt.compile_error) = (Verdict::CompileError, Some(error));
                return Ok(());
            }
        };
        let program = Program::new(code, build.files);
        attempt.unchanged = program.files.contains_key(&exercise.file)
            && course.is_starter(exercise, &program.files);
        (attempt.status, attempt.code_hash) = (Verdict::Ok, Some(program.hash.clone()));
        attempt.quality = Some(quality(lab, course, exercise, &program)?);
        if setting == Setting::Alone || exercise.kind.contest().is_none() {
            // Whichever thread asks, guests run in the pool, for which the sandbox is sized.
            attempt.record(rayon::scope(|_| run_fairly(lab, course, exercise, &program))?);
        }
        self.program = Some(program);
        Ok(())
    }
}

fn quality(
    lab: &Lab,
    course: &Course,
    exercise: &Exercise,
    program: &Program,
) -> anyhow::Result<Quality> {
    let key = lab
        .cache
        .key("quality")
        .and(exercise.kind_name)
        .and(serde_json::to_vec(&course.thresholds)?);
    let key = key.and_files(&course.starter).and_files(&program.files);
    lab.cache.memo(&key, || {
        Ok(exercise.kind.quality(&program.files, &course.starter, &course.thresholds))
    })
}

/// Runs `program`, and asks for attention if it fails a test that the reference fails too.
fn run_fairly(
    lab: &Lab,
    course: &Course,
    exercise: &Exercise,
    program: &Program,
) -> anyhow::Result<Performance> {
    let mut performance = run(lab, exercise, program)?;
    if !exercise.kind.has_instructors_tests() {
        return Ok(performance);
    }
    let failed = |performance: &Performance| -> Vec<String> {
        let lost =
            performance.cases.iter().filter(|case| case.fault.is_some() && case.weight > 0.0);
        lost.map(|case| case.name.clone()).collect()
    };
    let lost = failed(&performance);
    if !lost.is_empty()
        && let Some(reference) = reference(lab, course, exercise)?
        && let Some(test) = failed(&reference).into_iter().find(|test| lost.contains(test))
    {
        performance.attention =
            Some(format!("the reference solution also fails the test {test}; run `botmark check`"));
    }
    Ok(performance)
}

/// `None` without a solution that compiles, as in a kit.
fn reference(
    lab: &Lab,
    course: &Course,
    exercise: &Exercise,
) -> anyhow::Result<Option<Performance>> {
    let solution = course.solution()?;
    if !solution.contains_key(&exercise.file) {
        return Ok(None);
    }
    let Build { files, code } = exercise.kind.build(lab, &exercise.file, &solution)?;
    code.ok().map(|code| run(lab, exercise, &Program::new(code, files))).transpose()
}

fn run(lab: &Lab, exercise: &Exercise, program: &Program) -> anyhow::Result<Performance> {
    let key = lab
        .cache
        .key("run")
        .and(exercise.kind_name)
        .and(exercise.kind.fingerprint())
        .and(lab.seed.to_le_bytes());
    lab.cache
        .memo(&key.and(&program.hash).and_files(&program.files), || exercise.kind.run(lab, program))
}
