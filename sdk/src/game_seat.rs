//! What a bot knows of itself in a game: its seat, its fuel and its luck.

/// What asking for the fuel is taken to cost in a native test, with the work between two askings.
const NATIVE_STEP: u64 = 500;

/// A bot's place at the table.
#[derive(Debug)]
pub struct Seat {
    number: usize,
    seats: usize,
    dice: Dice,
    /// What the game's fuel exceeds this move's by.
    pub(crate) reserve: u64,
    /// Fuel that a house bot has, but is not told of.
    pub(crate) overdraft: u64,
    /// Outside the sandbox, which counts no fuel.
    pretended: Option<u64>,
}

impl Seat {
    /// For a test: seat `number` of `seats`, with 1,000,000 fuel.
    pub fn new(number: usize, seats: usize) -> Self {
        Self::seated(number, seats, number as u64).with_fuel(1_000_000)
    }

    /// For a test: with this much fuel. Natively none is counted, so each asking takes 500 off it,
    /// which makes a search that watches its fuel come to an end.
    #[must_use]
    pub fn with_fuel(self, fuel: u64) -> Self {
        Self { pretended: Some(fuel), ..self }
    }

    pub(crate) fn seated(number: usize, seats: usize, luck: u64) -> Self {
        Self { number, seats, dice: Dice::new(luck), reserve: 0, overdraft: 0, pretended: None }
    }

    /// This seat's number, from 0.
    pub fn number(&self) -> usize {
        self.number
    }

    /// How many play.
    pub fn seats(&self) -> usize {
        self.seats
    }

    /// The fuel that this move may still use. One fuel is about one instruction, and asking costs 50.
    #[inline]
    pub fn fuel_left(&mut self) -> u64 {
        let Some(fuel) = &mut self.pretended else {
            return counted_fuel().saturating_sub(self.overdraft);
        };
        *fuel = fuel.saturating_sub(NATIVE_STEP);
        *fuel
    }

    /// The fuel for the rest of the game, this move included. Vast if only moves are limited.
    pub fn game_fuel_left(&mut self) -> u64 {
        self.fuel_left().saturating_add(self.reserve)
    }

    /// This seat's own luck.
    pub fn dice(&mut self) -> &mut Dice {
        &mut self.dice
    }
}

#[cfg(target_arch = "wasm32")]
#[inline]
fn counted_fuel() -> u64 {
    // Unsafe only because it is an import, which takes nothing.
    #[link(wasm_import_module = "botmark")]
    unsafe extern "C" {
        safe fn fuel() -> u64;
    }
    fuel()
}

#[cfg(not(target_arch = "wasm32"))]
fn counted_fuel() -> u64 {
    0
}

/// Random numbers, which repeat with the course's seed.
pub struct Dice(crate::visit::Dice);

impl std::fmt::Debug for Dice {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Dice")
    }
}

impl Dice {
    /// The same `seed` gives the same numbers.
    pub fn new(seed: u64) -> Self {
        Self(crate::visit::Dice::new(seed))
    }

    /// A number in `0..bound`. Panics if `bound` is 0.
    #[track_caller]
    pub fn below(&mut self, bound: usize) -> usize {
        self.0.below(bound)
    }

    /// A number from 0 up to, but not including, 1.
    pub fn fraction(&mut self) -> f64 {
        self.below(1 << 30) as f64 / f64::from(1 << 30)
    }

    /// One of `items`. Panics if there are none.
    #[track_caller]
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for end in (2..=items.len()).rev() {
            items.swap(end - 1, self.below(end));
        }
    }
}
