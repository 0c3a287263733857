//! The bot that walks a maze alone.

use crate::Visit;

/// A bot for the Greedy and Quick exercises.
///
/// Your struct also needs `#[derive(Default)]` (or its own `impl Default`): that is how each
/// generation's bot is made. Its fields last for one generation.
pub trait Bot {
    /// Decides one turn. Moving to a node that is not a neighbour, or leaving anywhere but at an
    /// exit, ends the generation with no score.
    fn choose(&mut self, here: &mut Visit) -> Move;
}

crate::message! {
    /// What a bot does with its turn.
    #[derive(Debug, Clone, Copy, PartialEq, Eq)]
    #[non_exhaustive]
    pub enum Move {
        /// Walk to one of [`Visit::neighbours`]. Its adjustment is added on arrival.
        To(NodeId),
        /// Leave the maze with the current level. Only at an exit; it does not count as a move.
        Leave,
    }

    /// The name of a node.
    ///
    /// Ids stay the same for all generations on one maze, but are shuffled from one marking to
    /// the next, so they say nothing about where a node is.
    #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub struct NodeId(u32);
}

/// Gives an id type its conversions to and from `u32`, and prints it as that number.
macro_rules! numbered {
    ($($id:ident),*) => {$(
        impl From<u32> for $id {
            fn from(number: u32) -> Self {
                Self(number)
            }
        }

        impl From<$id> for u32 {
            fn from(id: $id) -> Self {
                id.0
            }
        }

        impl std::fmt::Display for $id {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.0.fmt(f)
            }
        }
    )*};
}
pub(crate) use numbered;

numbered!(NodeId);
