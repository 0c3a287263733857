//! A compiler and model checker for FSP, the language of Magee and Kramer's LTSA.
//!
//! Text becomes a [`Model`], one of its processes a [`System`], and that a [`Report`] or an
//! [`Lts`]. Every step draws on a [`Budget`] that counts work and memory, so any text gives an
//! answer or an [`Error`], and the same one on every machine.
//!
//! ```
//! use botmark_fsp::{Budget, Extent, Limits, Model, Target};
//!
//! let model = Model::parse("Door = (open -> shut -> Door | jam -> STOP).")?;
//! let budget = Budget::new(Limits::default());
//! let system = model.compile(&Target::named("Door"), &budget)?;
//! let report = system.check(Extent::Whole, &budget)?;
//! assert_eq!((report.states, report.transitions), (3, 3));
//! assert_eq!(report.deadlock.unwrap(), ["jam"]);
//! # Ok::<(), botmark_fsp::Error>(())
//! ```
#![forbid(unsafe_code)]

mod compile;
mod error;
pub mod limits;
mod lts;
mod search;
mod syntax;

pub use compile::Target;
pub use error::{Error, ErrorKind, Note, Span};
pub use limits::{Budget, Limits};
pub use lts::{Lts, Trace};
pub use search::{Extent, Report, Starvation, System, Violation};
pub use syntax::{Model, Name, Outline, Role, Token, TokenKind, tokens};

type Result<T> = std::result::Result<T, Error>;
