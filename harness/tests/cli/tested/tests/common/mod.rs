pub fn three() -> u8 {
    super::my_sums::add(1, 2)
}

#[test]
fn runs_in_each_crate_that_has_this_module() {}
