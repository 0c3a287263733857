//! The rules, with native bots on the worked example.

use botmark_sdk::wire::Sight;
use botmark_sdk::{Move, NodeId};

use super::walk::Outcome;
use super::*;
use crate::base::input::TomlFile;
use crate::kinds::maze::graph::Maze;
use crate::results::Fault;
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
    let runs =
        solo.walk(1, &solo.graphs[0], &mut Native(bot), |_| false, &Backstop::new(60)).unwrap();
    let score = score::judge(solo.goal, &solo.graphs[0], &runs, solo.settings.counted).0.score;
    (runs, score)
}

/// Visits the one-letter nodes of each generation's route, then leaves.
fn follow<'a>(solo: &Solo, route: impl Fn(u32) -> &'a str) -> (Vec<Generation>, f64) {
    let view = solo.view(1, &solo.graphs[0]);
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
    assert!(solo.walk(1, &solo.graphs[0], &mut broken, |_| false, &Backstop::new(60)).is_err());
}
