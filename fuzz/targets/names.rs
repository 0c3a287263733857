//! Any name of a hand-in can be taken apart, no id that is found in it is unsafe as a path, and
//! no student's part of it changes what an LMS's part says.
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
    let readings = Download::readings(name);
    for reading in &readings {
        assert!(name.ends_with(&reading.file) && !reading.accounts().is_empty());
        assert!(reading.clone().with_longer_labels(name).all(|r| name.contains(&r.label)));
    }
    // Whatever a student calls an upload, the first reading is the LMS's own.
    for start in [
        "student_LATE_11_501_",
        "anon_Qq1Ww_501_",
        "Student A_31_assignsubmission_file_",
        "Default group_assignsubmission_file_",
        "Lab_u0000001_attempt_2026-05-08-11-58-02_",
        "51-88 - Student A - Dec 20, 2026 741 PM - ",
    ] {
        let first = |file: &str| Download::readings(&format!("{start}{file}")).remove(0);
        let file = format!("{name}.zip");
        assert_eq!(first(&file), Download { file, ..first("a.zip") });
    }
});
