//! Whatever a broker says that it did, its schedule ends and can be judged.
#![no_main]

use botmark::kinds::broker::schedule::{Node, Schedule};
use botmark::kinds::broker::{
    judge::judge, random::Random, scenario::SCENARIOS, strategy::Strategy,
};
use botmark::sandbox::Halt;
use botmark_sdk::Message;
use botmark_sdk::executor::{Order, Step};

/// Answers each order with the next step in the bytes.
struct Script<'a>(&'a [u8]);

impl Node for Script<'_> {
    fn step(&mut self, _: u8, _: Order) -> Result<Step, Halt> {
        Ok(Step::decode(&mut self.0).ok_or_else(botmark::sandbox::protocol_fault)?)
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [scenario, seed, script @ ..] = bytes else { return };
    let scenario = &SCENARIOS[usize::from(*scenario) % SCENARIOS.len()];
    let mut random = Random::new(botmark::base::luck::Luck::new((*seed).into(), &[]), scenario, 2);
    while random.begin() {
        let log = Schedule::play(scenario, &mut Script(script), &mut random, 1)
            .expect("a script is no fault of the harness");
        for (at, breach) in judge(scenario, &log).breaches {
            assert!(at < log.events.len() && !breach.fault().message.is_empty());
            assert!(log.up_to(at).events.iter().all(|event| {
                log.place(event.source).is_none_or(|place| log.files.contains(&place.file))
            }));
        }
    }
});
