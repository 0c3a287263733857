//! The rules, with native bots on the worked example.

use botmark_sdk::wire::Sight;
use botmark_sdk::{Move, NodeId};

use super::trials::Sample;
use super::walk::{Generation, Outcome, Walker};
use super::*;
use crate::base::input::TomlFile;
use crate::kinds::maze::graph::Maze;
use crate::kinds::maze::turn_state::TurnState;
use crate::results::{Case, Fault};
use crate::sandbox::Halt;

const SIMPLE: &str = r#"
entries = ["A"]
exits = ["D"]
edges = ["A <-> B", "B <-> C", "A <-> E", "B <-> E", "C -> E", "D <-> E", "E <-> F", "F -> F"]
nodes = { A = 20, B = 0, C = -10, D = -10, E = -10, F = 20 }"#;

struct Native<F>(F);

impl<F: FnMut(&Sight, &mut TurnState) -> Result<Move, Halt>> Walker for Native<F> {
    fn be_born(&mut self) -> Result<(), Halt> {
        Ok(())
    }

    fn choose(&mut self, sight: &Sight, turn_state: &mut TurnState) -> Result<Move, Halt> {
        self.0(sight, turn_state)
    }
}

fn solo(goal: Goal, maze: &str, settings: Settings) -> Solo {
    let maze = Maze::parse(&TomlFile::new("m.toml", maze)).unwrap();
    let graphs = vec![Graph::new("m.toml".into(), false, maze)];
    Solo { identity: Default::default(), name: "solo".into(), goal, settings, graphs }
}

fn play(
    solo: &Solo,
    bot: impl FnMut(&Sight, &mut TurnState) -> Result<Move, Halt>,
) -> (Vec<Generation>, f64) {
    let trial = trial(solo, &mut Native(bot)).unwrap();
    (trial.runs, trial.score)
}

fn trial(solo: &Solo, bot: &mut dyn Walker) -> anyhow::Result<score::Trial> {
    let all = solo.settings.generations;
    solo.walk((1, &solo.graphs[0], 0), all, bot, |_| false, &Backstop::new(60))
}

fn case(solo: &Solo, runs: Vec<Generation>) -> Case {
    let graph = &solo.graphs[0];
    let trial = score::Trial::new(solo.goal, &graph.maze, 0, runs, solo.settings.counted);
    trial.judge(solo.goal, graph, &Sample { scores: vec![trial.score], ..Sample::default() }).1
}

/// Visits the one-letter nodes of each generation's route, then leaves.
fn follow<'a>(solo: &Solo, route: impl Fn(u32) -> &'a str) -> (Vec<Generation>, f64) {
    let view = solo.view(1, &solo.graphs[0], 0);
    let node = |name: &str| {
        (0..view.maze.node_count()).find(|&node| view.maze.name(node) == name).unwrap()
    };
    play(solo, |sight, _| {
        let at = sight.moves_made as usize;
        Ok(route(sight.generation)
            .get(at..=at)
            .map_or(Move::Leave, |name| Move::To(view.id(node(name)))))
    })
}

#[test]
fn routes_through_the_worked_example() {
    for (goal, route, outcome, resources, score) in [
        (Goal::Greedy, "BEFFFFFED", Outcome::Left, 80, 100.0),
        (Goal::Greedy, "EFED", Outcome::Left, 10, 12.5),
        (Goal::Quick, "EFED", Outcome::Left, 10, 100.0),
        (Goal::Quick, "EFFFEDED", Outcome::Left, 30, 50.0),
        (Goal::Quick, "ED", Outcome::Died, 0, 0.0),
        (Goal::Quick, "D", Outcome::IllegalMove, 20, 0.0),
        (Goal::Quick, "B", Outcome::IllegalMove, 20, 0.0),
    ] {
        let (runs, scored) = follow(&solo(goal, SIMPLE, Settings::default()), |_| route);
        assert_eq!(
            (runs[49].outcome, runs[49].resources, scored),
            (outcome, resources, score),
            "{route}"
        );
    }
}

#[test]
fn leaving_is_not_a_move() {
    let solo = solo(Goal::Quick, SIMPLE, Settings { moves: 4, ..Settings::default() });
    assert_eq!(follow(&solo, |_| "EFED").0[0].outcome, Outcome::Left);
    let run = &follow(&solo, |_| "EFFED").0[0];
    assert_eq!((run.outcome, run.moves), (Outcome::OutOfMoves, 4));
}

#[test]
fn only_the_last_generations_count_and_each_entry_weighs_the_same() {
    let maze = r#"entries = ["A", "B"]
        exits = ["X"]
        edges = ["A -> X", "B -> X", "B -> S"]
        nodes = { A = 5, B = 5, S = 0, X = 0 }"#;
    // Of generations 45 to 49, B has three and gets stuck in each, and A has two.
    let route = |generation: u32| if generation >= 45 && generation % 2 == 1 { "S" } else { "X" };
    let (runs, score) = follow(&solo(Goal::Quick, maze, Settings::default()), route);
    assert_eq!((runs[49].outcome, score), (Outcome::Stuck, 50.0));
}

#[test]
fn a_message_outlives_a_fault_but_an_oversized_one_is_not_kept() {
    let solo = solo(
        Goal::Greedy,
        SIMPLE,
        Settings { generations: 4, message_kib: 1, ..Settings::default() },
    );
    let mut found = Vec::new();
    let (runs, _) = play(&solo, |sight, turn_state| {
        found.push(turn_state.message.len());
        turn_state.write(&vec![0; 1023 + sight.generation as usize])?;
        Ok(Move::To(NodeId::from(99)))
    });
    assert_eq!(found, [0, 1023, 1024, 1024]);
    assert_eq!(runs[2].fault.as_ref().unwrap().name, "message-too-long");
}

#[test]
fn after_five_generations_out_of_fuel_the_rest_are_not_run() {
    let solo = solo(Goal::Greedy, SIMPLE, Settings::default());
    let (runs, _) = play(&solo, |_, _| Err(Fault::new(Fault::OUT_OF_FUEL, "", "").into()));
    assert_eq!((runs[4].outcome, runs[5].outcome), (Outcome::OutOfFuel, Outcome::NotRun));
}

#[test]
fn a_fault_of_ours_is_no_outcome() {
    let solo = solo(Goal::Greedy, SIMPLE, Settings::default());
    let mut broken =
        Native(|_: &Sight, _: &mut TurnState| Err(Halt::Harness(anyhow::anyhow!("no memory"))));
    assert!(trial(&solo, &mut broken).is_err());
}

#[test]
fn a_row_describes_the_run_that_it_offers_to_replay() {
    let solo = solo(Goal::Quick, SIMPLE, Settings::default());
    for (faulty, summary) in [
        (3, "generation 3, which is not scored: illegal-move after 1 move; target 4 moves"),
        (46, "generation 46: illegal-move after 1 move; target 4 moves"),
    ] {
        let route = |generation| match generation {
            49 => "ED",
            _ if generation == faulty => "B",
            _ => "EFED",
        };
        let case = case(&solo, follow(&solo, route).0);
        assert_eq!((case.run, &*case.summary), (Some(faulty), summary));
    }
}

#[test]
fn a_bot_is_not_told_to_do_what_it_does() {
    let solo = solo(Goal::Quick, SIMPLE, Settings::default());
    let told = |route, reads, writes| {
        let mut runs = follow(&solo, |_| route).0;
        for Generation { conduct, .. } in &mut runs {
            (conduct.read, conduct.wrote, conduct.wrote_last) = (reads, writes, writes);
        }
        case(&solo, runs).advice.unwrap()
    };
    assert!(told("ED", false, false).contains("`here.write(..)`"));
    assert!(told("ED", false, true).contains("none is ever read"));
    assert!(told("ED", true, true).starts_with("an earlier generation ended at the same node"));
    assert!(told("BAEFED", true, true).starts_with("earlier generations saw every node"));
}

#[test]
fn a_trace_tells_a_cycle_and_a_repeated_generation_once() {
    let solo = solo(Goal::Quick, SIMPLE, Settings::default());
    let (graph, view) = (&solo.graphs[0], solo.view(1, &solo.graphs[0], 0));
    let pace =
        |sight: &Sight, _: &mut TurnState| Ok(Move::To(view.id(usize::from(sight.is_entry))));
    let trial = solo.walk((1, graph, 0), 9, &mut Native(pace), |_| true, &Backstop::new(60));
    let story = |run| ("g".to_owned(), narrate::generation(solo.goal, &view, run));
    let text =
        narrate::generations(&Vec::from_iter(trial.as_ref().unwrap().runs.iter().map(story)));
    let end = "  A:100 B:100\n  (those 2 steps, 495 more times)\n  A:100\n(that generation, 8 more times)\n";
    assert!(text.ends_with(end) && text.lines().count() == 6, "{text}");
}
