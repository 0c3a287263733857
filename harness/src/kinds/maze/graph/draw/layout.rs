//! Where nodes go: a stress layout, in which distance on the page follows distance in moves.

use std::f64::consts::PI;

use fjadra::{Collide, Link, Node, SimulationBuilder};

use crate::base::luck::Luck;
use crate::kinds::maze::graph::Maze;
use crate::kinds::maze::graph::shape::distances;

pub(super) type Point = (f64, f64);

pub(super) const RADIUS: f64 = 25.0;
/// Room around the outermost centres for a self-loop.
pub(super) const MARGIN: f64 = 70.0;
const EDGE: f64 = 100.0;

/// The centre of each node, in the coordinates of [`super::svg`].
pub(super) fn positions(maze: &Maze) -> Vec<Point> {
    let springs = springs(maze);
    let edges: Vec<(usize, usize)> =
        springs.iter().filter(|spring| spring.moves == 1.0).map(|spring| spring.ends).collect();
    // A layout can settle in a tangle, so take the best of several where that is cheap.
    let attempts = (8000 / (springs.len() + edges.len().pow(2) / 10)).clamp(1, 12);
    let mut luck = Luck::new(0, &["layout"]);
    let mut best = (usize::MAX, Vec::new());
    for _ in 0..attempts {
        let points = settle(maze.node_count(), &springs, &mut luck);
        let clutter = if attempts > 1 { clutter(&points, &edges) } else { 0 };
        if clutter < best.0 {
            best = (clutter, points);
        }
        if clutter == 0 {
            break;
        }
    }
    frame(&straighten(&best.1), maze.entries()[0])
}

#[derive(Clone, Copy)]
struct Spring {
    ends: (usize, usize),
    moves: f64,
    length: f64,
}

/// One for every pair of nodes, whichever way the edges between them run.
fn springs(maze: &Maze) -> Vec<Spring> {
    let count = maze.node_count();
    let mut joined = vec![Vec::new(); count];
    for passage in maze.passages() {
        joined[passage.from].push(passage.to);
        joined[passage.to].push(passage.from);
    }
    let apart = (count as f64).sqrt() + 1.0;
    // Longer edges give a busy node's neighbours room around it.
    let busiest = joined.iter().map(Vec::len).max().unwrap_or(0);
    let edge = EDGE * (busiest as f64 / 4.0).sqrt().clamp(1.0, 2.0);
    let from = |one: usize| {
        let found = distances(count, one, |node| &joined[node]);
        (0..one).map(move |other| {
            let moves = found[other].map_or(apart, f64::from);
            Spring { ends: (one, other), moves, length: moves * edge }
        })
    };
    (0..count).flat_map(from).collect()
}

fn settle(count: usize, springs: &[Spring], luck: &mut Luck) -> Vec<Point> {
    let mut springs = springs.to_vec();
    luck.shuffle(&mut springs);
    let pull = |falloff: i32| {
        let (lengths, strengths) = (springs.clone(), springs.clone());
        Link::new(springs.iter().map(|spring| spring.ends))
            .distance(move |_: &_, at: usize| lengths[at].length)
            .strength(move |_: &_, at: usize| strengths[at].moves.powi(-falloff))
    };
    let scattered = (0..count)
        .map(|_| Node::default().position(luck.below(1000) as f64, luck.below(1000) as f64));
    let builder = SimulationBuilder::new().with_velocity_decay(0.0).with_alpha_decay(0.05);

    // Equal springs find the overall shape; then near pairs count most, which evens out edges.
    let mut simulation = builder.build(scattered).add_force("pull", pull(0));
    simulation.tick(15);
    simulation.set_alpha(1.0);
    simulation = simulation.add_force("pull", pull(2));
    simulation.tick(60);
    simulation = simulation.add_force("spread", Collide::new().radius(|_| RADIUS * 1.6));
    simulation.tick(40);
    simulation.positions().map(|[x, y]| (x, y)).collect()
}

/// Counts crossings, and more heavily, edges that run under a node.
fn clutter(points: &[Point], edges: &[(usize, usize)]) -> usize {
    let side = |(a, b): (usize, usize), c: usize| {
        let (a, b, c) = (points[a], points[b], points[c]);
        (b.0 - a.0) * (c.1 - a.1) - (b.1 - a.1) * (c.0 - a.0)
    };
    let splits = |edge, (c, d): (usize, usize)| side(edge, c) * side(edge, d) < -1e-6;
    let around = |&edge: &(usize, usize)| {
        let crossings = edges.iter().filter(|&&other| splits(edge, other) && splits(other, edge));
        crossings.count() + 4 * obstacles(points, edge).count()
    };
    edges.iter().map(around).sum()
}

/// The nodes that a straight edge would touch on its way.
pub(super) fn obstacles(points: &[Point], ends: (usize, usize)) -> impl Iterator<Item = Point> {
    let (from, to) = (points[ends.0], points[ends.1]);
    let (dx, dy) = (to.0 - from.0, to.1 - from.1);
    let others = (0..points.len()).filter(move |&node| node != ends.0 && node != ends.1);
    others.map(|node| points[node]).filter(move |point| {
        let along = ((point.0 - from.0) * dx + (point.1 - from.1) * dy) / (dx * dx + dy * dy);
        let along = along.clamp(0.0, 1.0);
        (from.0 + along * dx - point.0).hypot(from.1 + along * dy - point.1) < RADIUS + 4.0
    })
}

/// Turns the picture to fit the smallest landscape box, which also squares up a grid.
fn straighten(points: &[Point]) -> Vec<Point> {
    let turned = |degrees: u32| -> Vec<Point> {
        let (sin, cos) = (f64::from(degrees) * PI / 180.0).sin_cos();
        points.iter().map(|(x, y)| (x * cos - y * sin, x * sin + y * cos)).collect()
    };
    let cost = |points: &[Point]| {
        let (low, high) = bounds(points);
        (high.0 - low.0) + 1.5 * (high.1 - low.1)
    };
    (0..180).map(turned).min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or_default()
}

/// Moves the picture inside the margin, mirrored to put `first` towards the top left.
fn frame(points: &[Point], first: usize) -> Vec<Point> {
    let (low, high) = bounds(points);
    let place = |value: f64, first: f64, low: f64, high: f64| {
        let offset = if first - low <= high - first { value - low } else { high - value };
        (offset + MARGIN).round()
    };
    let first = points[first];
    let framed =
        |&(x, y): &Point| (place(x, first.0, low.0, high.0), place(y, first.1, low.1, high.1));
    points.iter().map(framed).collect()
}

/// The top left and bottom right corners.
pub(super) fn bounds(points: &[Point]) -> (Point, Point) {
    let nothing = ((f64::MAX, f64::MAX), (f64::MIN, f64::MIN));
    points.iter().fold(nothing, |(low, high), &(x, y)| {
        ((low.0.min(x), low.1.min(y)), (high.0.max(x), high.1.max(y)))
    })
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;

    use super::*;
    use crate::kinds::maze::graph::Family;
    use crate::kinds::maze::graph::generate;

    #[test]
    fn nodes_never_overlap() {
        for &family in Family::value_variants() {
            let points = positions(&generate(family, 1));
            for (node, a) in points.iter().enumerate() {
                let clear = |b: &Point| (a.0 - b.0).hypot(a.1 - b.1) > 2.5 * RADIUS;
                assert!(points[..node].iter().all(clear), "{family:?}: node {node}");
            }
        }
    }

    #[test]
    fn a_grid_is_drawn_as_a_grid() {
        let maze = generate(Family::Grid, 1);
        let points = positions(&maze);
        for passage in maze.passages() {
            let (from, to) = (points[passage.from], points[passage.to]);
            assert!((from.0 - to.0).abs().min((from.1 - to.1).abs()) < EDGE / 5.0);
        }
    }
}
