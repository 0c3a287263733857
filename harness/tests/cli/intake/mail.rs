//! Work by e-mail, and with it deadlines and attempts.

use base64::Engine;

use super::class::{BOT, Class, DUE, GREEDY, work};
use crate::support::Scratch;

pub const RULES: &str = "subject = 'Maze bots {id}'\ndeclaration = 'This is my own work.'";
pub const DECLARED: &str = "Hello.\nThis is my\n  own WORK.";
pub const ON_TIME: &str = "24 Oct 2026 19:59:00 +0100";

/// The sender's own `Date` and lower `Received` headers always claim to be early.
pub fn mail(id: &str, subject: &str, received: &str, body: &str, source: &str) -> String {
    let attachment = base64::engine::general_purpose::STANDARD.encode(work(id, source));
    format!(
        "Received: from a.example by mail.example.edu;\n\t{received}\n\
         Received: from b.example by a.example; 1 Oct 2026 09:00:00 +0000\n\
         Date: 1 Oct 2026 09:00:00 +0000\nFrom: {id}@example.edu\nSubject: {subject}\n\
         Content-Type: multipart/mixed; boundary=cut\n\n--cut\n\n{body}\n--cut\n\
         Content-Disposition: attachment; filename=\"{id}.zip\"\n\
         Content-Transfer-Encoding: base64\n\n{attachment}\n--cut--\n"
    )
}

pub fn proper(id: &str, received: &str, source: &str) -> String {
    mail(id, &format!("Maze bots {id}"), received, DECLARED, source)
}

pub fn mailbox(messages: &[String]) -> String {
    messages.iter().map(|message| format!("From - Sat Oct 24 10:00:00 2026\n{message}\n")).collect()
}

#[test]
fn the_subject_and_the_declaration_are_required() {
    let class = Class::new(&format!("{DUE}\n{RULES}"));
    let asking = format!("{DECLARED}\n\nFrom here on, please read my\ndocumentation.");
    let messages = [
        mail("u0000001", "Re: MAZE  BOTS U0000001", ON_TIME, DECLARED, BOT),
        mail("u0000002", "my homework", ON_TIME, DECLARED, BOT),
        mail("u0000003", "Maze bots u0000003", ON_TIME, "Here it is.", BOT),
        mail("u0000004", "Maze bots u0000004", ON_TIME, &asking, BOT),
        proper("u0000005", ON_TIME, BOT).replace("From: u0000005", "From: u0000001"),
        "From: office@example.edu\nSubject: Lunch\n\nAt noon.\n".to_owned(),
    ];
    class.hand_in("inbox.mbox", mailbox(&messages));
    class.hand_in("a.eml", proper("u0000006", ON_TIME, BOT).replace('\n', "\r\n"));
    let forward = "From: office@example.edu\nSubject: Fwd: Maze bots u0000007\n\
                   Content-Type: multipart/mixed; boundary=outer\n\n--outer\n\nFor you.\n--outer\n\
                   Content-Type: message/rfc822\n\n";
    class.hand_in("b.eml", format!("{forward}{}\n--outer--\n", proper("u0000007", ON_TIME, BOT)));
    let intake = class.intake();
    assert_eq!(intake.expect("u0000007", "accepted", "forwarded by office@")["files"][0], GREEDY);
    assert_eq!(intake.expect_clean("u0000001")["handed_in"], "2026-10-24T19:59:00+01:00");
    intake.expect("u0000002", "rejected", "not \"Maze bots u0000002\"");
    intake.expect("u0000003", "rejected", "misconduct declaration");
    intake.expect("u0000004", "accepted", "please read my documentation");
    intake.expect("u0000005", "needs-attention", "another student's address");
    intake.expect_clean("u0000006");
    assert_eq!(intake.warnings(), ["inbox.mbox#6 has no attachment and no id: ignored"]);
}

#[test]
fn a_subject_with_no_place_for_the_id_still_needs_it_as_the_brief_says() {
    let course = Scratch::course("[intake]\nsubject = 'Maze bots'\n[[exercise]]\nname = 'greedy'");
    course.write("submissions/a.eml", mail("a1", "Maze bots, from A1", ON_TIME, "", BOT));
    course.write("submissions/b.eml", mail("b2", "Maze bots", ON_TIME, "", BOT));
    let rows = course.run(&["intake", "--json"]).exits(0).json()["submissions"].take();
    assert_eq!([&rows[0]["status"], &rows[1]["status"]], ["accepted", "rejected"], "{rows:#}");
    course.run(&["release", "kit"]).exits(0);
    assert!(course.read("kit/BRIEF.md").contains("the subject `Maze bots`, then your id."));
}

#[test]
fn an_e_mail_too_large_to_read_does_not_let_an_earlier_attempt_count() {
    let class = Class::new(RULES);
    class.hand_in("first.eml", proper("u0000001", "23 Oct 2026 12:00:00 +0100", "// early"));
    let padding = format!("{}\n", "x".repeat(1023)).repeat(128 << 10);
    class.hand_in("last.eml", proper("u0000001", ON_TIME, BOT) + &padding);
    let intake = class.intake();
    let row = intake.expect("u0000001", "needs-attention", "over the limit of 128 MiB");
    assert_eq!(row["origin"], "last.eml");
}

#[test]
fn the_night_that_clocks_go_back_is_one_day_and_costs_one_days_marks() {
    let class = Class::new(&format!("{DUE}\nlate = '10%'"));
    let late = "Sun, 25 Oct 2026 19:30:00 +0000 (GMT)";
    class.write("extensions.csv", "student_id,deadline,reason\nu0000002,25/10/2026 19:30,ill\n");
    class
        .hand_in("inbox", mailbox(&[proper("u0000001", late, BOT), proper("u0000002", late, BOT)]));
    let intake = class.intake();
    assert_eq!(intake.expect("u0000001", "accepted", "24 hours 30 minutes late")["days_late"], 1);
    assert_eq!(intake.expect("u0000002", "accepted", "extension")["days_late"], 0);
    let marks = class.grade();
    let total = |id: &str| marks[id]["total"].parse::<f64>().unwrap();
    assert!(total("u0000002") > 0.0 && (total("u0000001") - total("u0000002") * 0.9).abs() < 0.01);
}

#[test]
fn the_last_attempt_before_the_deadline_counts_and_the_notes_say_so() {
    let late = "24 Oct 2026 20:00:01 +0100";
    for (rule, status) in [("late = 'reject'", "rejected"), ("late = 10", "accepted")] {
        let class = Class::new(&format!("{DUE}\n{RULES}\n{rule}"));
        let messages = [
            proper("u0000001", late, "// late"),
            proper("u0000001", ON_TIME, BOT),
            proper("u0000001", "23 Oct 2026 12:00:00 +0100", "// early"),
            mail("u0000001", "Oops", "24 Oct 2026 19:59:30 +0100", "", "// improper"),
            proper("u0000002", late, BOT),
        ];
        class.hand_in("inbox.mbox", mailbox(&messages));
        let intake = class.intake();
        let row = intake.expect("u0000001", "accepted", "20:00:01 BST) came after the deadline");
        assert_eq!((&row["origin"], &row["days_late"]), (&"inbox.mbox#2".into(), &0.into()));
        assert_eq!(
            intake.expect("u0000002", status, "1 second late")["source_hash"],
            row["source_hash"]
        );
    }
}

#[test]
fn a_backup_copy_counts_only_when_the_instructor_says_so() {
    let class = Class::new(&format!("{RULES}\nuse_backup = ['u0000002']"));
    for id in ["u0000001", "u0000002", "u0000003"] {
        let subject = format!("Maze bots {id} (backup)");
        class.hand_in(&format!("{id}-b.eml"), mail(id, &subject, ON_TIME, DECLARED, "// backup"));
    }
    for id in ["u0000001", "u0000002"] {
        class.hand_in(&format!("{id}.zip"), work(id, BOT));
    }
    let intake = class.intake();
    assert_eq!(intake.expect("u0000001", "accepted", "is a backup copy")["origin"], "u0000001.zip");
    assert_eq!(
        intake.expect("u0000002", "accepted", "backup copy counts")["origin"],
        "u0000002-b.eml"
    );
    intake.expect("u0000003", "needs-attention", "only a backup copy");
}
