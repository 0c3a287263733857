//! E-mail that was forwarded, fetched or answered, and the time that it is given.

use super::class::{BOT, Class, DUE};
use super::mail::{DECLARED, ON_TIME, RULES, mail, mailbox, proper};

const LATE: &str = "Mon, 26 Oct 2026 09:00:00 +0000";
const SENT: &str = "2026-10-24T19:59:00+01:00";
const TUTOR: &str = "forwarders = ['Tutor@example.edu']";

fn forward(from: &str, received: &str, messages: &[String]) -> String {
    let cut = format!("cut{}", messages.concat().len());
    let parts =
        messages.iter().map(|it| format!("--{cut}\nContent-Type: message/rfc822\n\n{it}\n"));
    format!(
        "Received: by mail.example.edu; {received}\nFrom: {from}\nSubject: Fwd: work\n\
         Content-Type: multipart/mixed; boundary={cut}\n\n--{cut}\n\nFor you.\n{}--{cut}--\n",
        String::from_iter(parts)
    )
}

/// A punctual e-mail, with these headers in place of its topmost.
fn under(id: &str, headers: &[&str]) -> String {
    let message = proper(id, ON_TIME, BOT);
    let rest = &message[message.find("Received: from b.").unwrap()..];
    String::from_iter(headers.iter().map(|header| format!("Received: {header}\n"))) + rest
}

#[test]
fn each_attached_message_keeps_its_own_time_once_its_forwarder_is_listed() {
    let both =
        [proper("u0000001", ON_TIME, BOT), proper("u0000002", "25 Oct 2026 09:00 +0000", BOT)];
    let saved = forward("tutor@example.edu", LATE, &[proper("u0000003", ON_TIME, BOT)]).replace(
        "message/rfc822",
        "application/octet-stream\nContent-Disposition: attachment; filename=saved.eml",
    );
    let intake = |rules: &str| {
        let class = Class::new(&format!("{DUE}\n{RULES}\n{rules}"));
        class.hand_in("a.eml", forward("tutor@example.edu", LATE, &both));
        class.hand_in("b.eml", &saved);
        class.hand_in(
            "c.eml",
            forward("tutor@example.edu", ON_TIME, &[proper("u0000004", ON_TIME, BOT)]),
        );
        class.intake()
    };
    let unlisted = intake("");
    assert_eq!(unlisted.expect("u0000001", "needs-attention", "`forwarders`")["handed_in"], SENT);
    assert_eq!(unlisted.row("u0000004")["status"], "accepted");
    let listed = intake(TUTOR);
    assert_eq!(listed.ids(), ["u0000001", "u0000002", "u0000003", "u0000004"]);
    for id in ["u0000001", "u0000003"] {
        assert_eq!(listed.expect(id, "accepted", "forwarded by tutor@")["handed_in"], SENT);
    }
    assert_eq!(listed.expect("u0000002", "rejected", "14 hours late")["origin"], "a.eml#2");
}

#[test]
fn a_student_earns_no_earlier_time_by_forwarding() {
    let class = Class::new(&format!("{DUE}\n{RULES}\n{TUTOR}"));
    let own = |id: &str| [proper(id, ON_TIME, BOT)];
    let by_tutor = |id: &str| [forward("tutor@example.edu", ON_TIME, &own(id))];
    let messages = [
        forward("u0000001@example.edu", LATE, &own("u0000001")),
        forward("u0000002@example.edu", LATE, &by_tutor("u0000002")),
        forward(
            "tutor@example.edu",
            LATE,
            &[forward("u0000003@example.edu", LATE, &own("u0000003"))],
        ),
        forward("someone@example.org", LATE, &own("u0000004")),
        forward("someone@example.org", LATE, &by_tutor("u0000005")),
        forward("u0000001@example.edu", LATE, &own("u0000006")),
        "Authentication-Results: mail.example.edu; dmarc=fail\n".to_owned()
            + &forward("tutor@example.edu", LATE, &own("u0000007")),
    ];
    class.hand_in("inbox.mbox", mailbox(&messages));
    let intake = class.intake();
    for id in ["u0000001", "u0000002", "u0000003"] {
        intake.expect(id, "rejected", "38 hours late");
    }
    for id in ["u0000004", "u0000005", "u0000007"] {
        intake.expect(id, "needs-attention", "rests on the word of");
    }
    intake.expect("u0000006", "needs-attention", "another student's address");
}

#[test]
fn an_inline_forward_proves_only_its_own_time() {
    let class = Class::new(DUE);
    let quoted = "---------- Forwarded message ---------\nDate: Sat, 24 Oct 2026 at 10:00";
    let inline = |id: &str, time| {
        mail(id, "Fwd: bots", time, quoted, BOT).replace(&format!("From: {id}"), "From: tutor")
    };
    let second = inline("u0000004", ON_TIME);
    let attachment = &second[second.find("--cut\nContent-Disposition").unwrap()..];
    let messages = [
        inline("u0000001", ON_TIME),
        inline("u0000002", LATE),
        inline("u0000003", ON_TIME).replace("--cut--\n", attachment),
        mail("u0000005", "Fwd: bots", LATE, quoted, BOT),
        format!("Resent-From: tutor@example.edu\n{}", proper("u0000006", LATE, BOT)),
    ];
    class.hand_in("inbox.mbox", mailbox(&messages));
    let intake = class.intake();
    for id in ["u0000001", "u0000003", "u0000004"] {
        assert_eq!(intake.expect_clean(id)["handed_in"], SENT);
    }
    intake.expect("u0000002", "needs-attention", "`handed_in`");
    intake.expect("u0000005", "rejected", "late");
    intake.expect("u0000006", "needs-attention", "passed it on");
    class.write("extensions.csv", "student_id,deadline,handed_in\nu0000002,,2026-10-24 10:00\n");
    class.intake().expect("u0000002", "accepted", "from extensions.csv");
}

#[test]
fn the_header_of_a_program_that_fetches_mail_is_passed_over_only_where_no_sender_wrote_it() {
    let fetch = format!("from imap.example.edu by desk with IMAP (fetchmail-6.4.37); {LATE}");
    let local = format!("from desk (localhost [127.0.0.1]) by desk (Postfix) with ESMTP; {LATE}");
    let server = |time| format!("from a.example by mail.example.edu with ESMTPS; {time}");
    let named = format!("from x with IMAP (fetchmail) by mail.example.edu with ESMTP; {LATE}");
    let messages = [
        under("u0000001", &[&fetch, &server(ON_TIME)]),
        under("u0000002", &[&server(LATE), &fetch, &server(ON_TIME)]),
        under("u0000003", &[&named, &server(ON_TIME)]),
        under("u0000004", &[&fetch, &server(LATE), &fetch, &server(ON_TIME)]),
        under("u0000005", &[&local, &fetch, &server(ON_TIME)]),
    ];
    for (rules, fifth) in [("", "needs-attention"), ("forwarders = ['desk']", "accepted")] {
        let class = Class::new(&format!("{DUE}\n{rules}"));
        class.hand_in("inbox.mbox", mailbox(&messages));
        let intake = class.intake();
        assert_eq!(intake.expect_clean("u0000001")["handed_in"], SENT);
        for id in ["u0000002", "u0000003", "u0000004"] {
            intake.expect(id, "rejected", "38 hours late");
        }
        assert_eq!(intake.row("u0000005")["status"], fifth);
    }
}

#[test]
fn every_legal_date_is_read_and_no_other_is_on_time() {
    let legal = [
        "Sat, 24 Oct 2026 18:59:00 -0000",
        "24 Oct 2026 14:59 EDT",
        "sat , 24 OCT 26 18 : 59 : 00 GMT",
        "Sat, 24\n\tOct 2026 20:59:00 +0200 (CEST)",
        "24 Oct 2026 20:59:00 +0200 CEST",
        "24 (day; (nested)) Oct 2026 18:59 UT (envelope-from a@example.org; tls)",
        "24 Oct 2026 18:59:00 +0000 (envelope-from \"a); 1 Oct 2026 09:00 +0000 (\"@example.org)",
    ];
    let other =
        ["24 Oct 2026 19:59:00 CET", "24 Oct 2026 19:59:00", "31 Sep 2026 10:00 +0000", "soon"];
    let class = Class::new(DUE);
    let id = |number: usize| format!("u{number:07}");
    for (number, date) in legal.iter().chain(&other).enumerate() {
        class.hand_in(&format!("{number}.eml"), proper(&id(number), date, BOT));
    }
    let unsent = proper("u0000098", ON_TIME, BOT).replace("Received", "X-Received");
    class.hand_in("unsent.eml", unsent);
    let latin = proper("u0000099", LATE, BOT).replacen("a.example", "\u{1}.example", 1);
    class
        .hand_in("latin.eml", Vec::from_iter(latin.bytes().map(|b| if b == 1 { 0xe9 } else { b })));
    let intake = class.intake();
    for number in 0..legal.len() {
        assert_eq!(intake.expect_clean(&id(number))["handed_in"], SENT);
    }
    for number in legal.len()..legal.len() + other.len() {
        intake.expect(&id(number), "needs-attention", "cannot be read");
    }
    intake.expect("u0000098", "needs-attention", "no server's time");
    intake.expect("u0000099", "rejected", "38 hours late");
}

#[test]
fn the_courses_reply_is_no_attempt() {
    let class = Class::new(DUE);
    let reply = |id: &str, to: &str| {
        let message = mail(id, &format!("Re: Maze bots {id}"), ON_TIME, DECLARED, "// mended");
        message.replace(&format!("From: {id}"), &format!("To: {to}@example.edu\nFrom: course"))
    };
    let messages = [
        proper("u0000001", LATE, BOT),
        reply("u0000001", "course").replace("Received", "X-Received"),
        proper("u0000002", "23 Oct 2026 12:00 +0100", BOT),
        reply("u0000002", "u0000002"),
        reply("u0000003", "u0000003"),
        "From: course@example.edu\nSubject: Re: u0000004\n\nPlease send it.\n".to_owned(),
        // The student answers from a private address.
        reply("u0000005", "office").replace("From: course", "From: private"),
    ];
    class.hand_in("all.mbox", mailbox(&messages));
    let intake = class.intake();
    assert_eq!(intake.ids(), ["u0000001", "u0000002", "u0000003", "u0000005"]);
    intake.expect("u0000001", "rejected", "all.mbox#2 is the course's reply");
    assert_eq!(intake.expect("u0000002", "accepted", "reply")["origin"], "all.mbox#3");
    intake.expect("u0000003", "needs-attention", "only the course's own reply");
    intake.expect_clean("u0000005");
}

#[test]
fn a_declaration_that_is_near_or_negated_needs_attention_until_it_is_waived() {
    let words = "This is my own work. I have not shared it with anyone.";
    let class = Class::new(&format!("{DUE}\ndeclaration = '{words}'"));
    let cases = [
        (format!("I could not finish, but here it is.\n\n{words}\n\nIt doesn't compile."), ""),
        (format!("Sorry to be slow, but {words} But do tell me if it is unreadable."), ""),
        (words.replace("own work", "own wrok"), "not word for word"),
        (words.replace("is my", "is NOT my"), "not word for word"),
        (words.replace("have not", "have"), "not word for word"),
        (format!("I can’t say that {words}"), "deny or qualify"),
        (format!("It is not true that\n{words}"), "deny or qualify"),
        (words.replace("anyone.", "anyone but my flatmate."), "deny or qualify"),
        (format!("{words} Except for the search."), "deny or qualify"),
        (
            format!("> {words}\n\nThis is not my own work and I have shared it with anyone."),
            "deny or qualify",
        ),
        ("Here is my work for this week. I hope that it is all right.".to_owned(), "does not hold"),
    ];
    let id = |number: usize| format!("u{number:07}");
    for (number, (body, _)) in cases.iter().enumerate() {
        class.hand_in(&format!("{number}.eml"), mail(&id(number), "Bots", ON_TIME, body, BOT));
    }
    let intake = class.intake();
    for (number, (_, note)) in cases.iter().enumerate() {
        match *note {
            "" => intake.expect_clean(&id(number)),
            "does not hold" => intake.expect(&id(number), "rejected", note),
            _ => intake.expect(&id(number), "needs-attention", note),
        };
    }
    class.write("waivers.csv", "student_id,reason\nu0000002,a typo\nu0000010,signed on paper\n");
    let intake = class.intake();
    for id in ["u0000002", "u0000010"] {
        assert_eq!(intake.expect(id, "accepted", "waived: the e-mail")["handed_in"], SENT);
    }
}

#[test]
#[ignore = "needs BOTMARK_TEST_DATA"]
fn the_reference_mail_gets_its_times() {
    let data = std::path::PathBuf::from(std::env::var("BOTMARK_TEST_DATA").unwrap());
    let due = "deadline = '2026-12-20 20:00'\ntime_zone = 'Europe/London'";
    for (rules, forwarded) in
        [("", "needs-attention"), ("forwarders = ['tutor@example.com']", "accepted")]
    {
        let class = Class::new(&format!("{due}\n{rules}"));
        let (on_time, late) = ("accepted", "rejected");
        for (folder, statuses) in [
            ("mail", &[on_time, forwarded, on_time, late, late, on_time, late][..]),
            ("mail-forwarded-many", &[forwarded, forwarded]),
            ("mail-sent-copy", &[late]),
        ] {
            let path = data.join("cases/downloads").join(folder);
            let intake = class.intake_with(&["--submissions", path.to_str().unwrap()]);
            let rows = Vec::from_iter(intake.ids().into_iter().map(|id| intake.row(id)));
            assert_eq!(
                Vec::from_iter(rows.iter().map(|row| &row["status"])),
                statuses,
                "{rows:#?}"
            );
            assert!(rows.iter().all(|row| row["handed_in"].is_string()));
        }
    }
}
