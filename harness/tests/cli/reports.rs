//! The pages and feedback that `grade` writes. `tests/browser` has what needs a browser.

use std::fs;
use std::io::Read;

use base64::Engine;
use serde_json::Value;

use crate::support::{GREEDY, Scratch, WANDER, bot, files};

/// The replays in a page, unpacked.
pub fn clips(page: &str) -> Vec<Value> {
    let unpack = |rest: &str| {
        let packed = base64::prelude::BASE64_STANDARD.decode(rest.split('"').next().unwrap());
        serde_json::from_reader(flate2::read::GzDecoder::new(&packed.unwrap()[..])).unwrap()
    };
    page.split("data-clip=\"").skip(1).map(unpack).collect()
}

const VAULT: &str = "entries = ['Secret']\nexits = ['Out']\nedges = ['Secret <-> Out']\n[nodes]\nSecret = 77\nOut = 0";

#[test]
fn feedback_holds_no_classmate_no_seed_and_of_hidden_mazes_only_scores_and_kinds_of_failure() {
    let course = Scratch::greedy();
    course.write("graphs/hidden/vault.toml", VAULT);
    let leak = bot(&format!(
        "if here.moves_made() == 0 && here.resources() > 70 {{ panic!(\"saw {{}}\", here.resources()) }} {WANDER}"
    ));
    for id in ["u0000001", "u0000002"] {
        course.hand_in(id, GREEDY, &leak);
    }
    course.run(&["grade", "--seed", "918273645"]).exits(0);
    let (page, feedback) = (
        course.read("reports/students/u0000001.html"),
        course.read("reports/feedback/u0000001.html"),
    );
    for secret in ["u0000002", "vault", "saw 77", "replay u0000001"] {
        assert!(page.contains(secret) && !feedback.contains(secret), "{secret}");
    }
    assert!(feedback.contains("panicked") && !feedback.contains("918273645"));
    assert!(feedback.contains("botmark replay --exercise greedy --case simple<"));
    assert!(feedback.contains(&format!("id=\"mark\">{}<", course.marks()["u0000001"]["total"])));
    assert_eq!((clips(&page).len(), clips(&feedback).len()), (2, 1));
    assert!(!clips(&feedback)[0].to_string().contains("Secret"));

    course.write(
        "assignment.toml",
        course.read("assignment.toml") + "[feedback]\nhidden = 'everything'",
    );
    course.run(&["grade"]).exits(0);
    let feedback = course.read("reports/feedback/u0000001.html");
    assert!(feedback.contains("saw 77") && !feedback.contains("u0000002"));
    assert_eq!(clips(&feedback).len(), 2);
}

#[test]
fn rejected_work_gets_its_reason() {
    let course = Scratch::course("[intake]\nstrict = true\n[[exercise]]\nname = 'greedy'");
    course.hand_in("u0000001", "GreedyBot.rs", bot(WANDER));
    course.run(&["grade"]).exits(0);
    let feedback = course.read("reports/feedback/u0000001.html");
    assert!(feedback.contains("This work was rejected") && feedback.contains("GreedyBot.rs"));
}

#[test]
fn feedback_stays_under_a_mebibyte_whatever_is_printed_or_handed_in() {
    let course = Scratch::course("[[exercise]]\nname = 'greedy'\ngenerations = 1");
    for number in 0..20 {
        course.write(&format!("graphs/released/m{number}.toml"), VAULT);
    }
    // Noise does not compress, and `<` grows fourfold when escaped.
    let noise = "let mut x = 1u64; let text: String = (0..70_000).map(|_| { \
        x = x.wrapping_mul(6364136223846793005).wrapping_add(1); (35 + (x >> 33) % 90) as u8 as char }).collect();";
    let padding = format!("// {}\n", "<".repeat(80)).repeat(3000);
    course.hand_in(
        "u0000001",
        GREEDY,
        bot(&format!("{noise} print!(\"{{text}}\"); {WANDER}")) + &padding,
    );
    course.run(&["grade"]).exits(0);
    let feedback = course.read("reports/feedback/u0000001.html");
    assert!(course.read("reports/students/u0000001.html").len() > 2 << 20);
    assert!(feedback.len() < 1 << 20 && feedback.contains("left out to keep this file small"));
    assert!(!clips(&feedback).is_empty());
}

#[test]
fn a_student_who_is_gone_takes_only_our_files_along() {
    let course = Scratch::greedy();
    course.hand_in("u0000001", GREEDY, bot(WANDER));
    course.run(&["grade"]).exits(0);
    let mut expected = files(&course.path("reports"));
    course.hand_in("u0000002", GREEDY, "not Rust");
    course.hand_in("u0000002", "documentation/a.html", "<script>alert(1)</script>");
    course.run(&["grade"]).exits(0);
    let documents = files(&course.path("reports/documents"));
    assert!(documents.len() == 1 && documents.keys().all(|name| name.ends_with(".txt")));

    let page = course.read("reports/students/u0000002.html");
    for theirs in [
        "students/u0000002 copy.html",
        "feedback/u0000003.html",
        "sources/a.txt",
        "documents/a.txt",
        "feedback-moodle.zip",
    ] {
        course.write(&format!("reports/{theirs}"), &page);
        expected.insert(theirs.to_owned(), page.clone().into_bytes());
    }
    course.write("reports/.botmark-pages/students/u0000004.html", "left by a killed run");
    fs::remove_dir_all(course.path("submissions/u0000002")).unwrap();
    course.run(&["grade"]).exits(0);
    let mut found = files(&course.path("reports"));
    found.remove("previous-results.json");
    assert_eq!(Vec::from_iter(found.keys()), Vec::from_iter(expected.keys()));
    assert!(found == expected);
}

#[test]
fn moodle_s_zip_holds_each_participant_s_feedback() {
    let course = Scratch::greedy();
    let worksheet =
        "Identifier,ID number,Grade,Last modified (grade)\nParticipant 7001,u0000001,,-\n";
    course.write("submissions/worksheet.csv", worksheet);
    course.hand_in("Student Éa_7001_assignsubmission_file/u0000001", GREEDY, bot(WANDER));
    course.hand_in("u0000002", GREEDY, bot(WANDER));
    course.run(&["grade"]).exits(0);
    let path = course.path("reports/feedback-moodle.zip");
    let mut zip = zip::ZipArchive::new(fs::File::open(&path).unwrap()).unwrap();
    let mut packed = String::new();
    let name = "u0000001_7001_assignsubmission_file_/feedback.html";
    zip.by_name(name).unwrap().read_to_string(&mut packed).unwrap();
    assert!(zip.len() == 1 && packed == course.read("reports/feedback/u0000001.html"));
    drop(zip);

    fs::remove_dir_all(course.path("submissions/Student Éa_7001_assignsubmission_file")).unwrap();
    fs::remove_file(course.path("submissions/worksheet.csv")).unwrap();
    course.run(&["grade"]).exits(0);
    assert!(!path.exists());
}
