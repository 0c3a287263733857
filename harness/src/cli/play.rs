//! `botmark play`

use std::io::BufRead;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, ensure};

use super::{Global, exit_code, seed_or_random};
use crate::base::cache::Cache;
use crate::base::luck::Luck;
use crate::base::scratch;
use crate::base::terminal::{plain, show, tell};
use crate::base::{Sources, atomic, templates};
use crate::course::{Course, Exercise};
use crate::exercise::console::{self, End, User};
use crate::exercise::scenes::Drawing;
use crate::exercise::{Challenge, Opponent, Person, Playable, Program, Runner};
use crate::kit::reference;
use crate::language::rust::build::Build;
use crate::results::Fault;

/// The template whose games can be played from anywhere.
const BUILT_IN: &str = "nim";

#[derive(clap::Args)]
pub struct Play {
    /// The game, by its exercise's name, such as `nim`
    exercise: String,
    /// A submission's folder, zip or file [default: your work in the kit, or else the reference]
    path: Option<PathBuf>,
    /// Play the reference solution
    #[arg(long, conflicts_with = "path")]
    reference: bool,
    /// In a course's own game: play this house bot
    #[arg(long, value_name = "NAME", conflicts_with_all = ["path", "reference"])]
    against: Option<String>,
    /// In a course's own game: your seat, from 0 [default: 0]
    #[arg(long, value_name = "N")]
    seat: Option<usize>,
    /// In a course's own game: the case to play [default: the first]
    #[arg(long, value_name = "NAME")]
    case: Option<String>,
    /// Repeat the same luck [default: new luck each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl Play {
    pub fn run(self, global: &Global) -> anyhow::Result<ExitCode> {
        let own = match global.root() {
            Ok(_) => Some(global.course()?),
            Err(_) => None,
        };
        let built_in = built_in()?;
        let built_in = built_in.as_ref().map(|(_, course)| course);
        let has_game = |course: &&Course| course.exercise(&self.exercise).is_ok();
        let course = own.iter().chain(built_in).find(has_game).or(own.as_ref()).or(built_in);
        let course =
            course.context("there is no course here\n  fix: run this in your kit's folder")?;
        let exercise = course.exercise(&self.exercise)?;
        if let Some(game) = exercise.kind.playable() {
            return self.take_a_seat(course, exercise, game);
        }
        ensure!(
            self.against.is_none() && self.seat.is_none() && self.case.is_none(),
            "`--against`, `--seat` and `--case` are for a course's own game, which `{}` is not\n  fix: leave them out",
            exercise.name
        );
        let limits = exercise.kind.capabilities().console.with_context(|| {
            format!("`{}` is not a console game\n  fix: run `botmark test`", exercise.name)
        })?;
        let seed = seed_or_random(self.seed)?;
        let runner = course.runner(seed, Cache::open());
        let build = self.build(&runner, course, exercise, built_in)?;
        let Some(program) = compiled(exercise, build)? else { return Ok(exit_code(false)) };
        let module = runner.sandbox.compile(&program.code)?.link()?;
        let luck = Luck::new(seed, &[&exercise.name]).draw();
        let (person, end) = console::converse(&module, limits, luck, Keyboard::default())?;
        let stdin = console::reads_stdin(&program.files)
            .filter(|_| !person.was_asked && !limits.has_streams);
        match (stdin, end) {
            (Some(fault), _) | (_, End::Fault(fault)) => return Ok(report(&fault, seed)),
            (_, End::HungUp) => tell!("\n(the input has ended)"),
            (_, End::Finished) => {}
        }
        Ok(ExitCode::SUCCESS)
    }

    fn take_a_seat(
        &self,
        course: &Course,
        exercise: &Exercise,
        game: &dyn Playable,
    ) -> anyhow::Result<ExitCode> {
        let names_a_bot = self.path.is_some() || self.reference;
        ensure!(
            !game.is_solo() || !(names_a_bot || self.against.is_some()),
            "`{}` is played alone\n  fix: name no bot; `botmark replay` shows one playing it",
            exercise.name
        );
        let has_work = course.root.join(&exercise.file).is_file();
        let has_solution = course.solution()?.contains_key(&exercise.file);
        ensure!(
            has_solution || !self.reference,
            "there is no reference for `{}` here\n  fix: name a house bot with `--against`",
            exercise.name
        );
        let seed = seed_or_random(self.seed)?;
        let runner = course.runner(seed, Cache::open());
        let program;
        let opponent = if self.against.is_some()
            || game.is_solo()
            || !(names_a_bot || has_work || has_solution)
        {
            Opponent::House(self.against.as_deref())
        } else {
            program = compiled(exercise, self.build(&runner, course, exercise, None)?)?;
            let Some(program) = &program else { return Ok(exit_code(false)) };
            Opponent::Program(program)
        };
        let challenge =
            Challenge { opponent, seat: self.seat.unwrap_or(0), case: self.case.as_deref() };
        let fault = game.play(&runner, challenge, &mut Keyboard::default())?;
        Ok(fault.map_or(ExitCode::SUCCESS, |fault| report(&fault, seed)))
    }

    /// The program to play.
    fn build(
        &self,
        runner: &Runner,
        course: &Course,
        exercise: &Exercise,
        built_in: Option<&Course>,
    ) -> anyhow::Result<Build> {
        let file = exercise.file.clone();
        let in_kit = !self.reference && course.root.join(&file).is_file();
        if let Some(path) = self.path.as_ref().or(in_kit.then_some(&course.root)) {
            let sources = course.work(path)?.work.sources()?;
            ensure!(
                sources.contains_key(&file),
                "{} has no {file}\n  fix: name the file so",
                path.display()
            );
            return exercise.kind.build(runner, &file, &sources);
        }
        tell!("Playing the reference solution.");
        let solution = course.solution()?;
        if solution.contains_key(&file) {
            return exercise.kind.build(runner, &file, &solution);
        }
        if let Ok(code) = std::fs::read(course.root.join(reference::path(exercise))) {
            return Ok(Build {
                files: Sources::new(),
                code: Ok(code),
                opcodes: String::new(),
                warnings: Vec::new(),
            });
        }
        // A kit from 0.1.0 has neither.
        let missing = || {
            format!(
                "there is no reference for `{}`\n  fix: the instructor adds solution/{file}, and releases the kit again",
                exercise.name
            )
        };
        let built_in = built_in.with_context(missing)?;
        let twin = built_in.exercises.iter().find(|one| one.kind_name == exercise.kind_name);
        exercise.kind.build(runner, &twin.with_context(missing)?.file, &built_in.solution()?)
    }
}

/// `None`, once its errors are shown, if it does not compile.
fn compiled(exercise: &Exercise, build: Build) -> anyhow::Result<Option<Program>> {
    if let Err(error) = &build.code {
        show(&format!("{} does not compile\n{}", exercise.file, plain(&error.text)))?;
    }
    Ok(build.code.ok().map(|code| Program::new(code, build.files)))
}

fn report(fault: &Fault, seed: u64) -> ExitCode {
    tell!("\n{}", plain(&format!("fault: {fault}\n  next: {}", fault.hint)));
    tell!("  `--seed {seed}` repeats this game's luck");
    exit_code(false)
}

/// `None` in the students' program.
fn built_in() -> anyhow::Result<Option<(tempfile::TempDir, Course)>> {
    let files = templates::files(BUILT_IN);
    if files.is_empty() {
        return Ok(None);
    }
    let folder = scratch::folder("course")?;
    for (path, text) in files {
        if !path.starts_with("submissions/") {
            atomic::write(&folder.path().join(path), text.replace("{{ seed }}", "0"))?;
        }
    }
    let course = Course::load(folder.path(), None)?;
    Ok(Some((folder, course)))
}

#[derive(Default)]
struct Keyboard {
    was_asked: bool,
}

impl User for Keyboard {
    fn hear(&mut self, text: &[u8]) {
        // With nowhere to show it, the game still ends at its limits or with the input.
        show(&plain(&String::from_utf8_lossy(text))).ok();
    }

    fn answer(&mut self) -> Option<String> {
        self.was_asked = true;
        let mut line = Vec::new();
        std::io::stdin().lock().read_until(b'\n', &mut line).ok().filter(|length| *length > 0)?;
        Some(String::from_utf8_lossy(&line).into_owned())
    }
}

impl Person for Keyboard {
    fn see(&mut self, picture: &Drawing) {
        show(&format!("\n{}", picture.sketch(true))).ok();
    }
}
