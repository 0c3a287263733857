//! A maze in Graphviz's language.

use super::signed;
use crate::kinds::maze::graph::Maze;

/// Names need no escaping: a maze's file cannot put a quote or a backslash in one.
pub fn dot(maze: &Maze) -> String {
    let mut text = "digraph maze {\n  layout=neato\n  overlap=scale\n  splines=true\n".to_owned();
    for node in 0..maze.node_count() {
        let (role, shape) = match (maze.is_entry(node), maze.is_exit(node)) {
            (true, _) => ("entry\\n", "box"),
            (_, true) => ("exit\\n", "doublecircle"),
            _ => ("", "circle"),
        };
        let label = format!("{role}{}\\n{}", maze.name(node), signed(maze.adjustment(node)));
        text += &format!("  {node} [label=\"{label}\", shape={shape}]\n");
    }
    for passage in maze.passages() {
        let style = if passage.two_way { " [dir=both]" } else { "" };
        text += &format!("  {} -> {}{style}\n", passage.from, passage.to);
    }
    text + "}\n"
}
