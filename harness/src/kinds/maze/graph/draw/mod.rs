//! Pictures of mazes.

mod dot;
mod layout;
mod svg;

pub use dot::dot;
pub use svg::svg;

/// `+5`, `0` or `−5`, with a real minus, which is as wide as the plus.
fn signed(adjustment: i8) -> String {
    match adjustment {
        0 => "0".to_owned(),
        1.. => format!("+{adjustment}"),
        _ => format!("−{}", adjustment.unsigned_abs()),
    }
}
