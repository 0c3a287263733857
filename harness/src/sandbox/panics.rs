//! What to do about a panic, going by its message.

use crate::results::Fault;

/// Words from `std`'s messages, and what they mean in the sandbox.
const KNOWN: [(&[&str], &str); 4] = [
    (
        &["time not implemented", "can't sleep"],
        "the sandbox has no clock, since a mark must not depend on the machine: count steps instead of seconds, and take random numbers from the SDK",
    ),
    (&["failed to spawn thread"], "the sandbox has no threads: do the work in one"),
    (&["operation not supported on this platform", "no filesystem"], Fault::NO_FILES),
    (
        &["attempt to subtract with overflow", "attempt to add with overflow"],
        "the result does not fit its type, as when an unsigned number would go below 0: use a wider or signed type, or `saturating_sub` and `saturating_add`",
    ),
];

pub fn hint(message: &str) -> &'static str {
    let known = KNOWN.iter().find(|(words, _)| words.iter().any(|it| message.contains(it)));
    known.map_or(
        "handle this case instead of panicking; `--trace terminal` shows what led to it",
        |(_, hint)| hint,
    )
}
