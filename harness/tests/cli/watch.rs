//! `botmark test` while it runs: streamed results, and `--watch`.

use std::io::{BufRead, BufReader};
use std::process::Child;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::support::{GREEDY, Scratch, WANDER, bot};

const QUICK: &str = "code/bots/sequential/quick_bot.rs";
const WATCHING: &str = "Watching for";

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(300);

struct Running(Child, Receiver<String>);

impl Running {
    fn start(course: &Scratch, args: &[&str]) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        let mut command = course.command(args);
        // A killed botmark leaves its temporary folders behind.
        course.write(".tmp/made", "");
        command.env("TMPDIR", course.path(".tmp"));
        let child = command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        let (said, lines) = mpsc::channel();
        let mut output = BufReader::new(reader).lines().map_while(Result::ok);
        std::thread::spawn(move || output.try_for_each(|line| said.send(line)));
        Self(child, lines)
    }

    /// What it says next, up to a line with `text`.
    fn until(&self, text: &str) -> String {
        let mut said = String::new();
        while !said.contains(text) {
            let line = self.1.recv_timeout(PATIENCE);
            said += &(line.unwrap_or_else(|_| panic!("no `{text}` in:\n{said}")) + "\n");
        }
        said
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

fn course(greedy_settings: &str, greedy: &str, quick: &str) -> Scratch {
    let course = Scratch::course(&format!(
        "[[exercise]]\nname = 'greedy'\n{greedy_settings}\n[[exercise]]\nname = 'quick'"
    ));
    course.write(GREEDY, bot(greedy));
    course.write(QUICK, bot(quick).replace("Greedy", "Quick"));
    course
}

/// As editors do: a new file, renamed over the old.
fn save(course: &Scratch, file: &str, text: &str) {
    course.write(".saving", text);
    std::fs::rename(course.path(".saving"), course.path(file)).unwrap();
}

#[test]
fn watch_shows_what_changed_and_outlives_broken_settings() {
    let course = course("", WANDER, WANDER);
    let watch = Running::start(&course, &["test", "--watch"]);
    let first = watch.until(WATCHING);
    assert!(first.contains("greedy: functionality") && first.contains("quick: functionality"));

    course.write(&format!("target/{GREEDY}"), "not work");
    save(&course, GREEDY, &bot("3"));
    let broken = watch.until(WATCHING);
    assert!(broken.contains("error[E0308]") && !broken.contains("quick:"), "{broken}");

    let settings = course.read("assignment.toml");
    save(&course, "assignment.toml", &settings.replace("seed", "sede"));
    assert!(watch.until(WATCHING).contains("assignment.toml:2: unknown key"));
    save(&course, GREEDY, &bot(WANDER));
    save(&course, "assignment.toml", &settings);
    let mended = watch.until(WATCHING);
    assert!(mended.contains("greedy: functionality") && !mended.contains("quick:"), "{mended}");
}

#[test]
fn a_compile_error_does_not_wait_for_a_run_that_would_take_hours() {
    let endless = "fuel = 100_000_000_000\ngenerations = 10_000\nfuel_strikes = 10_000";
    let course = course(endless, "loop { std::hint::black_box(&here); }", "3");
    Running::start(&course, &["test", "--jobs", "1"]).until("quick: does not compile");

    let watch = Running::start(&course, &["test", "--jobs", "1", "--watch"]);
    watch.until("quick: does not compile");
    save(&course, GREEDY, &bot("4"));
    watch.until("greedy does not compile | quick does not compile");
}
