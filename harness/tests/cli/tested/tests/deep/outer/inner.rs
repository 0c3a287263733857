#[test]
fn is_found() {
    assert_eq!(crate::shared::three(), 3);
}
