//! Work that came in a bad state or by the wrong way, and the instructor's waiver.

use super::class::{BOT, Class, DUE, GREEDY, work, zip};
use super::lateness::upload;

#[test]
fn an_empty_or_damaged_later_upload_never_displaces_good_work() {
    let class = Class::new(DUE);
    let whole = work("u0000002", BOT);
    let later = [
        (Vec::new(), ""),
        (whole[..whole.len() / 2].to_vec(), ""),
        (zip::<&str, &str>(&[]), "holds no work"),
        (work("u0000004", " \r\n"), "holds no work"),
        (zip(&[(format!("../{GREEDY}"), BOT)]), ".."),
    ];
    for (number, (bytes, _)) in (1..).zip(&later) {
        let id = format!("u000000{number}");
        upload(&class, &id, "24-11-00-00", work(&id, BOT));
        upload(&class, &id, "24-17-00-00", bytes);
    }
    // This one may well hold better work, which we cannot see.
    upload(&class, "u0000006", "24-11-00-00", work("u0000006", BOT));
    upload(&class, "u0000006", "24-17-00-00", zip(&[("work.rar", "Rar!")]));
    upload(&class, "u0000007", "24-17-00-00", &later[1].0);
    let intake = class.intake();
    for (number, (_, why)) in (1..).zip(later) {
        let id = format!("u000000{number}");
        intake.expect(&id, "accepted", "of 2 attempts");
        assert_eq!(intake.expect(&id, "accepted", why)["handed_in"], "2026-10-24T11:00:00+01:00");
    }
    intake.expect("u0000006", "needs-attention", "cannot be opened");
    intake.expect("u0000007", "rejected", "u0000007.zip");
}

#[test]
fn a_waiver_keeps_the_time_and_its_reason_stays_with_staff() {
    let class = Class::new(&format!("{DUE}\nstrict = true\nlate = '10%'\nmax_days_late = 1"));
    let untidy = || zip(&[(GREEDY, BOT)]);
    upload(&class, "u0000001", "24-21-00-00", untidy());
    upload(&class, "u0000002", "26-10-00-00", work("u0000002", BOT));
    upload(&class, "u0000003", "26-10-00-00", untidy());
    upload(&class, "u0000004", "24-10-00-00", "not a zip");
    assert!(class.grade().values().all(|row| row["status"] == "rejected"));

    let rows = [1, 2, 3, 4, 9].map(|number| format!("u000000{number},in hospital,the convenor\n"));
    class.write("waivers.csv", format!("student_id,reason,by\n{}", rows.concat()));
    let intake = class.intake();
    let row = intake.expect("u0000001", "accepted", "waived: the files are not in a folder");
    assert!(row["handed_in"] == "2026-10-24T21:00:00+01:00" && row["penalty_percent"] == 10.0);
    assert_eq!(
        intake.expect("u0000002", "accepted", "waived: 39 hours late")["penalty_percent"],
        20.0
    );
    intake.expect("u0000003", "rejected", "the lateness needs an extension");
    intake.expect("u0000004", "rejected", "u0000004.zip");
    assert_eq!(
        intake.warnings(),
        [
            "waivers.csv:5: u0000004 has nothing that can be waived",
            "waivers.csv:6: u0000009 is not in the class"
        ]
    );

    let reason = "waiver by the convenor: in hospital";
    assert!(class.grade()["u0000001"]["notes"].contains(reason));
    class.run(&["diff"]).exits(0).says(reason);
    class.run(&["explain", "u0000001"]).exits(0).says(reason);
    for id in ["u0000001", "u0000003"] {
        let told = class.run(&["explain", id, "--for-student"]).exits(0).says("waived").stdout
            + &class.read(&format!("reports/feedback/{id}.html"));
        assert!(!told.contains("hospital") && !told.contains("convenor"));
    }
}

#[test]
fn a_bare_zip_is_pointed_out_where_a_route_is_required() {
    let class = Class::new(&format!("{DUE}\nlate = '10%'\nroute = ['lms', 'email']"));
    for id in ["u0000001", "u0000002", "u0000003"] {
        class.hand_in(&format!("{id}.zip"), work(id, "// bare"));
    }
    upload(&class, "u0000002", "24-21-00-00", work("u0000002", BOT));
    class.write("waivers.csv", "student_id,reason\nu0000003,came on a stick\n");
    let intake = class.intake();
    let missed = "did not come through the course's learning platform or by e-mail";
    intake.expect("u0000001", "needs-attention", missed);
    assert_eq!(intake.expect("u0000002", "accepted", missed)["penalty_percent"], 10.0);
    intake.expect("u0000003", "accepted", "waived: it did not come");
}
