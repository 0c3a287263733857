//! The reference bots on mazes that are hard to learn.

use crate::support::{Scratch, solution};

/// The only way back to the entry is `n11`, which kills a bot that has not found the pump.
const GATED: &str = r#"entries = ["n0"]
exits = ["n17"]
edges = [
  "n0 -> n1", "n1 <-> n2", "n1 <-> n3", "n1 <-> n4", "n1 -> n11", "n2 <-> n5", "n3 <-> n6",
  "n5 <-> n7", "n6 <-> n9", "n7 <-> n8", "n8 <-> n10", "n8 <-> n12", "n10 <-> n13", "n11 -> n0",
  "n12 -> n12", "n13 <-> n14", "n14 <-> n15", "n14 <-> n16", "n15 <-> n17", "n17 -> n8",
]
[nodes]
"#;
const ADJUSTMENTS: [i8; 18] =
    [32, -3, -2, -2, -1, -1, -3, -3, -3, -3, -2, -32, 10, -65, -2, -2, 0, -1];

#[test]
fn news_gets_home_when_the_way_back_kills_at_first() {
    let nodes = ADJUSTMENTS.iter().enumerate().map(|(node, gain)| format!("n{node} = {gain}\n"));
    let course = Scratch::greedy();
    course.write("graphs/released/toll.toml", GATED.to_owned() + &nodes.collect::<String>());
    // This seed orders the neighbours so that the gate is tried first.
    let settings = "format = 1\nseed = 3310670491825086559\n[[exercise]]\nname = 'quick'";
    course.write("assignment.toml", settings);
    let result = course.run(&["test", solution().to_str().unwrap(), "--json"]).exits(0).json();
    assert_eq!(result["exercises"][0]["absolute"], 100.0);
}
