/* traders.lts, with one d_step to an action, so that the two have the same states. */
byte step[5], place[5], stall[3];

#define HERE(t) stall[place[t]]
#define PICK(t, next) :: d_step { step[t] == 4 -> place[t] = next; step[t] = 0 }
#define TRADER(t) \
    :: d_step { step[t] == 0 -> step[t] = 1 } \
    :: d_step { step[t] == 1 && HERE(t) < 2 -> HERE(t)++; step[t] = 2 } \
    :: d_step { step[t] == 2 && HERE(t) >= 2 -> HERE(t) = (HERE(t) + 1) % 4; step[t] = 3 } \
    :: d_step { step[t] == 3 -> step[t] = 4 } \
    PICK(t, 0) PICK(t, 1) PICK(t, 2)

active proctype market() {
    do
    TRADER(0) TRADER(1) TRADER(2) TRADER(3) TRADER(4)
    od
}
