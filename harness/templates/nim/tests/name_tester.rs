//! What `Name` must do.

use name::Name;

fn sample() -> Name {
    Name::new("Alpha", "Beta", "Gamma")
}

#[test]
fn first_name_first() {
    assert_eq!(sample().first_middle_last(), "Alpha Beta Gamma");
}

#[test]
fn last_name_first() {
    assert_eq!(sample().last_first_middle(), "Gamma, Alpha Beta");
}

#[test]
fn an_empty_middle_name_leaves_no_gap() {
    let name = Name::new("Alpha", "", "Gamma");
    assert_eq!(name.first_middle_last(), "Alpha Gamma");
    assert_eq!(name.last_first_middle(), "Gamma, Alpha");
    assert_eq!(name.initials(), "AG");
}

#[test]
fn initials_are_in_upper_case() {
    assert_eq!(Name::new("alpha", "beta", "gamma").initials(), "ABG");
}

#[test]
fn length_leaves_out_spaces() {
    assert_eq!(sample().length(), 14);
}

#[test]
fn length_counts_characters_not_bytes() {
    assert_eq!(Name::new("Éta", "", "Zêta").length(), 7);
}

#[test]
fn letter_case_makes_no_difference() {
    assert!(sample().is_same_as(&Name::new("ALPHA", "beta", "Gamma")));
}

#[test]
fn every_part_makes_a_difference() {
    assert!(!sample().is_same_as(&Name::new("Delta", "Beta", "Gamma")));
    assert!(!sample().is_same_as(&Name::new("Alpha", "Delta", "Gamma")));
    assert!(!sample().is_same_as(&Name::new("Alpha", "Beta", "Delta")));
}
