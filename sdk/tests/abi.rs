//! The bytes of ABI 1. Published contests hold compiled guests that send and expect exactly these.

use botmark_sdk::wire::{
    ABI, Ask, DealerRequest, Decision, Meeting, Panic, READ_LINE, Sight, Standing,
};
use botmark_sdk::{Message, Move, Offer};

fn hex(message: &impl Message) -> String {
    message.to_bytes().iter().map(|byte| format!("{byte:02x}")).collect()
}

#[test]
fn the_messages_of_abi_1_keep_their_bytes() {
    let sight = Sight {
        node: 1.into(),
        neighbours: vec![2.into(), 3.into()],
        resources: 4,
        is_entry: true,
        is_exit: false,
        moves_made: 5,
        moves_left: 6,
        generation: 7,
        generations: 8,
        luck: 9,
    };
    let standing = Standing {
        id: 10.into(),
        family: 11.into(),
        family_size: 12,
        family_limit: 13,
        note_limit: 14,
        countdown: Some(15),
    };
    let meeting = Meeting {
        family: 1.into(),
        family_size: 2,
        resources: 3,
        partner: 4.into(),
        partner_family: 5.into(),
        luck: 6,
    };
    let messages = [
        hex(&DealerRequest::Choose { sight, standing, newborn: true }),
        hex(&DealerRequest::Offer(meeting)),
        hex(&DealerRequest::Dealt(meeting, Offer::Defect)),
        hex(&Decision { choice: Move::To(1.into()), distrusts: vec![2.into()] }),
        hex(&(Move::Leave, Offer::Cooperate)),
        hex(&Panic { message: "m".into(), file: "f".into(), line: 3 }),
    ];
    assert_eq!(
        messages,
        [
            "00010000000200000002000000030000000401000500000006000000070000000800000009000000000000000a0000000b0000000c0000000d0000000e000000010f00000001",
            "0101000000020000000304000000050000000600000000000000",
            "020100000002000000030400000005000000060000000000000001",
            "00010000000100000002000000",
            "0100",
            "010000006d010000006603000000"
        ]
    );
    let questions = [Ask::ReadMessage, Ask::WriteMessage, Ask::Spawn, Ask::ReadNote];
    assert_eq!((ABI, questions.map(|it| it as u32), READ_LINE), (1, [0, 1, 2, 3], 100));
}
