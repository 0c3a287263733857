//! The towns, and how a round trip through them is measured.

use botmark_sdk::game::message;

/// Every town's number, once, in the order to visit them.
pub type Move = Vec<usize>;
/// A town's `x` and `y`, each from 0 to 100.
pub type Town = (f64, f64);

message! {
    /// The map.
    #[derive(Debug, Clone, Default)]
    pub struct View {
        /// A town's number is its place here.
        pub towns: Vec<Town>,
        /// Empty until it has been played.
        pub route: Move,
    }
}

/// As the crow flies.
#[inline]
pub fn distance(from: Town, to: Town) -> f64 {
    let (across, down) = (from.0 - to.0, from.1 - to.1);
    (across * across + down * down).sqrt()
}

/// Each leg of a route, with the one that leads home.
pub fn legs(towns: &[Town], route: &[usize]) -> impl Iterator<Item = (Town, Town)> {
    route.iter().zip(route.iter().cycle().skip(1)).map(|(&from, &to)| (towns[from], towns[to]))
}

/// The length of a round trip.
pub fn length(towns: &[Town], route: &[usize]) -> f64 {
    legs(towns, route).map(|(from, to)| distance(from, to)).sum()
}
