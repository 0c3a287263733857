/* diners.lts, with one d_step to an action, so that the two have the same states. */
byte phase[12];
bit lifted[12];

#define DINER(s, first, second) \
    :: d_step { phase[s] == 0 && !lifted[first] -> lifted[first] = 1; phase[s] = 1 } \
    :: d_step { phase[s] == 1 && !lifted[second] -> lifted[second] = 1; phase[s] = 2 } \
    :: d_step { phase[s] == 2 -> phase[s] = 3 } \
    :: d_step { phase[s] == 3 -> lifted[second] = 0; phase[s] = 4 } \
    :: d_step { phase[s] == 4 -> lifted[first] = 0; phase[s] = 0 }

active proctype dinner() {
    do
    DINER(0, 0, 1) DINER(1, 1, 2) DINER(2, 2, 3) DINER(3, 3, 4)
    DINER(4, 4, 5) DINER(5, 5, 6) DINER(6, 6, 7) DINER(7, 7, 8)
    DINER(8, 8, 9) DINER(9, 9, 10) DINER(10, 10, 11) DINER(11, 0, 11)
    od
}
