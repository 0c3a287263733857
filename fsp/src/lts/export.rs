//! Writing a transition system for other tools. Labels hold nothing that needs escaping.

use std::io::{self, Write};

use super::{ERROR, Lts};

impl Lts {
    fn has_error(&self) -> bool {
        self.edges.iter().any(|edge| edge.to == ERROR)
    }

    /// Graphviz. Transitions between the same two states share an arrow.
    pub fn write_dot(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "digraph {{\n  rankdir=LR;\n  node [shape=circle];\n  0 [style=bold];")?;
        if let Some(end) = self.end {
            writeln!(out, "  {end} [label=\"END\", shape=doublecircle];")?;
        }
        if self.has_error() {
            writeln!(out, "  ERROR [shape=octagon, color=red];")?;
        }
        for state in self.state_ids() {
            let mut edges = self.edges(state).to_vec();
            edges.sort_by_key(|edge| edge.to);
            for run in edges.chunk_by(|a, b| a.to == b.to) {
                let labels: Vec<&str> =
                    run.iter().map(|e| &*self.labels[e.action as usize]).collect();
                let to =
                    if run[0].to == ERROR { "ERROR".to_owned() } else { run[0].to.to_string() };
                writeln!(out, "  {state} -> {to} [label=\"{}\"];", labels.join("\\n"))?;
            }
        }
        writeln!(out, "}}")
    }

    /// Aldebaran. It has no ERROR, so that becomes the last state, with an `ERROR` self-loop.
    pub fn write_aut(&self, out: &mut dyn Write) -> io::Result<()> {
        let (extra, error) = (usize::from(self.has_error()), self.states() as u32);
        writeln!(out, "des (0, {}, {})", self.transitions() + extra, self.states() + extra)?;
        for state in self.state_ids() {
            for edge in self.edges(state) {
                let label = &self.labels[edge.action as usize];
                writeln!(out, "({state}, \"{label}\", {})", edge.to.min(error))?;
            }
        }
        if extra > 0 {
            writeln!(out, "({error}, \"ERROR\", {error})")?;
        }
        Ok(())
    }
}
