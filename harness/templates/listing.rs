//! Stands in for the crate `test`, which rustc hands every `#[test]` to, however it was generated.

use std::cell::Cell;

use botmark_sdk::Message;
use botmark_sdk::ending::Ending;

pub use TestFn::*;
pub use TestName::*;

pub enum TestName {
    StaticTestName(&'static str),
}

pub enum TestFn {
    StaticTestFn(fn()),
}

pub enum ShouldPanic {
    No,
    Yes,
    YesWithMessage(&'static str),
}

pub enum TestType {
    UnitTest,
    IntegrationTest,
    Unknown,
}

pub struct TestDesc {
    pub name: TestName,
    pub ignore: bool,
    pub ignore_message: Option<&'static str>,
    pub source_file: &'static str,
    pub start_line: usize,
    pub start_col: usize,
    pub end_line: usize,
    pub end_col: usize,
    pub compile_fail: bool,
    pub no_run: bool,
    pub should_panic: ShouldPanic,
    pub test_type: TestType,
}

pub struct TestDescAndFn {
    pub desc: TestDesc,
    pub testfn: TestFn,
}

thread_local! {
    static TESTS: Cell<&'static [&'static TestDescAndFn]> = const { Cell::new(&[]) };
}

#[track_caller]
pub fn assert_test_result(result: impl Ending) {
    result.insist();
}

pub fn test_main_static(tests: &'static [&'static TestDescAndFn]) {
    TESTS.set(tests);
}

// Unsafe only because it is declared here: it is the `main` that rustc writes for tests.
unsafe extern "C" {
    #[cfg(target_os = "wasi")]
    safe fn __main_void() -> i32;
    #[cfg(not(target_os = "wasi"))]
    safe fn main(count: i32, arguments: usize) -> i32;
}

/// Runs the test of that name, or with no name lists them all.
pub fn serve(wanted: &str) -> Vec<u8> {
    #[cfg(target_os = "wasi")]
    __main_void();
    #[cfg(not(target_os = "wasi"))]
    main(0, 0);
    let mut listed = Vec::new();
    for TestDescAndFn { desc, testfn: StaticTestFn(run) } in TESTS.get() {
        let StaticTestName(name) = desc.name;
        if name == wanted {
            run();
            return Vec::new();
        }
        let should_panic = match desc.should_panic {
            ShouldPanic::No => None,
            ShouldPanic::Yes => Some(String::new()),
            ShouldPanic::YesWithMessage(words) => Some(words.to_owned()),
        };
        let place = (desc.source_file.to_owned(), desc.start_line as u32);
        listed.push((name.to_owned(), place, desc.ignore, should_panic));
    }
    if !wanted.is_empty() {
        std::process::abort();
    }
    listed.to_bytes()
}
