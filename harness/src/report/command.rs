//! The command that shows a run again, as it should be typed.

use std::path::Path;

use crate::base::terminal::quoted;

/// `whose` says which work is meant: a student's id, or the options that `test` was given.
pub fn replay(whose: &[String], exercise: &str, case: &str, run: Option<u32>) -> String {
    let mut words = Vec::from_iter(whose.iter().map(|word| quoted(word)));
    // Joined, so that a name which starts with `-` is not taken for an option.
    let joint = if case.starts_with('-') { '=' } else { ' ' };
    words.push(format!("--exercise {exercise} --case{joint}{}", quoted(case)));
    words.extend(run.map(|run| format!("--run {run}")));
    format!("botmark replay {}", words.join(" "))
}

/// The options of `replay` that stand for these arguments of `test`.
pub fn options(
    course: Option<&Path>,
    work: Option<&Path>,
    graph: Option<&Path>,
    seed: Option<u64>,
) -> Vec<String> {
    let text = |path: Option<&Path>| path.map(|path| path.display().to_string());
    let seed = seed.map(|seed| seed.to_string());
    let given = [
        ("--course", text(course)),
        ("--work", text(work)),
        ("--graph", text(graph)),
        ("--seed", seed),
    ];
    given
        .into_iter()
        .filter_map(|(name, value)| Some([name.to_owned(), value?]))
        .flatten()
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_one_inert_word() {
        assert_eq!(
            replay(&["u1".into()], "quick", "simple", Some(4)),
            "botmark replay u1 --exercise quick --case simple --run 4"
        );
        assert_eq!(
            replay(&[], "quick", "-it's $(x)", None),
            r#"botmark replay --exercise quick --case="-it's "'$(x)'"#
        );
    }
}
