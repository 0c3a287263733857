//! Marking by hand: sharing the work, collecting it, and what reaches the student.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Read, Write};

use serde_json::{Value, json};

use crate::support::{GREEDY, Scratch, WANDER, bot, files};

const REPORT: &str = "[[exercise]]\nname = 'report'\nkind = 'manual'\n";
const GREEDY_EXERCISE: &str = "[[exercise]]\nname = 'greedy'\n";

/// Students `a01` and on, in three sections, who each wrote a report.
fn essays(exercises: &str, students: usize) -> Scratch {
    let course = Scratch::course(exercises);
    let roster = (1..=30).map(|number| format!("a{number:02},S{}\n", number % 3));
    course.write("roster.csv", "student_id,section\n".to_owned() + &String::from_iter(roster));
    (1..=students).for_each(|number| write_essay(&course, number));
    course.run(&["grade"]).exits(1);
    course
}

fn write_essay(course: &Scratch, number: usize) {
    course.hand_in(&format!("a{number:02}"), "report.md", format!("# Report\nBy A{number:02}.\n"));
}

/// The students of each marker.
fn shares(course: &Scratch) -> BTreeMap<String, Vec<String>> {
    let mut shares: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for row in course.read("marking_shares.csv").lines().skip(1) {
        let cells = Vec::from_iter(row.split(','));
        shares.entry(cells[2].to_owned()).or_default().push(cells[0].to_owned());
    }
    shares
}

fn sizes(course: &Scratch) -> Vec<usize> {
    shares(course).values().map(Vec::len).collect()
}

/// What a page would save of the first student's first exercise.
fn save(course: &Scratch, file: &str, reading: Value, points: Value) {
    let student = &course.results()["students"][0];
    let answer = &student["exercises"][0];
    let mut whole = json!({
        "student": student["id"], "exercise": answer["name"], "source_hash": answer["source_hash"],
        "done": true,
    });
    whole.as_object_mut().unwrap().extend(reading.as_object().unwrap().clone());
    let saved = json!({ "format": 1, "marker": "AB", "points": points, "readings": [whole] });
    course.write(file, saved.to_string());
}

fn total(course: &Scratch, id: &str) -> String {
    course.run(&["grade"]);
    course.marks()[id]["total"].clone()
}

#[test]
fn work_is_shared_by_weight_and_stays_put_when_late_work_arrives() {
    let course = essays(REPORT, 18);
    let share = || course.run(&["inspect", "--markers", "AB:2,CD"]).exits(0);
    share();
    let before = shares(&course);
    assert_eq!(sizes(&course), [12, 6]);
    (19..=24).for_each(|number| write_essay(&course, number));
    course.run(&["grade"]).exits(1);
    share();
    assert_eq!(sizes(&course), [16, 8]);
    assert!(shares(&course).iter().all(|(marker, ids)| ids.starts_with(&before[marker])));
    assert_eq!(course.read("worksheets/cd/worksheet.csv").lines().count(), 9);
    course.run(&["inspect", "--marker", "cd"]).exits(0).says("8 to read");

    for _ in 0..2 {
        course.run(&["inspect", "--markers", "AB:2,CD", "--overlap", "3"]).exits(0);
        assert_eq!(sizes(&course).iter().sum::<usize>(), 27);
    }
    course.run(&["inspect", "--markers", "AB,EF"]).exits(0).says("CD still has");
    course.run(&["inspect", "--markers", "AB,EF", "--afresh"]).exits(0);
    assert_eq!(sizes(&course), [12, 12]);

    let by_section =
        |markers| course.run(&["inspect", "--by=section", "--afresh", "--markers", markers]);
    by_section("AB=s0+S1,CD").exits(0);
    assert_eq!(shares(&course)["CD"], ["a02", "a05", "a08", "a11", "a14", "a17", "a20", "a23"]);
    by_section("AB=S0,CD=S1").exits(2).says("nobody is given `S2`");
    by_section("AB=Mon,CD").exits(2).says("choose from S0, S1, S2");
    by_section("AB,ab").exits(2).says("twice");
    by_section("AB:0").exits(2).says("AB:2");
    assert_eq!(sizes(&course), [16, 8]);
}

#[test]
fn each_exercise_can_go_to_one_marker() {
    let course = essays(&format!("{REPORT}[[exercise]]\nname = 'again'\nkind = 'manual'"), 3);
    course.run(&["inspect", "--markers", "AB,CD=again", "--by", "exercise"]).exits(0);
    assert_eq!(course.read("marking_shares.csv").matches(",again,CD").count(), 3);
    assert_eq!(sizes(&course), [3, 3]);
}

#[test]
fn a_revision_is_taken_once_and_what_it_replaced_is_kept() {
    let course = essays(REPORT, 1);
    assert_eq!(course.marks()["a01"]["notes"], "report: not read yet");
    assert_eq!(course.marks()["a01"]["total"], "");
    course.run(&["inspect", "--marker", "AB"]).exits(0);
    let words = "- Clear; -é\n=more";
    let comments = json!([
        { "file": "report.md", "line": 2, "text": "Who?\n- or what", "item": "report-fair" },
        { "file": "report.md", "line": 1, "text": "a secret", "for_staff": true },
    ]);
    let first = json!({ "edited": 5, "items": ["report-fair"], "adjustment": -2.5, "feedback": words, "line_comments": comments });
    save(&course, "first.json", first, json!({}));
    let collect = |file| course.run(&["inspect", "--collect", file]);
    collect("first.json").exits(0).says("1 added");
    assert_eq!(total(&course, "a01"), "72.50");
    assert_eq!(
        course.results()["students"][0]["exercises"][0]["inspections"][0]["feedback"],
        words
    );
    let told = course.run(&["explain", "a01", "--for-student"]).says("report.md:2: Who?");
    let page = course.read("reports/feedback/a01.html");
    assert!(page.contains("Who?\n- or what") && page.contains("Overall: Sound, with some gaps"));
    assert!(!(page + &told.stdout).contains("a secret"));
    assert!(course.read("reports/students/a01.html").contains("a secret"));

    course.write("rubric.toml", course.read("rubric.toml").replace("points = 75", "points = 80"));
    assert_eq!(total(&course, "a01"), "77.50");
    // The instructor settles it, and the same file again does not undo that.
    course.write("inspection.csv", course.read("inspection.csv").replace("report,,", "report,60,"));
    collect("first.json").exits(0).says("1 already there");
    assert_eq!(total(&course, "a01"), "60.00");

    let points = json!({ "report-weak": { "from": [50], "to": 55 }, "report-fair": { "from": [75], "to": 70 } });
    save(&course, "second.json", json!({ "edited": 6, "items": ["report-weak"] }), points);
    collect("second.json")
        .exits(0)
        .says("a01: report: revised, 60.00 -> 55.00")
        .says("`report-fair` stays 80");
    collect("first.json").exits(0).says("a later revision is already there");
    assert_eq!(total(&course, "a01"), "55.00");
    assert!(course.read("replaced_readings.csv").contains("a secret"));

    let kept = course.read("inspection.csv");
    for (reading, said) in [
        (json!({ "items": ["report-fiar"] }), "did you mean `report-fair`?"),
        (json!({ "items": ["report-fair", "report-good"] }), "takes one item"),
        (json!({ "mark": 101 }), "not from 0 to 100"),
        (json!({ "mark": 1, "student": "b7" }), "neither on the roster"),
    ] {
        save(&course, "bad.json", reading, json!({}));
        course.write(
            "bad.json",
            course.read("bad.json").replace("\"done\"", "\"edited\":9,\"done\""),
        );
        collect("bad.json").exits(2).says(said);
    }
    assert_eq!(course.read("inspection.csv"), kept);
}

#[test]
fn a_worksheets_revised_words_are_taken_and_only_its_feedback_reaches_the_student() {
    let course = essays(REPORT, 2);
    course.write(
        "inspection.csv",
        "student_id;exercise;mark;mine\na02;report;10;\na01;report;70;kept",
    );
    course.write(
        "sheet.csv",
        "student_id,exercise,mark,comment,feedback\na01,report,70,hush,Très bien",
    );
    course.run(&["inspect", "--collect", "sheet.csv"]).exits(0).says("revised, still 70.00");
    assert!(course.read("inspection.csv").contains("a01;report;70;kept;;hush;;Très bien"));
    course.write(
        "overrides.csv",
        "student_id,exercise,mark,reason,feedback\na01,total,75,hush,After your appeal",
    );
    course.run(&["grade"]).exits(0);
    let page = course.read("reports/feedback/a01.html");
    assert!(
        page.contains("Très bien") && page.contains("After your appeal") && !page.contains("hush")
    );
    course.write("holds.csv", "student_id\na01");
    course.run(&["grade"]).exits(0);
    assert!(!course.read("reports/feedback/a01.html").contains("Très bien"));
}

#[test]
fn a_folder_with_both_a_worksheet_and_a_saved_file_keeps_the_markers_last_word() {
    let course = essays(REPORT, 1);
    course.run(&["inspect", "--marker", "AB"]).exits(0);
    let (sheet, collect) =
        ("worksheets/ab/worksheet.csv", ["inspect", "--collect", "worksheets/ab"]);
    course.write(sheet, course.read(sheet).replace("report,,", "report,10,"));
    course.run(&collect).exits(0).says("1 added");
    save(&course, "worksheets/ab/marks-ab (1).json", json!({ "edited": 1, "mark": 20 }), json!({}));
    course.run(&collect).exits(0).says("10.00 -> 20.00");
    assert!(!course.run(&collect).exits(0).stdout.contains("revised"));
    course.write(sheet, course.read(sheet).replace("report,10,", "report,30,"));
    course.run(&collect).exits(0).says("20.00 -> 30.00");
    assert_eq!(total(&course, "a01"), "30.00");
}

#[test]
fn a_rubric_with_a_mistake_is_refused_with_its_line() {
    let course = essays(REPORT, 1);
    let item = |id: &str, points: &str| format!("{{ id = '{id}', points = {points}, text = '' }}");
    for (rest, said) in [
        (format!("items = [{}, {}]", item("a", "1"), item("A", "2")), ":3: `A` is taken"),
        (format!("items = [{}]", item("a b", "1")), ":3: `a b` cannot be an id"),
        (format!("items = [{}]", item("a", "nan")), ":3: NaN is out of range"),
        (
            format!("exercises = ['x']\nitems = [{}]", item("a", "1")),
            ":3: this course has no exercise",
        ),
        ("items = []".to_owned(), ":2: this criterion has no items"),
    ] {
        course.write("rubric.toml", format!("[[criterion]]\nname = 'A'\n{rest}"));
        course.run(&["inspect"]).exits(2).says(&format!("rubric.toml{said}"));
    }
    // A criterion that was added later leaves the earlier readings unfinished.
    let criterion = |id| format!("[[criterion]]\nname = '{id}'\nitems = [{}]\n", item(id, "50"));
    course.write("rubric.toml", criterion("a") + &criterion("b"));
    course.write("inspection.csv", "student_id,exercise,mark,rubric_items\na01,report,,a");
    course.run(&["grade"]).exits(1).says("no item of `b` (1) count as unread");
}

#[test]
fn publish_refuses_a_class_that_is_half_read_and_under_format_1_warns() {
    let course = Scratch::greedy();
    ["a1", "a2"].iter().for_each(|id| course.hand_in(id, GREEDY, bot(WANDER)));
    course.write("inspection.csv", "student_id,exercise,mark\na1,greedy,55");
    let settings = course.read("assignment.toml");
    course.write("assignment.toml", settings.replace("format = 1", "format = 2") + "trials = 1");
    course.run(&["grade"]).exits(0);
    assert!(
        course
            .read("reports/feedback/a1.html")
            .contains("A marker read this work and gave it 55.00")
    );
    assert!(course.read("reports/feedback/a2.html").contains("these figures are scaled by"));
    course.run(&["publish"]).exits(2).says("nobody has read greedy of a2");
    course.run(&["publish", "--allow-unread"]).exits(0);
    fs::remove_dir_all(course.path("published")).unwrap();
    course.write("assignment.toml", settings);
    course.run(&["grade"]).exits(0);
    course.run(&["publish"]).exits(0).says("warning: marking by hand has begun");
}

#[test]
fn a_required_exercise_counts_and_an_exercise_has_its_own_share_of_quality() {
    let settings =
        format!("[marking]\nbest = 1\n{REPORT}required = true\n{GREEDY_EXERCISE}quality = 100");
    let course = Scratch::course(&settings.replace("best = 1", "best = 1\ncomparative = 0"));
    course.hand_in("a1", GREEDY, bot(WANDER));
    course.hand_in("a1", "report.md", "Words.");
    course.write("inspection.csv", "student_id,exercise,mark\na1,greedy,90\na1,report,40");
    assert_eq!(total(&course, "a1"), "40.00");
    assert_eq!(course.marks()["a1"]["greedy"], "90.00");
    course
        .run(&["explain", "a1"])
        .says("0% of")
        .says("+ 100% of 90.00")
        .says("which always counts");
    course.run(&["publish"]).exits(0);

    let published = course.read("assignment.toml");
    course.write(
        "assignment.toml",
        published.replace("required = true", "").replace("quality = 100", ""),
    );
    course
        .run(&["grade"])
        .exits(2)
        .says("whether `report` is required")
        .says("quality's share of `greedy`");
    course.write("assignment.toml", published + "required = true");
    course.run(&["grade"]).exits(2).says("more exercises are required than the 1 that count");
}

#[test]
fn a_pdf_reaches_its_marker_and_the_zip_whole_and_a_new_one_is_read_again() {
    let course = Scratch::course(&format!("{REPORT}file = 'report.pdf'"));
    let pdf = b"%PDF-1.4\r\n\xff\xfe\x00\x80";
    course.hand_in("a1", "My essay.pdf", pdf);
    course.hand_in("a1", "documentation/notes.txt", "By a1");
    course.hand_in("a2", "report.docx", "PK");
    course.hand_in("a2", "notes.txt", "");
    course.run(&["grade"]).exits(1).says("report.pdf is missing, but there is");
    course.run(&["inspect", "--anonymous"]).exits(0).says("1 to read");
    let sent =
        Vec::from_iter(files(&course.path("worksheets/all-anonymous/sources")).into_values());
    assert_eq!(sent, [&b"By STUDENT"[..], pdf]);

    save(&course, "marks.json", json!({ "mark": 80 }), json!({}));
    course.run(&["inspect", "--collect", "marks.json"]).exits(0);
    assert_eq!(total(&course, "a1"), "80.00");
    course.run(&["submit", "submissions/a1", "--id", "a1"]).exits(0);
    assert_eq!(unzip(&fs::read(course.path("a1.zip")).unwrap())["a1/report.pdf"], pdf);
    course.hand_in("a1", "My essay.pdf", b"%PDF-1.4\r\n\xff\xfe\x00\x81");
    assert_eq!(total(&course, "a1"), "");
    course.run(&["check"]).exits(0);
}

fn unzip(bytes: &[u8]) -> BTreeMap<String, Vec<u8>> {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let read = |index| {
        let (mut file, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
        file.read_to_end(&mut bytes).unwrap();
        (file.enclosed_name().unwrap().to_string_lossy().into_owned(), bytes)
    };
    (0..zip::ZipArchive::new(Cursor::new(bytes)).unwrap().len()).map(read).collect()
}

#[test]
fn canvas_gets_each_students_feedback_under_the_name_and_type_of_their_attachment() {
    let course = Scratch::course(REPORT);
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("report.md", zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(b"Mine.").unwrap();
    course.write("submissions/studenta_11_501_work.zip", zip.finish().unwrap().into_inner());
    course.write("submissions/studentb_12_502_report.md", "Also mine.");
    course.write(
        "submissions/grades.csv",
        "Student,ID,SIS User ID,SIS Login ID,Section\nStudent A,11,,a1,S\nStudent B,12,,a2,S\n",
    );
    course.write(
        "inspection.csv",
        "student_id,exercise,mark,feedback\na1,report,1,For A\na2,report,2,For B",
    );
    course.run(&["grade"]).exits(0);
    let sent = unzip(&fs::read(course.path("reports/feedback-canvas.zip")).unwrap());
    let page = &unzip(&sent["studenta_11_501_work.zip"])["feedback.html"];
    assert_eq!(page, course.read("reports/feedback/a1.html").as_bytes());
    let text = String::from_utf8_lossy(&sent["studentb_12_502_report.md"]);
    assert!(sent.len() == 2 && text.contains("For B") && !text.contains("For A"), "{text}");
}

#[test]
fn the_courses_briefs_replace_or_extend_ours_with_the_real_limits() {
    let course = Scratch::course(&format!("{GREEDY_EXERCISE}moves = 77\n{REPORT}required = true"));
    course.write("BRIEF.md", "Welcome: {{ exercise.greedy.moves }} moves.\n\n{{ brief }}");
    course.write("briefs/greedy.md", "Walk {{ moves }} steps, in `{{ file }}`.");
    course.write("briefs/Report.md", "Two pages.\n{{ brief }}");
    let elsewhere = Scratch::empty();
    let release = |name: &str| course.run(&["release", elsewhere.path(name).to_str().unwrap()]);
    release("kit").exits(0);
    let brief = elsewhere.read("kit/BRIEF.md");
    assert!(brief.starts_with("Welcome: 77 moves.\n\n# Assignment"), "{brief}");
    assert!(
        brief.contains(&format!(
            "## Exercise: greedy\n\nWalk 77 steps, in `{GREEDY}`.\n\n## Exercise"
        ))
    );
    assert!(brief.contains("Two pages.\nHand in `report.md`."));
    assert!(elsewhere.read("kit/BRIEF.html").contains("Welcome: 77"));
    course.write("briefs/greedy.md", "\n{{ movse }}");
    release("other").exits(2).says("greedy.md:2: `movse`").says("did you mean `moves`?");
    course.write("briefs/greedy.md", "{{ hidden }}");
    release("other").exits(2).says("`hidden` is nothing that can be filled in");
}
