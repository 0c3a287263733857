//! The hashes in `provenance.inputs`, which are all that 0.1.0 recorded of a course. They are made
//! from the course's values exactly as that release made them, so that its results can be compared.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{Course, Exercise, FILE};
use crate::base::digest::{Digest, hash};
use crate::results::{Provenance, Terms};

/// These counted whenever they were written, even with the default's value.
const HAD_NO_DEFAULT: [&str; 4] = ["released", "hidden", "graphs", "weights"];

impl Course {
    pub fn input_hashes(&self) -> BTreeMap<String, String> {
        let files = self.exercises.iter().map(|each| (each.name.clone(), each.file.clone()));
        let thresholds = settings(&self.threshold_terms(), &Value::Null);
        let shared = [
            (Provenance::THRESHOLDS, Digest::new("thresholds").and_files(&thresholds).hex()),
            (Provenance::STARTER, Digest::new("starter").and_files(&self.starter).hex()),
            (Provenance::LAYOUT, Digest::new("layout").and_files(&files.collect()).hex()),
            (FILE, hash(self.toml.text())),
        ];
        let file = self.toml.text().parse::<toml::Table>().ok();
        let file = file.and_then(|file| serde_json::to_value(file).ok()).unwrap_or_default();
        let tables = field(&file, "exercise").unwrap_or(&Value::Null);
        let exercises = self.exercises.iter().enumerate();
        let exercises =
            exercises.map(|(at, each)| (each.name.clone(), exercise(each, &tables[at])));
        exercises.chain(shared.map(|(name, hash)| (name.to_owned(), hash))).collect()
    }
}

/// `written` is its table in `assignment.toml`.
fn exercise(exercise: &Exercise, written: &Value) -> String {
    let (named, terms) = (Digest::new(&exercise.name), exercise.kind.terms());
    let settings = settings(terms, written);
    let mazes = || terms.inputs.values().flat_map(maze);
    match exercise.kind_name {
        "greedy" => named.and("GreedyBot").and_files(&settings).and_all(mazes()),
        "quick" => named.and("QuickBot").and_files(&settings).and_all(mazes()),
        "dealer" => named.and_files(&settings).and_all(mazes()),
        "nim" => named.and("false").and_files(&settings),
        "smart-nim" => named.and("true").and_files(&settings),
        "broker" => named.and_files(&settings),
        "model" => Digest::new("model").and_files(&settings),
        "tests" => terms.inputs.iter().fold(Digest::new("tests").and_files(&settings), suite),
        _ => return exercise.kind.fingerprint().to_owned(),
    }
    .hex()
}

/// Those that differ from their defaults, each as JSON.
fn settings(terms: &Terms, written: &Value) -> BTreeMap<String, String> {
    let counted = |(key, value): (&String, &Value)| {
        let written = field(written, key).filter(|_| HAD_NO_DEFAULT.contains(&key.as_str()));
        let mut value = value.clone();
        if let (Some(written), Value::Object(weights)) = (written, &mut value) {
            weights.retain(|property, _| field(written, property).is_some());
            if weights.is_empty() {
                return None;
            }
        }
        (written.is_some() || terms.chosen.contains(key)).then(|| (key.clone(), value.to_string()))
    };
    terms.settings.iter().filter_map(counted).collect()
}

fn field<'a>(table: &'a Value, name: &str) -> Option<&'a Value> {
    table.as_object()?.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, it)| it)
}

fn suite(digest: Digest, (root, files): (&String, &Value)) -> Digest {
    let files = files.as_object().into_iter().flatten();
    digest.and(root).and_all(files.flat_map(|(path, file)| [path.as_str(), text(file)]))
}

/// Its name, whether it is hidden, and its file. No node's name needs escaping.
fn maze(maze: &Value) -> [String; 3] {
    let items = |key: &str| maze[key].as_array().into_iter().flatten();
    let quoted = |key| items(key).map(|item| format!("\"{}\"", text(item)));
    let [entries, exits] = ["entries", "exits"].map(|key| Vec::from_iter(quoted(key)).join(", "));
    let edges: String = quoted("edges").map(|edge| format!("  {edge},\n")).collect();
    let node = |node: &Value| {
        let name = text(&node[0]);
        let is_bare = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-');
        let quote = if is_bare { "" } else { "\"" };
        format!("{quote}{name}{quote} = {}\n", node[1])
    };
    let nodes: String = items("nodes").map(node).collect();
    let file = format!(
        "format = 1\nentries = [{entries}]\nexits = [{exits}]\nedges = [\n{edges}]\n\n[nodes]\n{nodes}"
    );
    [text(&maze["name"]).to_owned(), maze["hidden"].to_string(), file]
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
