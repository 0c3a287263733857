use super::*;

const TIDY: &str = "// Adds up the ranges that it is asked about, from a table of running totals.
#include <vector>

/* Both ends are included. */
struct Range {
    int first;
    int last;
};

// Takes constant time, since the table is built beforehand.
long long total_of(const std::vector<long long> &totals, Range range) {
    switch (range.first) {
    case 0:
        return totals[range.last];
    default:
        break;
    }
    auto before = [&](int at) { return totals[at - 1]; };
    return totals[range.last] - before(range.first);
}

int main() {
    std::vector<long long> totals(10);
    for (int i = 1; i < 10; i++)
        totals[i] = totals[i - 1] + i;
    if (totals[1] == 0) {
        return 1;
    } else if (total_of(totals, {1, 2}) == 0) {
        return 2;
    }
}
";

fn scores(path: &str, text: &str) -> Vec<f64> {
    let files = Sources::from([(path.to_owned(), text.to_owned())]);
    let quality = measure(&files, &Sources::new(), &Thresholds::default());
    quality.metrics.iter().map(|metric| metric.score).collect()
}

#[test]
fn tidy_code_loses_nothing_in_any_usual_style() {
    let own_lines = |line: &str| match line.strip_suffix(" {") {
        Some(start) => format!("{start}\n{}{{\n", &line[..line.len() - line.trim_start().len()]),
        None => format!("{line}\n"),
    };
    let allman: String = TIDY.lines().map(own_lines).collect();
    for text in [TIDY, &allman, &TIDY.replace("    ", "\t"), &TIDY.replace("    ", "  ")] {
        assert_eq!(scores("a.cpp", text), [100.0; 6], "{text}");
    }
}

#[test]
fn each_fault_costs_its_own_metric_its_price() {
    let deep = "for (;;) while (1) if (1) do if (1) return 3; while (1);\n        return 1;";
    let long = format!("{}return 1;", "totals[0]++;\n        ".repeat(30));
    for (old, new, metric, left) in [
        ("        return 1;", "      return 1;", 0, 97.0),
        ("int first;\n    int last;", "int first; int last;", 0, 94.0),
        ("/* Both ends are included. */", "// A range.", 1, 50.0),
        ("#include <vector>", "#include <vector>\n// int old = 1;\nint all;", 1, 97.0),
        ("before", "foo", 2, 95.0),
        ("int last;", "int last, max_size, min_size, oddOne;", 2, 95.0),
        ("Range range)", "Range range, int one, int two, int six, int ten)", 3, 90.0),
        ("return 1;", &long, 4, 86.0),
        ("return 1;", deep, 5, 80.0),
    ] {
        assert_eq!(scores("a.cpp", &TIDY.replace(old, new))[metric], left, "{new}");
    }
}

#[test]
fn a_loop_in_a_macro_nests_and_the_starter_earns_nothing() {
    let loops = "REP(i, 2) {\n".repeat(5) + "go();\n" + &"}\n".repeat(5);
    let text = format!("#define REP(i, n) for (int i = 0; i < n; i++)\nint main() {{\n{loops}}}\n");
    assert_eq!(scores("a.c", &text)[5], 90.0);
    let files = Sources::from([("a.cpp".to_owned(), TIDY.to_owned())]);
    assert_eq!(measure(&files, &files, &Thresholds::default()).score, 0.0);
}

#[test]
fn deep_nesting_needs_no_stack() {
    let text = format!("int main() {}{}", "{".repeat(20_000), "}".repeat(20_000));
    assert_eq!(scores("a.c", &text)[0], 0.0);
}
