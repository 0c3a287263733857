use botmark_sdk::prelude::*;

// (from, to) for every edge, (node, change, is exit) for every node, and every step into the dark
type Facts = (Vec<(u32, u32)>, Vec<(u32, i8, bool)>, Vec<u32>);

#[derive(Default)]
pub struct Brain {
    f: Facts,
    lvl: u8,
    todo: Vec<u32>,
    start: Option<u32>,
    dirty: bool,
}

impl Brain {
    pub fn go(&mut self, v: &Visit, greedy: bool) -> Move {
        let me: u32 = v.node().into();
        let home = *self.start.get_or_insert(me);
        // the longest story wins
        if let Some(g) = v.read::<Facts>() {
            if g.1.len() > self.f.1.len() || (g.1.len() == self.f.1.len() && g.2.len() > self.f.2.len()) {
                self.f = g;
                self.todo.clear();
                self.dirty = true;
            }
        }
        let d = v.resources() as i8 - self.lvl as i8;
        self.lvl = v.resources();
        if let Some(n) = self.f.1.iter_mut().find(|n| n.0 == me) {
            n.1 = n.1.max(d);
        } else {
            self.f.1.push((me, d, v.is_exit()));
            for x in v.neighbours() {
                self.f.0.push((me, (*x).into()));
            }
            self.dirty = true;
        }
        if me == home {
            self.dirty = false;
        }
        if self.todo.is_empty() {
            // bfs: (node, level, parent)
            let mut q = vec![(me, self.lvl as i32, 0)];
            let mut top = vec![0; self.f.1.len()];
            let mut pick = (i32::MIN, 0);
            let learning = v.generation() < 42;
            let mut i = 0;
            while i < q.len() {
                let (n, l, _) = q[i];
                let mut score = i32::MIN;
                if let Some(k) = self.f.1.iter().position(|x| x.0 == n) {
                    if l > top[k] {
                        top[k] = l;
                        if self.f.1[k].2 {
                            score = if greedy { l } else { 0 };
                        }
                        if learning && self.dirty && n == home {
                            score = 9000;
                        }
                        for e in &self.f.0 {
                            if e.0 == n {
                                let c = self.f.1.iter().find(|x| x.0 == e.1).map_or(0, |x| x.1);
                                q.push((e.1, (l + c as i32).min(100), i));
                            }
                        }
                    }
                } else {
                    let tries = self.f.2.iter().filter(|x| **x == n).count() as i32;
                    score = if learning && tries < 2 { 5000 } else { -1000 } - 200 * tries + l.min(60);
                }
                if score > pick.0 {
                    pick = (score, i);
                }
                i += 1;
            }
            let mut at = pick.1;
            if !self.f.1.iter().any(|x| x.0 == q[at].0) {
                self.f.2.push(q[at].0);
            }
            while at != 0 {
                self.todo.push(q[at].0);
                at = q[at].2;
            }
        }
        v.write(&self.f);
        match self.todo.pop() {
            Some(n) => Move::To(n.into()),
            None if v.is_exit() => Move::Leave,
            None => Move::To(v.neighbours()[0]),
        }
    }
}
