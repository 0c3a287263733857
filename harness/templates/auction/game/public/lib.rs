//! What a bidder sees of a sealed-bid auction, and what they may do.

use botmark_sdk::game::message;

/// No lot is worth more, and no bid may be more.
pub const HIGHEST: u32 = 100;

message! {
    /// All that one bidder knows.
    #[derive(Debug, Clone, Default)]
    pub struct View {
        /// This bidder's seat.
        pub seat: usize,
        /// What the lot on sale is worth to this bidder.
        pub worth: u32,
        /// This bidder's profit so far.
        pub profit: i32,
        /// How many lots are unsold, with the one on sale.
        pub lots_left: usize,
        /// What became of the last lot, if anyone bid for it.
        pub last: Option<Sale>,
    }

    /// What everyone is told of a lot that was sold.
    #[derive(Debug, Clone, Copy, PartialEq)]
    pub struct Sale {
        /// The seat that bought it.
        pub buyer: usize,
        /// The highest bid.
        pub price: u32,
        /// The second highest bid, or 0.
        pub runner_up: u32,
    }

    /// A bidder's sealed envelope.
    #[derive(Debug, Clone, Copy, PartialEq)]
    pub enum Move {
        /// No bid for this lot.
        Pass,
        /// An offer of at most [`HIGHEST`].
        Bid(u32),
    }
}
