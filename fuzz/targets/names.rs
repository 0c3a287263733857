//! Any name of a hand-in can be taken apart, and no id that is found in it is unsafe as a path.
#![no_main]

use botmark::intake::lms::Download;
use botmark::intake::{ids, names};

libfuzzer_sys::fuzz_target!(|name: &str| {
    assert_eq!([names::folder(name), names::file_name(name)].concat(), name);
    let stem = names::without_copy_number(names::item_stem(name));
    assert!(name.contains(stem) && name.contains(names::within_archive(name)));
    let _ = (names::is_litter(name), names::is_tooling(name), names::says_backup(name));
    for id in ids::find_all(name, |word| ids::is_safe(word).then(|| word.to_owned())) {
        assert!(!id.contains(['/', '\\']) && id != "..");
        assert_eq!(ids::nearly_equal(&id, stem), ids::nearly_equal(stem, &id));
    }
    Download::parse(name).map(|download| download.accounts());
});
