//! What `botmark test` tells a student who has made one of the usual mistakes.

use crate::support::{DEALER, GREEDY, Ran, Scratch, WANDER, bot, repository, solution};

const NODE: &str = "code/deals/node.rs";

fn tested(course: &Scratch, source: &str) -> Ran {
    course.write(GREEDY, source);
    course.run(&["test"])
}

fn last_line(ran: &Ran) -> &str {
    ran.stdout.lines().last().unwrap()
}

/// The first block of Rust in a page that holds `text`.
fn example(page: &str, text: &str) -> String {
    let blocks = page.split("```rust\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    blocks.into_iter().find(|block| block.contains(text)).unwrap().to_owned()
}

fn format_2(exercises: &str) -> Scratch {
    let course = Scratch::course("");
    course.write("assignment.toml", format!("format = 2\nseed = 7\n{exercises}\n"));
    course
}

#[test]
fn the_last_line_explains_a_first_mistake() {
    let course = Scratch::course("[[exercise]]\nname = 'greedy'\ngenerations = 8");
    course.write("code/bots/sequential/helper.rs", "pub fn pick() {}");
    for (mistake, next) in [
        ("let _: u8 = rand::random();", "`here.random_below(n)`"),
        ("use rand::seq::SliceRandom;", "`here.random_below(n)`"),
        ("std::time::SystemTime::now();", "no clock"),
        ("std::fs::read(\"map\").unwrap();", "no files"),
        ("struct Note(u8); here.write(&Note(1));", "`message! {"),
        ("use crate::helper::pick;", "`mod helper;`"),
        ("crate::helper::pick();", "`mod helper;`"),
        ("helper::pick();", "`mod helper;`"),
        ("here.write(&1u8); let _: Option<u32> = here.read();", "the very type that was written"),
        ("here.write(&1u8); let _: u32 = here.read().unwrap();", "read the type that you wrote"),
    ] {
        let ran = tested(&course, &bot(&format!("{mistake}\n{WANDER}")));
        let line = last_line(&ran);
        assert!(line.starts_with("next: ") && line.contains(next), "{mistake}\n{}", ran.stdout);
    }
}

#[test]
fn a_limit_or_a_panic_inside_std_names_the_students_line_and_function() {
    let course =
        Scratch::course("[[exercise]]\nname = 'greedy'\ngenerations = 2\nfuel = 50_000_000");
    for (body, fault) in [
        ("while n != 3 { n = std::hint::black_box(n); }", "out-of-fuel"),
        ("n += std::hint::black_box(plan(n + 1));", "stack-overflow"),
        ("n += Vec::<u64>::with_capacity(usize::MAX - n).capacity();", "panicked"),
        ("n += std::time::Instant::now().elapsed().as_secs() as usize;", "panicked"),
    ] {
        let choose = bot("Move::To(here.neighbours()[plan(here.resources().into())])");
        let ran =
            tested(&course, &format!("{choose}fn plan(mut n: usize) -> usize {{\n{body}\nn }}"));
        let ran = ran.exits(1).says(&format!("{fault} at {GREEDY}:10: ")).says(", in `plan`");
        if fault != "stack-overflow" {
            ran.says("called from `choose` at line 6");
        }
    }
}

#[test]
fn a_forgotten_await_and_an_rc_are_explained_in_a_broker() {
    let course = Scratch::course("[[exercise]]\nname = 'broker'\nschedules = 20");
    let node = std::fs::read_to_string(solution().join(NODE)).unwrap();
    let (at, pay) = node.lines().enumerate().find(|(_, line)| line.contains(".pay(")).unwrap();
    course.write(NODE, node.replacen(pay, &pay.replace(".await", ""), 1));
    let ran = course.run(&["test"]).exits(1).says("rustc: ");
    assert!(last_line(&ran).contains(&format!("{NODE}:{}: put `.await`", at + 1)), "{ran:?}");

    let shared = "pub struct Node {\n    _count: std::rc::Rc<u8>,";
    course.write(NODE, node.replacen("pub struct Node {", shared, 1));
    assert!(last_line(&course.run(&["test"]).exits(1)).contains("`Monitor`"));
}

#[test]
fn the_estimate_is_the_mark_of_a_class_of_one_when_nothing_is_comparative() {
    let course = Scratch::course("[marking]\ncomparative = 0\n[[exercise]]\nname = 'greedy'");
    let source = bot(&format!(
        "let unused = 1;\n{}",
        WANDER.replace("exit()", "exit() && here.generation() % 2 == 0")
    ));
    course.hand_in("u1000001", GREEDY, &source);
    course.run(&["grade"]).exits(0);
    let total = &course.marks()["u1000001"]["total"];
    assert_ne!(total, "0.00");
    tested(&course, &source)
        .says(&format!("estimated mark: {total} of 100"))
        .says("quality is scaled down")
        .says(&format!("rustc: {GREEDY}:6: unused variable"));
}

#[test]
fn the_walkthroughs_work_and_earn_nothing_until_they_are_changed() {
    let exercises = "[[exercise]]\nname = 'greedy'\ntrials = 1\n\
        [[exercise]]\nname = 'dealer'\npractice_rounds = 2";
    let course = format_2(exercises);
    let kit = Scratch::empty();
    course.run(&["release", kit.path("").to_str().unwrap(), "--no-pin"]).exits(0);
    kit.write(GREEDY, example(&kit.read("TUTORIAL.md"), "pub struct GreedyBot") + "// Mine.\n");
    let dealer = example(&kit.read("guides/dealer.md"), "pub struct DealerBot");
    kit.write(DEALER, &dealer);
    let pasted = kit.run(&["test", "--json"]).exits(0).json();
    assert!(pasted["exercises"][0]["absolute"].as_f64().is_some());
    assert_eq!([0, 1].map(|at| &pasted["exercises"][at]["unchanged"]), [true, true]);
    assert_eq!(pasted["estimate"], 0.0);

    kit.write(DEALER, dealer.replace("= 40;", "= 30;"));
    let changed = kit.run(&["test", "--json"]).exits(0).json();
    assert!(changed["estimate"].as_f64().unwrap() > 5.0, "{changed}");
}

#[test]
fn trials_steady_a_random_walker_and_its_row_is_the_run_that_replays() {
    let course = format_2("[[exercise]]\nname = 'greedy'\ngenerations = 5\ntrials = 400");
    course.write(GREEDY, bot(WANDER));
    let result = course.run(&["test", "--json", "--seeds", "8"]).exits(0).json();
    let greedy = &result["exercises"][0];
    assert_eq!(greedy["seeds"]["scores"][0], greedy["absolute"]);
    let spread = greedy["seeds"]["standard_deviation"].as_f64().unwrap();
    assert!(spread > 0.0 && spread <= 2.0 && greedy["interval"].as_f64().unwrap() <= 2.0);

    let case = &greedy["cases"][0];
    let row = case["summary"].as_str().unwrap().split("at worst ").nth(1).unwrap();
    let run = case["run"].to_string();
    course.run(&["replay", "--exercise", "greedy", "--case", "simple", "--run", &run]).says(row);
}

#[test]
fn thought_leads_laziness_by_25_marks_in_dealer_and_check_warns_when_it_would_not() {
    let course = format_2("[[exercise]]\nname = 'dealer'\nrounds = 24");
    let starter = solution().with_file_name("starter").join(DEALER);
    let starter = std::fs::read_to_string(starter).unwrap();
    let lazy = starter
        .replace("let ways_on", "here.spawn(10, &[]).ok(); let ways_on")
        .replace("here.countdown()", "here.resources() > 80 || here.countdown()");
    course.hand_in("u1000001", DEALER, std::fs::read(solution().join(DEALER)).unwrap());
    course.hand_in("u1000002", DEALER, lazy.replace("Offer::Cooperate", "Offer::Defect"));
    course.hand_in("u1000003", DEALER, lazy.replace("here.random_below(ways_on.len())", "0"));
    course.hand_in("u1000004", DEALER, lazy);
    course.run(&["grade"]).exits(0);
    let totals = course.marks().into_values().map(|row| row["total"].parse::<f64>().unwrap());
    let totals = Vec::from_iter(totals);
    assert!(totals[1..].iter().all(|lazy| *lazy > 0.0 && totals[0] - lazy >= 25.0), "{totals:?}");

    let warning = "hardly tell thought from none";
    assert!(!course.run(&["check"]).exits(0).stdout.contains(warning));
    let flat = std::fs::read(repository().join("bench/class/markets/market-1.toml")).unwrap();
    course.write("graphs/dealer/market-1.toml", flat);
    course.run(&["check"]).exits(0).says(warning);
}
