//! `botmark test`, with bots that behave.

use serde_json::{Value, json};

use crate::support::{GREEDY, Scratch, WANDER, bot, repository, solution};

fn demo(course: &Scratch, work: &str, exercise: &str) -> Value {
    let demo = repository().to_str().unwrap();
    let ran = course.run(&["test", work, "--course", demo, "--exercise", exercise, "--json"]);
    ran.exits(0).json()["exercises"][0].take()
}

#[test]
fn the_reference_bots_master_every_demo_maze() {
    for (exercise, figure, best) in [("greedy", "resources", 80), ("quick", "moves", 4)] {
        let result = demo(&Scratch::empty(), solution().to_str().unwrap(), exercise);
        let graphs = result["graphs"].as_array().unwrap();
        assert!(
            graphs.len() >= 12
                && graphs.iter().all(|graph| graph["score"].as_f64().unwrap() >= 95.0)
        );
        let simple = graphs.iter().find(|graph| graph["name"] == "simple").unwrap();
        assert_eq!(simple["generations"][49]["outcome"], "left");
        assert_eq!(simple["generations"][49][figure], best);
    }
}

#[test]
fn the_starters_walk_at_random_and_score_under_20() {
    let starter = solution().with_file_name("starter");
    for exercise in ["greedy", "quick"] {
        let result = demo(&Scratch::empty(), starter.to_str().unwrap(), exercise);
        assert_eq!((&result["status"], &result["unchanged"]), (&json!("ok"), &json!(true)));
        assert!(result["absolute"].as_f64().unwrap() < 20.0);
    }
}

#[test]
fn printing_becomes_the_trace_as_text_and_changes_no_result() {
    let course = Scratch::greedy();
    let body = format!("println!(\"\\x1b[2Jlevel {{}}\", dbg!(here.resources()));\n{WANDER}");
    course.write(&format!("work/{GREEDY}"), format!("{}use botmark_sdk::*;", bot(&body)));
    let quiet = course.run(&["test", "work", "--json"]).exits(0);
    let traced = course.run(&["test", "work", "--json", "--trace", "terminal"]).exits(0);
    assert_eq!(quiet.stdout, traced.stdout);
    traced
        .says("A:20\n    | [code/bots/sequential/greedy_bot.rs:6] here.resources() = 20\n")
        .says("| \\u{1b}[2Jlevel 20");
}

#[test]
fn a_static_does_not_survive_a_generation() {
    let course = Scratch::greedy();
    let body = format!(
        "static TURNS: std::sync::Mutex<u32> = std::sync::Mutex::new(0);
         let mut turns = TURNS.lock().unwrap();
         assert_eq!(*turns, here.moves_made());
         *turns += 1;
         assert_eq!(here.moves_made() > 0 || here.generation() > 0, here.moves_made() > 0 || here.message() == b\"hi\");
         here.leave_message(b\"hi\");
         {WANDER}"
    );
    course.write(&format!("work/{GREEDY}"), bot(&body));
    course.run(&["test", "work"]).exits(0).says("greedy: functionality");
}

#[test]
fn compile_errors_are_rustcs_own_at_the_students_lines() {
    let course = Scratch::greedy();
    course.write(&format!("work/{GREEDY}"), format!("{}mod helper;", bot("helper::pick()")));
    course.write("work/code/bots/sequential/helper.rs", "\npub fn pick() -> crate::Move { 3 }\n");
    course
        .run(&["test", "work"])
        .exits(1)
        .says("error[E0308]")
        .says("--> code/bots/sequential/helper.rs:2:32");

    course.write(&format!("work/{GREEDY}"), bot(WANDER).replace("GreedyBot", "MyBot"));
    course.run(&["test", "work"]).exits(1).says("define `#[derive(Default)] pub struct GreedyBot`");
}

#[test]
fn dealer_is_shown_beside_the_house() {
    let course = Scratch::course("[[exercise]]\nname = 'dealer'\npractice_rounds = 2");
    let ran = course.run(&["test", solution().to_str().unwrap(), "--trace", "terminal"]).exits(0);
    ran.says("Beside the house").says("tit-for-tat").says("deal: bot").says("the countdown begins");
}

#[test]
fn a_students_own_lint_levels_do_not_clash_with_what_we_append() {
    let course = Scratch::greedy();
    for lints in ["forbid(dead_code, unused_must_use, unsafe_code)", "deny(unused, warnings)"] {
        course.write(&format!("work/{GREEDY}"), format!("#![{lints}]\n{}", bot(WANDER)));
        course.run(&["test", "work"]).exits(0).says("greedy: functionality");
    }
}

#[test]
fn a_bot_has_its_memory_in_small_blocks_as_in_large_and_gets_back_what_it_frees() {
    // Over 10 MiB each way, of the 16 allowed.
    let fill = "use std::hint::black_box;
        if here.moves_made() == 0 {
            let small: Vec<Box<[u8; 100]>> = (0..100_000).map(|at| Box::new([at as u8; 100])).collect();
            assert!(black_box(&small).iter().enumerate().all(|(at, block)| block[99] == at as u8));
            drop(small);
            black_box(vec![1u8; 10 << 20]);
        }";
    let course = Scratch::course("[[exercise]]\nname = 'greedy'\ngenerations = 2");
    course.write(GREEDY, bot(&format!("{fill} {WANDER}")));
    let result = course.run(&["test", "--json"]).exits(0).json();
    let walks = result["exercises"][0]["graphs"][0]["generations"].as_array().unwrap();
    assert!(
        walks.len() == 2 && walks.iter().all(|walk| walk["moves"] != 0 && walk["fault"].is_null())
    );
}

#[test]
fn a_bot_may_name_its_own_allocator() {
    let course = Scratch::greedy();
    let allocator = "#[global_allocator] static A: std::alloc::System = std::alloc::System;";
    course.write(GREEDY, bot(WANDER) + allocator);
    assert_eq!(course.run(&["test", "--json"]).json()["exercises"][0]["status"], "ok");
}
