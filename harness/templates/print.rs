//! Replaces the print macros, whose output `std` drops on wasm, with ones that reach the trace.
//!
//! They live in a crate of their own because, exported from the SDK, they would clash with
//! `std`'s in any file that says `use botmark_sdk::*`.

pub use botmark_sdk::guest::print as __print;

#[macro_export]
macro_rules! print {
    ($($text:tt)*) => { $crate::__print(::std::format_args!($($text)*)) };
}

#[macro_export]
macro_rules! println {
    () => { $crate::print!("\n") };
    ($($text:tt)*) => { $crate::print!("{}\n", ::std::format_args!($($text)*)) };
}

#[macro_export]
macro_rules! eprint {
    ($($text:tt)*) => { $crate::print!($($text)*) };
}

#[macro_export]
macro_rules! eprintln {
    ($($text:tt)*) => { $crate::println!($($text)*) };
}

#[macro_export]
macro_rules! dbg {
    () => { $crate::eprintln!("[{}:{}]", ::std::file!(), ::std::line!()) };
    ($value:expr $(,)?) => {
        // `match` keeps the expression's temporaries alive.
        match $value {
            value => {
                let (file, line, text) = (::std::file!(), ::std::line!(), ::std::stringify!($value));
                $crate::eprintln!("[{}:{}] {} = {:#?}", file, line, text, &&value as &dyn ::std::fmt::Debug);
                value
            }
        }
    };
    ($($value:expr),+ $(,)?) => { ($($crate::dbg!($value)),+,) };
}

/// Keeps the import in use, since an `allow` would clash with a student's `forbid`.
#[macro_export]
macro_rules! __botmark_print_used {
    () => {};
}
