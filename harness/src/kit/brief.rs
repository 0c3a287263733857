//! What students read: the README, the brief with the course's real figures, the tutorial and the guides.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::{handout, own_brief, page, render};
use crate::base::Sources;
use crate::base::arithmetic::figure;
use crate::course::{Course, Exercise};
use crate::exercise::{Guide, Prepared};
use crate::kinds::maze::graph::draw;
use crate::language::rust::quality;
use crate::results::Curve;

pub fn files(course: &Course, rustc: &str, prepared: &[Prepared]) -> anyhow::Result<Sources> {
    let mut files = Sources::new();
    for exercise in &course.exercises {
        if let Some(tutorial) = exercise.kind.tutorial(&exercise.file)? {
            files.insert("TUTORIAL.md".to_owned(), tutorial);
            break;
        }
    }
    let mut guides = BTreeMap::new();
    for exercise in &course.exercises {
        for Guide { name, markdown } in exercise.kind.guides(&exercise.file)? {
            let title = markdown.lines().next().unwrap_or_default().trim_start_matches("# ");
            guides.insert(format!("guides/{name}"), title.to_owned());
            files.insert(format!("guides/{name}.md"), markdown);
        }
    }
    let marked = course.exercises.iter().filter(|exercise| exercise.weight > 0.0).count();
    let possible = course.full_weight(&course.exercises);
    let exercises = course.exercises.iter().zip(prepared);
    let exercises = exercises.map(|(exercise, part)| section(course, exercise, part, possible));
    let rules = &course.rules;
    let mazes = mazes(course, &mut files)?;
    let title = if course.title.is_empty() { "Assignment" } else { &course.title };
    let fields = json!({
        "title": title,
        "rustc": rustc,
        "crates": course.allowed.names(false),
        "exercises": exercises.collect::<anyhow::Result<Vec<_>>>()?,
        "best": (rules.best < marked).then_some(rules.best),
        "functionality": figure(100.0 - rules.quality),
        "quality": figure(rules.quality),
        "absolute": figure(100.0 - rules.comparative),
        "comparative": figure(rules.comparative),
        "percentile": figure(rules.percentile),
        "quality_floor": figure(rules.quality_floor),
        "quality_gate": (rules.quality_gate > 0.0).then(|| figure(rules.quality_gate)),
        "metrics": quality::describe(&course.thresholds),
        "files": hand_in_files(course),
        "hand_in": course.policy.describe(&course.roster),
        "grades": course.grades.describe(),
        "mazes": mazes,
        "guides": guides,
        "has_tutorial": files.contains_key("TUTORIAL.md"),
    });
    for page in ["README.md", "BRIEF.md"] {
        files.insert(page.to_owned(), render(page, &fields)?);
    }
    let ours = files.remove("BRIEF.md").unwrap_or_default();
    files.insert("BRIEF.md".to_owned(), own_brief::of_course(course, ours, &fields, prepared)?);
    for name in ["BRIEF", "TUTORIAL"].into_iter().chain(guides.keys().map(String::as_str)) {
        if let Some(markdown) = files.get(&format!("{name}.md")) {
            files.insert(format!("{name}.html"), page::html(title, markdown)?);
        }
    }
    Ok(files)
}

/// One line for each piece of work, which lists its other possible names.
fn hand_in_files(course: &Course) -> Vec<String> {
    let mut files = Vec::new();
    for places in course.exercises.iter().map(Exercise::places) {
        if !files.contains(&places) {
            files.push(places);
        }
    }
    files
}

fn section(
    course: &Course,
    exercise: &Exercise,
    prepared: &Prepared,
    possible: f64,
) -> anyhow::Result<Value> {
    let scheme = exercise.kind.scheme();
    let ways = |absolute: bool, comparative: bool| match (absolute, comparative) {
        (true, true) => "absolute and comparative",
        (false, true) => "comparative",
        (_, false) => "absolute",
    };
    let package = exercise.kind.package(&exercise.file);
    Ok(json!({
        "name": exercise.name,
        "file": exercise.roots.join("` or `"),
        "share": (exercise.weight > 0.0).then(|| figure(exercise.weight / possible * 100.0)),
        "functionality": ways(scheme.absolute, scheme.comparative.is_some()),
        "quality": ways(true, scheme.comparative_quality),
        "by_hand": exercise.is_by_hand(),
        "required": exercise.required,
        "quality_share": exercise.quality.map(figure),
        "is_comparative": scheme.comparative.is_some() || scheme.comparative_quality,
        "takes_root": scheme.comparative == Some(Curve::SquareRoot),
        "is_rust": package.is_some(),
        "is_program": package.is_some_and(|package| package.is_program),
        "text": own_brief::of_exercise(course, exercise, prepared)?.trim_end(),
    }))
}

/// Each released maze once, with what its exercises aim for. Its picture is added to `files`.
fn mazes(course: &Course, files: &mut Sources) -> anyhow::Result<Vec<Value>> {
    let mut users: BTreeMap<PathBuf, Vec<&Exercise>> = BTreeMap::new();
    for exercise in &course.exercises {
        for path in exercise.kind.released() {
            users.entry(path).or_default().push(exercise);
        }
    }
    let mut mazes = Vec::new();
    for (path, exercises) in users {
        let Some(maze) = handout::maze(&course.root.join(&path)) else { continue };
        let picture = handout::in_kit(&path.with_extension("svg"))?;
        files.insert(picture.clone(), draw::svg(&maze));
        let uses: Vec<Value> = exercises
            .iter()
            .map(|exercise| json!({ "name": exercise.name, "target": exercise.kind.target(&path) }))
            .collect();
        let entry = json!({ "file": handout::in_kit(&path)?, "picture": picture, "uses": uses });
        let first_use = course.exercises.iter().position(|e| e.name == exercises[0].name);
        mazes.push(((first_use, maze.node_count()), entry));
    }
    // The smallest comes first, as the one to learn on.
    mazes.sort_by_key(|(order, _)| *order);
    Ok(mazes.into_iter().map(|(_, entry)| entry).collect())
}
