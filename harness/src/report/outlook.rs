//! How a self-test ends: the estimated mark, and the one thing to do next.

use console::style;

use super::self_test::{losses, missing_await, own};
use super::text_table;
use crate::base::arithmetic::{figure, format_mark, mean, standard_deviation};
use crate::base::terminal::plain_line;
use crate::course::{Course, Exercise};
use crate::marking::Estimate;
use crate::results::{Answer, AnswerStatus, ExerciseSummary, Fault, Marks, Rules, Scheme};

pub struct Outlook<'a> {
    rules: &'a Rules,
    exercises: Vec<&'a Exercise>,
    answers: &'a [Answer],
    pub estimate: Estimate,
}

pub struct Step {
    /// The exercise, and the case or line.
    pub place: String,
    pub hint: String,
    /// Something is broken, and not merely short of full marks.
    is_urgent: bool,
}

impl<'a> Outlook<'a> {
    /// `answers` are to the `exercises`, in their order.
    pub fn new(course: &'a Course, exercises: Vec<&'a Exercise>, answers: &'a [Answer]) -> Self {
        let summary = |it: &&Exercise| match it.is_by_hand() {
            true => ExerciseSummary { weight: 0.0, ..it.summary() },
            false => it.summary(),
        };
        let summaries = Vec::from_iter(exercises.iter().map(summary));
        let estimate = Estimate::of(answers, &summaries, &course.rules);
        Self { rules: &course.rules, exercises, answers, estimate }
    }

    /// `rejection` is why the hand-in would not be marked at all. `is_short` offers `--verbose`.
    pub fn text(&self, rejection: Option<&str>, is_short: bool) -> String {
        let mut text = self.mark();
        if is_short && self.answers.len() > 1 {
            let more = "`--exercise NAME` shows more of one exercise, and `--verbose` everything";
            text += &format!("  {}\n", style(more).dim());
        }
        let next = match (rejection, self.next_step()) {
            (Some(cause), _) => format!("as it is, this hand-in would not be marked: {cause}"),
            (None, Some(Step { place, hint, .. })) => format!("{place}: {hint}"),
            (None, None) => "nothing here loses marks, so hand it in with `botmark submit`".into(),
        };
        text + &format!("{} {}\n", style("next:").cyan().bold(), plain_line(&next))
    }

    /// What is broken comes first, and then what would raise the total most.
    pub fn next_step(&self) -> Option<Step> {
        let step = |at: usize| {
            let (answer, marks) = (&self.answers[at], self.estimate.marks[at].as_ref());
            let is_asked_for = self.answers.len() == 1 || !answer.is_passed_over();
            let step =
                step(self.exercises[at], answer, marks, self.quality_share(self.exercises[at]))?;
            is_asked_for.then_some(((step.is_urgent, self.estimate.to_gain[at]), step))
        };
        let steps = (0..self.answers.len()).filter_map(step);
        steps.reduce(|best, other| if other.0 > best.0 { other } else { best }).map(|it| it.1)
    }

    fn quality_share(&self, exercise: &Exercise) -> f64 {
        exercise.quality.unwrap_or(self.rules.quality)
    }

    fn mark(&self) -> String {
        let Some(total) = self.estimate.total else { return String::new() };
        let all = self.exercises.iter().zip(self.answers).zip(&self.estimate.marks);
        let marked = Vec::from_iter(all.filter_map(|((exercise, answer), marks)| {
            let counts = exercise.weight > 0.0 && !exercise.is_by_hand();
            Some((exercise, answer, marks.as_ref().filter(|_| counts)?))
        }));
        let working = match marked[..] {
            [(exercise, _, marks)] => format!(
                "{}% of functionality {} + {}% of quality {}",
                figure(100.0 - self.quality_share(exercise)),
                format_mark(marks.functionality.mark),
                figure(self.quality_share(exercise)),
                format_mark(marks.quality.mark)
            ),
            _ => {
                let each =
                    marked.iter().map(|it| format!("{} {}", it.0.name, format_mark(it.2.mark)));
                let best = self.rules.best;
                let best = (best < marked.len()).then(|| format!("the best {best} of "));
                best.unwrap_or_default() + &Vec::from_iter(each).join(", ")
            }
        };
        let mut text =
            style(format!("estimated mark: {} of 100", format_mark(total))).bold().to_string();
        text += &format!(" ({working})\n");
        let counting = || marked.iter().filter(|(_, answer, _)| answer.counts());
        let scaled =
            counting().filter(|it| it.2.quality_scale < 1.0).map(|(exercise, answer, marks)| {
                let [from, to] = [answer.metrics(), marks.quality.mark].map(format_mark);
                format!("{} {from} to {to}", exercise.name)
            });
        let (scaled, gate) = (Vec::from_iter(scaled).join(", "), figure(self.rules.quality_gate));
        if !scaled.is_empty() {
            text += &format!(
                "  quality is scaled down while functionality is under {gate}: {scaled}\n"
            );
        }
        let by_hand = self.exercises.iter().filter(|it| it.is_by_hand() && it.weight > 0.0);
        text.extend(
            by_hand.map(|it| format!("  it leaves out {}, which is marked by hand\n", it.name)),
        );
        if counting().any(|(exercise, ..)| exercise.kind.scheme() != Scheme::ABSOLUTE) {
            text += "  the class's results, any hidden cases and your marker can all move it\n";
        }
        text
    }
}

fn step(
    exercise: &Exercise,
    answer: &Answer,
    marks: Option<&Marks>,
    quality_share: f64,
) -> Option<Step> {
    let (name, view) = (&exercise.name, own(answer));
    let new =
        |place: String, hint: &str, is_urgent| Step { place, hint: hint.to_owned(), is_urgent };
    let at = |fault: &Fault| match &fault.place {
        Some(place) => format!("{name}, {}:{}", place.file, place.line),
        None => name.clone(),
    };
    if let Some(fault) = view.compile_faults.first().or(missing_await(&view)) {
        return Some(new(at(fault), &fault.hint, true));
    }
    if answer.status == AnswerStatus::Missing || answer.unchanged {
        return Some(new(name.clone(), &format!("write your own, in {}", exercise.file), false));
    }
    let Some(marks) = marks else {
        return Some(new(name.clone(), answer.attention.as_deref()?, true));
    };
    let lost = losses(&view);
    let in_play = lost.iter().find_map(|case| {
        Some(new(format!("{name}, on {}", case.name), case.next()?, case.details.fault.is_some()))
    });
    let in_play = in_play.or_else(|| {
        let case = lost.first().filter(|_| marks.functionality.mark < 100.0)?;
        Some(new(
            format!("{name}, on {}", case.name),
            "watch its replay, to see where marks go",
            false,
        ))
    });
    let in_quality = view.quality.and_then(|quality| {
        let weakest = quality.metrics.iter().min_by(|a, b| a.score.total_cmp(&b.score))?;
        let it = quality.findings.iter().find(|finding| finding.metric == weakest.name)?;
        Some(new(
            format!("{name}, {}:{}", it.file, it.line),
            &format!("{}; {}", it.message, it.hint),
            false,
        ))
    });
    let play_loses = (100.0 - marks.functionality.mark) * (100.0 - quality_share);
    let quality_loses = (100.0 - answer.metrics()) * marks.quality_scale * quality_share;
    let is_broken = in_play.as_ref().is_some_and(|step| step.is_urgent);
    if is_broken || play_loses >= quality_loses {
        in_play.or(in_quality)
    } else {
        in_quality.or(in_play)
    }
}

/// A row for each seed, with each exercise's functionality under it. `scores` are by exercise.
pub fn over_seeds(names: &[&str], seeds: &[u64], scores: &[Vec<f64>]) -> String {
    let row = |label: String, cell: &dyn Fn(&[f64]) -> f64| {
        Vec::from_iter([label].into_iter().chain(scores.iter().map(|it| format_mark(cell(it)))))
    };
    let mut rows = vec![Vec::from_iter(["seed"].iter().chain(names).map(|it| (*it).to_owned()))];
    rows.extend(seeds.iter().enumerate().map(|(at, seed)| row(seed.to_string(), &|it| it[at])));
    rows.push(row("mean".to_owned(), &|it| mean(it.iter().copied())));
    rows.push(row("standard deviation".to_owned(), &standard_deviation));
    format!("functionality over {} seeds\n{}", seeds.len(), text_table::render(&rows, "  "))
}
