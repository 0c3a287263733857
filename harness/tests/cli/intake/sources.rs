//! Gradescope's export, Brightspace, and git clones.

use super::class::{BOT, Class, DUE, GREEDY, work, zip};
use super::export::{export, graded};
use super::groups::expect_group;
use crate::workbooks::xlsx;

const METADATA: &str = "---
submission_11:
  :submitters:
  - :name: Student A
    :sid: 0000001
    :email: a@example.edu
  :created_at: &1 2026-10-24 18:59:00.123456000 Z
  :results:
    output: |
      submission_12:
        :created_at: 2001-01-01
  :history:
  - :submitters:
    - :sid: '0000009'
    :created_at: 2026-10-30 10:00:00.000000000 Z
...
submission_12:
  :submitters:
  - :name: Student B
    :sid:
    :email: 0000002@example.edu
  :created_at: 2026-10-24 12:00:01.000000000 -07:00
submission_13:
  :submitters:
  - :sid: '0000004'
  - :sid: '0000003'
  :created_at: *1
";

const BRIGHTSPACE: &str = "\
OrgDefinedId,Username,Last Name,First Name,Essay Points Grade <Numeric MaxPoints:10>,Bots Points Grade <Numeric MaxPoints:40 Weight:16.67 Category:Labs>,End-of-Line Indicator
#01,#u0000001,Éa,Student,7,,#
#02,#u0000002,Twin,Student,,,#
#03,#u0000003,Twin,Student,,,#
";

fn gradescope(metadata: &str) -> Class {
    let class = Class::with_ids("[0-9]{7}", DUE);
    let mut files =
        vec![("assignment_7000001_export/submission_metadata.yml".to_owned(), metadata)];
    files.extend(
        (11..=13).map(|n| (format!("assignment_7000001_export/submission_{n}/{GREEDY}"), BOT)),
    );
    class.hand_in("export.zip", zip(&files));
    class
}

#[test]
fn gradescopes_export_gives_owners_times_and_groups() {
    let intake = gradescope(METADATA).intake();
    assert_eq!(intake.ids(), ["0000001", "0000002", "0000003", "0000004"]);
    assert_eq!(intake.expect_clean("0000001")["handed_in"], "2026-10-24T19:59:00+01:00");
    intake.expect("0000002", "rejected", "late");
    expect_group(&intake, "0000003+0000004", &["0000003", "0000004"], "accepted");
    assert_eq!(intake.row("0000004")["handed_in"], "2026-10-24T19:59:00+01:00");
}

#[test]
fn what_gradescopes_record_leaves_in_doubt_needs_attention() {
    let intake = gradescope(&format!("{METADATA}  :score: [")).intake();
    intake.expect("unknown-submission-11", "needs-attention", "cannot be read");
    let intake = gradescope(&METADATA.replace("*1", "soon")).intake();
    intake.expect("0000003", "needs-attention", "`soon` is not a date");
    let intake = gradescope(&METADATA.replace(":sid:\n", ":sid: '0000001'\n")).intake();
    intake.expect("0000001", "needs-attention", "different accounts");

    let class = gradescope(METADATA);
    class.write("groups.csv", "student_id,group\n0000001,A\n0000003,A\n");
    let intake = class.intake();
    expect_group(&intake, "A", &["0000001", "0000003"], "accepted");
    intake.expect("unknown-submission-13", "needs-attention", "groups.csv");
}

#[test]
fn brightspace_joins_by_an_id_in_its_label_or_by_a_name_that_only_one_has() {
    let class = Class::new(DUE);
    class.write("roster.csv", BRIGHTSPACE);
    let files = [
        ("51-88 - Student Éa - Oct 23, 2026 1205 AM/greedy_bot.rs", b"// early".to_vec()),
        ("51-88 - Student Éa - Oct 24, 2026 741 PM/greedy_bot.rs", BOT.into()),
        ("52-88 - u0000002 Student Twin - 24 October, 2026 2001 - a.zip", work("a", BOT)),
        ("53-88 - Student Twin - Oct 24, 2026 741 PM/greedy_bot.rs", BOT.into()),
        ("index.html", Vec::new()),
    ];
    class.hand_in("Bots Download Oct 26, 2026 900 AM.zip", zip(&files));
    let intake = class.intake();
    let row = intake.expect("u0000001", "accepted", "matched by name");
    assert_eq!(row["handed_in"], "2026-10-24T19:41:00+01:00");
    intake.expect("u0000002", "rejected", "late");
    intake.expect("u0000003", "missing", "nothing");
    intake.expect(intake.ids()[3], "needs-attention", "no one student is called Student Twin");
    assert!(intake.warnings().is_empty());
}

#[test]
fn brightspaces_grades_are_filled_in() {
    let class = graded(&[("u0000001", Some(72.5))]);
    export(&class, BRIGHTSPACE, &["--format", "brightspace"]).exits(0).says("`Bots`, out of 40");
    assert_eq!(class.read("out.csv"), BRIGHTSPACE.replace(",7,,", ",7,29.00,"));
}

#[test]
fn a_gradebook_may_be_a_workbook_but_is_written_as_csv() {
    let class = graded(&[("u0000001", Some(72.5))]);
    class.hand_in("grades.xlsx", xlsx(&[("Grades", &BRIGHTSPACE.replace('<', "&lt;"))]));
    class.hand_in("51-88 - Student Éa - Oct 24, 2026 741 PM/greedy_bot.rs", BOT);
    class.intake().expect("u0000001", "accepted", "matched by name");
    let export = |out| class.run(&["export", "--into", "submissions/grades.xlsx", "--out", out]);
    export("out.xlsx").exits(2).says("pass `--out upload.csv`");
    export("out.csv").exits(0);
    assert!(class.read("out.csv").contains(",7,29.00,#"));
}

#[test]
fn each_clone_is_one_hand_in() {
    let class = Class::new("strict = true");
    for clone in ["bots-octo-cat", "bots-u0000002", "bots-team-red"] {
        for file in [GREEDY, ".git/HEAD", "assignment.toml", "README.md", "graphs/simple.toml"] {
            class.hand_in(&format!("bots-submissions/{clone}/{file}"), BOT);
        }
    }
    // No folder within a clone is a classmate's hand-in.
    class.hand_in("bots-submissions/bots-other/.git/HEAD", "");
    for id in ["u0000002", "u0000009"] {
        class.hand_in(&format!("bots-submissions/bots-other/{id}/{GREEDY}"), "// other");
    }
    class.write("groups.csv", "student_id,group\nu0000003,Team Red\nu0000004,Team Red\n");
    let intake = class.intake();
    intake.expect_clean("u0000002");
    expect_group(&intake, "Team Red", &["u0000003", "u0000004"], "accepted");
    intake.expect("unknown-bots-octo-cat", "needs-attention", "`git_login` column");
    intake.expect("unknown-bots-other", "needs-attention", "no student is known");
    class.write("roster.csv", "student_id,git_login\nu0000001,Octo-Cat\nu0000005,cat\n");
    let intake = class.intake();
    intake.expect_clean("u0000001");
    intake.expect("u0000005", "missing", "nothing");
}
