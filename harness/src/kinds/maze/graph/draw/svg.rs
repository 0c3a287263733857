//! A maze as a self-contained SVG, light or dark as its reader prefers.

use std::f64::consts::TAU;

use super::layout::{MARGIN, Point, RADIUS, bounds, obstacles, positions};
use super::signed;
use crate::kinds::maze::graph::{Maze, Passage};

const STYLE: &str = include_str!("maze.css");
const LEGEND: &str = "Lines run both ways, arrows one way.";
const LEGEND_WIDTH: f64 = 280.0;
const DOOR_RADIUS: f64 = RADIUS + 6.0;
const HEAD: f64 = 11.0;

/// Each node is a group with `data-node="INDEX"`. There are no ids, so a page can hold several.
/// Names need no escaping: a maze's file cannot put markup in one.
pub fn svg(maze: &Maze) -> String {
    let picture = Picture { maze, points: positions(maze) };
    let (_, corner) = bounds(&picture.points);
    let (width, height) = ((corner.0 + MARGIN).max(LEGEND_WIDTH), corner.1 + MARGIN + 16.0);
    let edges: String = maze.passages().map(|passage| picture.edge(passage)).collect();
    let nodes: String = (0..maze.node_count()).map(|node| picture.node(node)).collect();
    let (count, legend_y) = (maze.node_count(), height - 10.0);
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" class="maze" viewBox="0 0 {width} {height}" width="{width}" height="{height}" role="img" aria-label="A maze of {count} nodes">
<style>
{STYLE}</style>
<rect class="paper" width="{width}" height="{height}"/>
{edges}{nodes}<text class="legend" x="12" y="{legend_y}">{LEGEND}</text>
</svg>
"#
    )
}

struct Picture<'a> {
    maze: &'a Maze,
    points: Vec<Point>,
}

impl Picture<'_> {
    fn node(&self, node: usize) -> String {
        let (name, adjustment) = (self.maze.name(node), self.maze.adjustment(node));
        let tone = match adjustment {
            ..=-100 => "deadly",
            -99..=-25 => "heavy",
            -24..=-1 => "loss",
            0 => "level",
            1.. => "gain",
        };
        let circle =
            |class: &str, radius: f64| format!(r#"<circle class="{class}" r="{radius}"/>"#);
        let (role, shape) = if self.maze.is_entry(node) {
            let (corner, side) = (-RADIUS - 2.0, 2.0 * RADIUS + 4.0);
            let square = format!(r#"x="{corner}" y="{corner}" width="{side}" height="{side}""#);
            ("entry", format!(r#"<rect class="body" {square} rx="9"/>"#))
        } else if self.maze.is_exit(node) {
            ("exit", circle("ring", DOOR_RADIUS) + &circle("body", DOOR_RADIUS - 4.0))
        } else {
            ("", circle("body", RADIUS))
        };
        let (caption, drop) = match role {
            "" => (String::new(), 0),
            _ => (format!(r#"<text class="role" y="-12">{}</text>"#, role.to_uppercase()), 5),
        };
        let ((x, y), label, adjustment) = (self.points[node], label(name), signed(adjustment));
        format!(
            "<g data-node=\"{node}\" class=\"{tone} {role}\" transform=\"translate({x} {y})\">\
             <title>{name}: {adjustment}</title>{shape}{caption}<text y=\"{}\">{label}</text>\
             <text class=\"adjustment\" y=\"{}\">{adjustment}</text></g>\n",
            drop - 4,
            drop + 12,
        )
    }

    fn edge(&self, Passage { from, to, two_way }: Passage) -> String {
        let (leave, enter) =
            if from == to { self.loop_handles(from) } else { self.handles(from, to) };
        let start = towards(self.points[from], leave, RADIUS - 1.0);
        let is_door = self.maze.is_entry(to) || self.maze.is_exit(to);
        let tip = towards(self.points[to], enter, if is_door { DOOR_RADIUS } else { RADIUS + 1.0 });
        let path = |end: Point| format!("M{} C{} {} {}", at(start), at(leave), at(enter), at(end));
        if two_way {
            let end = towards(self.points[to], enter, RADIUS - 1.0);
            return format!("<path class=\"edge\" d=\"{}\"/>\n", path(end));
        }
        let outwards = bearing(self.points[to], enter);
        let [left, right] = [-0.4, 0.4].map(|turn| at(step(tip, outwards + turn, HEAD)));
        format!(
            "<path class=\"edge one-way\" d=\"{}\"/><path class=\"head\" d=\"M{} L{left} L{right}Z\"/>\n",
            path(step(tip, outwards, HEAD * 0.8)),
            at(tip),
        )
    }

    /// The control points of an edge: on the straight line, or bowed around a node in the way.
    fn handles(&self, from: usize, to: usize) -> (Point, Point) {
        let (start, end) = (self.points[from], self.points[to]);
        let (heading, length) = (bearing(start, end), (end.0 - start.0).hypot(end.1 - start.1));
        let bow = obstacles(&self.points, (from, to)).next().map_or(0.0, |obstacle| {
            -1.8 * RADIUS * (bearing(start, obstacle) - heading).sin().signum()
        });
        let handle =
            |share: f64| step(step(start, heading, length * share), heading + TAU / 4.0, bow);
        (handle(0.4), handle(0.6))
    }

    /// The control points of a self-loop, on the side of the node with the most room.
    fn loop_handles(&self, node: usize) -> (Point, Point) {
        let centre = self.points[node];
        let joined = |other: usize| {
            self.maze.neighbours(node).contains(&other)
                || self.maze.neighbours(other).contains(&node)
        };
        let mut taken = Vec::new();
        for (other, &point) in self.points.iter().enumerate().filter(|(other, _)| *other != node) {
            taken.push(point);
            taken.extend(joined(other).then(|| towards(centre, point, 2.0 * RADIUS)));
        }
        let room = |angle: f64| {
            let (x, y) = step(centre, angle, 2.0 * RADIUS);
            taken.iter().map(|point| (point.0 - x).hypot(point.1 - y)).fold(f64::MAX, f64::min)
        };
        let sides = (0..16).map(|side| f64::from(side) * TAU / 16.0);
        let side = sides.max_by(|a, b| room(*a).total_cmp(&room(*b))).unwrap_or(0.0);
        (step(centre, side - 0.5, 3.0 * RADIUS), step(centre, side + 0.5, 3.0 * RADIUS))
    }
}

/// As much of a name as fits in a node. The tooltip has the rest.
fn label(name: &str) -> String {
    const FITS: usize = 7;
    match name.chars().count() {
        ..=FITS => name.to_owned(),
        _ => name.chars().take(FITS - 2).chain(['…']).collect(),
    }
}

fn bearing(from: Point, to: Point) -> f64 {
    (to.1 - from.1).atan2(to.0 - from.0)
}

fn step(from: Point, angle: f64, length: f64) -> Point {
    (from.0 + length * angle.cos(), from.1 + length * angle.sin())
}

fn towards(from: Point, to: Point, length: f64) -> Point {
    step(from, bearing(from, to), length)
}

fn at((x, y): Point) -> String {
    format!("{x:.1},{y:.1}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kinds::maze::graph::Family;
    use crate::kinds::maze::graph::generate;

    #[test]
    fn each_node_is_drawn_where_positions_says() {
        let maze = generate(Family::Toll, 1);
        let picture = svg(&maze);
        for (node, (x, y)) in positions(&maze).into_iter().enumerate() {
            let mark = format!("data-node=\"{node}\"");
            let group = picture.lines().find(|line| line.contains(&mark)).unwrap();
            assert!(group.contains(&format!("translate({x} {y})")), "{group}");
        }
    }
}
