//! Any name of a hand-in can be taken apart, and no id that is found in it is unsafe as a path.
#![no_main]

#[path = "../../harness/src/lms/account.rs"]
mod account;
#[path = "../../harness/src/lms/download.rs"]
mod download;
#[path = "../../harness/src/intake/ids.rs"]
mod ids;
#[path = "../../harness/src/input/mod.rs"]
mod input;
#[path = "../../harness/src/intake/names.rs"]
mod names;
#[path = "../../harness/src/terminal.rs"]
mod terminal;

use account::{Account, Lms};

libfuzzer_sys::fuzz_target!(|name: &str| {
    assert_eq!([names::folder(name), names::file_name(name)].concat(), name);
    let stem = names::without_copy_number(names::item_stem(name));
    assert!(name.contains(stem) && name.contains(names::within_archive(name)));
    let _ = (names::is_litter(name), names::is_tooling(name), names::says_backup(name));
    for id in ids::find_all(name, |word| ids::is_safe(word).then(|| word.to_owned())) {
        assert!(!id.contains(['/', '\\']) && id != "..");
        assert_eq!(ids::nearly_equal(&id, stem), ids::nearly_equal(stem, &id));
    }
    download::Download::parse(name).map(|download| download.accounts());
});
