//! Any text gives an answer or an error that can be shown, from the parser through to the checker.
#![no_main]

use botmark_fsp::{Budget, Error, Extent, Limits, Model, Target};

fn analyse(text: &str) -> Result<(), Error> {
    let model = Model::parse(text)?;
    let budget = Budget::new(Limits { states: 500, memory: 1 << 20, steps: 50_000 });
    let system = model.compile(&Target::named(model.main_process()), &budget)?;
    let (report, lts) = (system.check(Extent::Whole, &budget)?, system.build(&budget)?);
    assert_eq!((report.states, report.transitions), (lts.states(), lts.transitions() as u64));
    assert!(lts.minimised(&budget)?.states() <= report.states);
    Ok(())
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Err(error) = analyse(text) {
        assert!(error.note.render("error", "fuzz.lts", text).starts_with("error: "));
    }
});
