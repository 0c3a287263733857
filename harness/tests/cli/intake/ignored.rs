//! What is ignored can harm no hand-in, and hides nothing that the work refers to.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::class::{BOT, Class, GREEDY, zip};

const BOTS: &str = "code/bots/sequential";

#[cfg(unix)]
#[test]
fn an_ignored_link_costs_nothing_in_a_folder_or_a_zip() {
    let class = Class::new("");
    let links = [&format!("{BOTS}/.#greedy_bot.rs"), ".venv/bin/python", "target", "Cargo.lock"];
    class.hand_in(&format!("u0000001/{GREEDY}"), BOT);
    class.hand_in("u0000001/.venv/bin/activate", "");
    let (mut packed, options) =
        (ZipWriter::new(Cursor::new(Vec::new())), SimpleFileOptions::default());
    packed.start_file(format!("u0000002/{GREEDY}"), options).unwrap();
    packed.write_all(BOT.as_bytes()).unwrap();
    for link in links {
        let at = class.path(&format!("submissions/u0000001/{link}"));
        std::os::unix::fs::symlink("nowhere", at).unwrap();
        packed.add_symlink(format!("u0000002/{link}"), "nowhere", options).unwrap();
    }
    class.hand_in("u0000002.zip", packed.finish().unwrap().into_inner());
    for file in [GREEDY, "assignment.toml", "sdk/lib.rs"] {
        class.hand_in(&format!("u0000003/{file}"), BOT);
    }
    for link in ["botmark", "sdk/link"] {
        let at = class.path(&format!("submissions/u0000003/{link}"));
        std::os::unix::fs::symlink("nowhere", at).unwrap();
    }
    let intake = class.intake();
    intake.expect_clean("u0000001");
    intake.expect_clean("u0000002");
    intake.expect("u0000003", "accepted", "the whole kit");
    class.run(&["submit", "submissions/u0000001", "--id", "u0000001"]).exits(0);
}

#[test]
fn ignored_files_count_towards_no_limit_but_cannot_leave_the_archive() {
    let class = Class::new("strict = true");
    let mut files =
        vec![(format!("u0000001/{GREEDY}"), BOT), (format!(".cache/{}a", "a/".repeat(600)), "")];
    files.extend((0..10_001).map(|number| (format!(".venv/{number}.py"), "")));
    class.hand_in("u0000001.zip", zip(&files));
    class.hand_in("u0000002.zip", zip(&[(GREEDY, BOT), ("../.profile", "")]));
    class.hand_in("u0000003.zip", zip(&[(format!(".work/{GREEDY}"), BOT)]));
    let intake = class.intake();
    intake.expect_clean("u0000001");
    intake.expect("u0000002", "rejected", "points outside");
    assert_eq!(intake.row("u0000003")["files"][0], GREEDY);
}

#[test]
fn a_file_that_the_code_refers_to_is_never_ignored() {
    let class = Class::new("strict = true");
    let more = "mod target; #[path = \"build.rs\"] mod plan;\n\
        const TEXTS: [&str; 2] = [include_str!(\".table\"), include_str!(\"../../../documentation/a.md\")];";
    let files = [
        (GREEDY.to_owned(), format!("{BOT}{more}")),
        (format!("{BOTS}/target/mod.rs"), "mod debug;".into()),
        (format!("{BOTS}/target/debug/mod.rs"), String::new()),
        (format!("{BOTS}/build.rs"), String::new()),
        (format!("{BOTS}/.table"), "1".into()),
        ("documentation/a.md".to_owned(), "Notes.".into()),
        (format!("target/package/{GREEDY}"), "stale".into()),
    ];
    let packed = files.each_ref().map(|(path, text)| (format!("u0000001/{path}"), text));
    class.hand_in("u0000001.zip", zip(&packed));
    for (path, text) in &files {
        class.hand_in(&format!("u0000002/{path}"), text);
    }
    class.run(&["grade"]).exits(0);
    for student in class.results()["students"].as_array().unwrap() {
        let answer = &student["exercises"][0];
        assert_eq!(answer["status"], "ok", "{student:#}");
        assert_eq!(answer["files"].as_object().unwrap().len(), 6);
    }
}
