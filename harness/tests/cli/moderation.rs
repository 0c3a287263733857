//! Overrides, inspections and `explain`, and the marks that other graders got wrong.

use std::fs;

use crate::support::{DEALER, GREEDY, Ran, Scratch, WANDER, bot, files, solution};

const OVERRIDES: &str = "student_id,exercise,mark,reason,by\n";

/// The reference solution, a walker, one that does not compile, and one with nothing handed in.
fn class() -> Scratch {
    let course = Scratch::greedy();
    course.copy(&solution().join("code/bots"), "submissions/u0000001/code/bots");
    for other in [DEALER, "code/bots/sequential/quick_bot.rs"] {
        fs::remove_file(course.path("submissions/u0000001").join(other)).unwrap();
    }
    course.hand_in("u0000002", GREEDY, bot(WANDER) + "// By Éa Student, U0000002\n");
    course.hand_in("u0000003", GREEDY, bot("oops"));
    course.write(
        "roster.csv",
        "student_id,name\nu0000001,\nu0000002,Student Éa\nu0000003,\nu0000004,",
    );
    course
}

fn cells<const N: usize>(course: &Scratch, id: &str, columns: [&str; N]) -> [String; N] {
    let marks = course.marks();
    columns.map(|column| marks[id][column].clone())
}

#[test]
fn an_override_keeps_the_original_moves_nobody_else_and_runs_no_bot() {
    let course = class();
    let grade = || {
        Ran::from(course.command(&["grade"]).env("BOTMARK_CACHE", course.path(".cache"))).exits(0)
    };
    grade();
    let before = course.marks();
    // A build or a run that the cache could not answer would leave a new entry in it.
    let entries = || Vec::from_iter(files(&course.path(".cache")).into_keys());
    let cached = entries();
    assert!(!cached.is_empty());

    course.write(
        "overrides.csv",
        format!("{OVERRIDES}U0000001,Greedy,\"12,5\",shared code,AB\nu0000004,total,55,,"),
    );
    grade();
    assert_eq!(entries(), cached);
    assert_eq!(course.marks()["u0000002"], before["u0000002"]);
    assert_eq!(
        cells(&course, "u0000001", ["total", "greedy_functionality", "notes"]),
        ["12.50", "100.00", "greedy: overridden to 12.50 (was 100.00), by AB: shared code"]
    );
    let [status, total, notes] = cells(&course, "u0000004", ["status", "total", "notes"]);
    assert_eq!([status, total], ["marked", "55.00"]);
    assert!(notes.starts_with("total: overridden to 55.00 (was missing)"), "{notes}");
    assert_eq!(course.results()["students"][0]["exercises"][0]["override"]["original"], 100.0);

    course
        .run(&["diff"])
        .exits(0)
        .says("greedy 100.00 -> 12.50: override to 12.50 (by AB: shared code)")
        .says("u0000004: missing -> 55.00");
    course.run(&["explain", "u0000001"]).exits(0).says("100% of 12.50").says("shared code");
    assert!(
        !course.run(&["explain", "u0000001", "--for-student"]).exits(0).stdout.contains("shared")
    );
    course.run(&["explain", "4"]).exits(2).says("did you mean `u0000004`?");
}

#[test]
fn a_bad_row_is_refused_before_any_grading() {
    for (file, rows, expected) in [
        (
            "overrides.csv",
            "2,greedy,5",
            ":2: `2` is neither on the roster nor among the submissions\n  fix: did you mean `u0000002`?",
        ),
        ("overrides.csv", "u0000002,totl,5", "did you mean `total`?"),
        ("overrides.csv", "u0000002,total,101", ":2: the mark 101 is out of range"),
        ("overrides.csv", "u0000002,total,", ":2: `mark` is empty"),
        (
            "overrides.csv",
            "u0000002,total,5\nU0000002,Total,6",
            ":3: `total` of `u0000002` is also overridden on line 2",
        ),
        ("overrides.csv", "u0000004,greedy,5", "override `total` instead"),
        ("inspection.csv", "u0000002,total,5", ":2: this course has no exercise `total`"),
        ("inspection.csv", "u0000002,greedy,-1", ":2: the mark -1 is out of range"),
        ("inspection.csv", "u0000002,greedy,NaN", ":2: `NaN` in `mark` is not a number"),
        ("inspection.csv", "u0000002,greedy,5,1E+9", ":2: `1e+9` is not a source hash"),
        ("inspection.csv", "u0000002,greedy,5\nu0000002,greedy,6", ":3: this marker also marked"),
    ] {
        let course = class();
        course.write(file, format!("student_id,exercise,mark,source_hash\n{rows}\n"));
        course.run(&["grade"]).exits(2).says(file).says(expected);
        assert!(!course.path("reports").exists());
    }
}

#[test]
fn inspections_go_from_worksheet_to_mark_and_lapse_when_the_work_changes() {
    let course = class();
    course.run(&["grade"]).exits(0);
    let sheet = "worksheets/ab-anonymous/worksheet.csv";
    let inspect = || course.run(&["inspect", "--marker", "AB", "--anonymous"]).exits(0);
    inspect().says("2 to read");
    for (path, bytes) in files(&course.path("worksheets")) {
        let text = (path + &String::from_utf8(bytes).unwrap()).to_lowercase();
        assert!(!text.contains("u000000") && !text.contains("éa"), "{text}");
    }
    let filled = course.read(sheet).replace("greedy,,AB,", "greedy,80,AB,=tidy");
    course.write(sheet, &filled);
    inspect();
    assert_eq!(course.read(sheet), filled);

    // The instructor's own file has another layout, and a mark that must survive.
    let own = "Marker;Mark;Exercise;Student ID\nCD;60;greedy;u0000003";
    course.write("inspection.csv", own);
    course.run(&["inspect", "--collect", sheet]).exits(0).says("2 added");
    course.run(&["inspect", "--collect", sheet]).exits(0).says("2 already there");
    assert!(course.read("inspection.csv").contains("\nCD;60;greedy;u0000003\r\n"));
    assert!(course.read("inspection.csv").contains("AB;80;greedy;u0000002;'=tidy;"));
    course.write(sheet, filled.replace(",80,", ",81,"));
    course.run(&["inspect", "--collect", sheet]).exits(0).says("revised, 80.00 -> 81.00");
    course.write(sheet, &filled);
    course.run(&["inspect", "--collect", sheet]).exits(0).says("2 revised");
    course.run(&["inspect"]).exits(0).says("0 to read");

    let absolute = |student: usize| {
        course.results()["students"][student]["exercises"][0]["marks"]["quality"]["absolute"]
            .as_f64()
    };
    course.run(&["grade"]).exits(0);
    assert!(
        course.results()["students"][1]["exercises"][0]["marks"]["quality_scale"].as_f64()
            < Some(1.0)
    );
    assert_eq!([absolute(0), absolute(1), absolute(2)], [Some(80.0), Some(80.0), None]);
    course.run(&["diff"]).exits(0).says("inspection none -> 80.00");

    let sample = |folder| {
        course
            .run(&["inspect", "--marker", "EF", "--sample", "1", "--out", folder])
            .exits(0)
            .says("1 to read");
        course.read(&format!("{folder}/worksheet.csv"))
    };
    assert_eq!(sample("one"), sample("two"));
    course.write("one/worksheet.csv", sample("one").replace("greedy,,", "greedy,50,"));
    course
        .run(&["inspect", "--collect", "one"])
        .exits(0)
        .says("markers disagree: 80.00 by AB, 50.00 by EF; their mean, 65.00, counts");

    course.hand_in("u0000002", GREEDY, bot(WANDER));
    course.run(&["grade"]).exits(0).says("u0000002: greedy: stale inspection");
    assert!(
        absolute(1) < Some(50.0)
            && course.marks()["u0000002"]["notes"].contains("stale inspection")
    );
    course.run(&["inspect"]).exits(0).says("1 to read");
}

#[test]
fn weights_in_thirds_and_sevenths_give_exactly_100_in_every_output() {
    let exercise = |name: &str, parts: f64| {
        format!("[[exercise]]\nname = '{name}'\nkind = 'greedy'\nweight = {}\n", 100.0 / parts)
    };
    let marking = format!("[marking]\nquality = {}\ncomparative = {}\n", 100.0 / 7.0, 100.0 / 3.0);
    let course = Scratch::course(
        &[marking, exercise("a", 3.0), exercise("b", 7.0), exercise("c", 7.0)].concat(),
    );
    course.copy(&solution().join("code/bots"), "submissions/u0000001/code/bots");
    course.run(&["grade"]).exits(0).says("mean total 100.00");
    assert_eq!(course.results()["students"][0]["total"]["mark"], 100.0);
    assert_eq!(
        cells(&course, "u0000001", ["total", "a", "b_functionality", "c_quality"]),
        ["100.00"; 4]
    );
    course
        .run(&["explain", "u0000001"])
        .exits(0)
        .says("marked, 100.00")
        .says("100.00  the sum over 3 exercises");
    course.write("canvas.csv", "Student,ID,SIS User ID,SIS Login ID,Section,Bots (1)\n    Points Possible,,,,,100.00\nÉa,1,u0000001,u0000001,A,\n");
    course
        .run(&["export", "--format", "canvas", "--into", "canvas.csv", "--out", "filled.csv"])
        .exits(0);
    assert!(course.read("filled.csv").ends_with(",A,100.00\n"));
}

#[test]
fn a_student_is_told_of_no_hidden_maze() {
    let course = class();
    course.write(
        "graphs/hidden/secret.toml",
        fs::read(course.path("graphs/released/simple.toml")).unwrap(),
    );
    course.run(&["grade"]).exits(0);
    course.run(&["explain", "u0000002"]).exits(0).says("secret against the class");
    let told =
        course.run(&["explain", "u0000002", "--for-student"]).exits(0).says("1 of them hidden");
    assert!(!told.stdout.contains("secret") && !told.stdout.contains("seed"));
}

/// A toolchain whose rustc runs `first`, a line of shell, and then the real compiler.
#[cfg(unix)]
fn fake_rustc(course: &Scratch, first: &str) -> std::path::PathBuf {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let real = Ran::from(std::process::Command::new("rustc").args(["--print", "sysroot"])).stdout;
    let (real, fake) = (std::path::Path::new(real.trim()), course.path(".sysroot"));
    let root = fake.display();
    let script = format!("#!/bin/sh\n{first}\nexec '{root}/bin/real' --sysroot '{root}' \"$@\"\n");
    course.write(".sysroot/bin/rustc", script);
    fs::set_permissions(fake.join("bin/rustc"), fs::Permissions::from_mode(0o755)).unwrap();
    if !fake.join("lib").exists() {
        fs::copy(real.join("bin/rustc"), fake.join("bin/real")).unwrap();
        symlink(real.join("lib"), fake.join("lib")).unwrap();
    }
    fake.join("bin/rustc")
}

#[cfg(unix)]
#[test]
fn a_harness_fault_on_one_submission_is_no_zero_and_is_never_cached() {
    let course = class();
    // The script runs with no PATH, and may read only its own sysroot and the sources.
    let rustc = fake_rustc(
        &course,
        &format!(
            "[ -f {GREEDY} ] && while read -r line; do [ \"$line\" = '// doomed' ] && kill -9 $$; done < {GREEDY}"
        ),
    );
    course.hand_in("u0000002", GREEDY, bot(WANDER) + "// doomed\n");
    let faulty = || {
        Ran::from(
            course
                .command(&["grade"])
                .env("BOTMARK_RUSTC", &rustc)
                .env("BOTMARK_CACHE", course.path(".cache")),
        )
    };
    faulty().exits(1).says("needs attention: u0000002: harness fault");
    assert_eq!(
        cells(&course, "u0000002", ["status", "total", "greedy"]),
        ["needs-attention", "", ""]
    );
    assert_eq!(cells(&course, "u0000001", ["status", "total"]), ["marked", "100.00"]);
    course.run(&["publish"]).exits(2).says("these rows need attention: u0000002");

    course.write("overrides.csv", format!("{OVERRIDES}u0000002,greedy,40,run by hand,AB"));
    faulty().exits(0);
    assert_eq!(
        cells(&course, "u0000002", ["status", "total", "greedy_quality"]),
        ["marked", "40.00", ""]
    );

    fs::remove_file(course.path("overrides.csv")).unwrap();
    fake_rustc(&course, "");
    faulty().exits(0);
    assert_eq!(course.results()["students"][1]["exercises"][0]["status"], "ok");
}
