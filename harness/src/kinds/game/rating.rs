//! Bradley-Terry ratings: a player of strength `a` takes `a / (a + b)` of the points from one of
//! strength `b`. The fit uses all games at once, so their order plays no part. It needs only the
//! four operations, so it is the same on every machine.

use crate::base::arithmetic::mean;

const MOST_SWEEPS: usize = 2000;
const TOLERANCE: f64 = 1e-11;

/// All of one player's games with one opponent.
#[derive(Debug, Clone, Copy)]
pub struct Meeting {
    pub opponent: usize,
    pub points: f64,
    pub games: f64,
}

/// The likeliest strengths, given each player's meetings. Everyone is also credited with one drawn
/// game against a player of strength 1, which fixes the scale and keeps a perfect record finite.
pub fn fit(meetings: &[Vec<Meeting>]) -> Vec<f64> {
    let mut strengths = vec![1.0; meetings.len()];
    for _ in 0..MOST_SWEEPS {
        let before = strengths.clone();
        for (player, own) in meetings.iter().enumerate() {
            strengths[player] = improved(strengths[player], own, &strengths);
        }
        // Those drawn games alone hold the scale, so left to the sweeps it would settle slowly.
        let below: f64 = strengths.iter().map(|it| 1.0 / (1.0 + it)).sum();
        let scale = below / (strengths.len() as f64 - below);
        strengths.iter_mut().for_each(|strength| *strength *= scale);
        if before.iter().zip(&strengths).all(|(was, is)| (is / was - 1.0).abs() < TOLERANCE) {
            break;
        }
    }
    strengths
}

/// The likeliest strength of one more player, which moves nobody else's.
pub fn fit_one(meetings: &[Meeting], strengths: &[f64]) -> f64 {
    (0..MOST_SWEEPS).fold(1.0, |strength, _| improved(strength, meetings, strengths))
}

/// Newman's iteration, which settles far sooner than Zermelo's.
fn improved(own: f64, meetings: &[Meeting], strengths: &[f64]) -> f64 {
    let (mut won, mut lost) = (0.5 / (own + 1.0), 0.5 / (own + 1.0));
    for &Meeting { opponent, points, games } in meetings {
        let both = own + strengths[opponent];
        won += points * strengths[opponent] / both;
        lost += (games - points) / both;
    }
    won / lost
}

/// The share of the points, 0 to 100, that a player would take from the whole field.
pub fn expected_score(own: f64, strengths: &[f64]) -> f64 {
    100.0 * mean(strengths.iter().map(|other| own / (own + other)))
}

/// Half the width of the 95% interval of the strength's logarithm, given the opponents' strengths.
pub fn margin(own: f64, meetings: &[Meeting], strengths: &[f64]) -> f64 {
    let information =
        |other: f64, games: f64| games * own * other / ((own + other) * (own + other));
    let met = meetings.iter().map(|it| information(strengths[it.opponent], it.games));
    1.96 / (information(1.0, 1.0) + met.sum::<f64>()).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::luck::Luck;

    fn meet(meetings: &mut [Vec<Meeting>], a: usize, b: usize, points: f64, games: f64) {
        meetings[a].push(Meeting { opponent: b, points, games });
        meetings[b].push(Meeting { opponent: a, points: games - points, games });
    }

    #[test]
    fn two_players_stand_in_the_ratio_of_their_points_and_a_perfect_record_is_finite() {
        let mut meetings = vec![Vec::new(); 4];
        meet(&mut meetings, 0, 1, 75_000.0, 100_000.0);
        meet(&mut meetings, 2, 1, 400.0, 400.0);
        let strengths = fit(&meetings);
        assert!((strengths[0] / strengths[1] - 3.0).abs() < 1e-3, "{strengths:?}");
        assert!((400.0..2000.0).contains(&(strengths[2] / strengths[1])), "{strengths:?}");
        assert!((strengths[3] - 1.0).abs() < 1e-6, "one who never played is average");
    }

    #[test]
    fn simulated_strengths_are_found_within_their_intervals_in_any_order_and_by_a_latecomer() {
        let (players, mut luck) = (100, Luck::new(1, &[]));
        let truth = Vec::from_iter((0..players).map(|it| (it as f64 - 49.5) / 25.0));
        let mut meetings = vec![Vec::new(); players];
        for _ in 0..200 {
            let mut order = Vec::from_iter(0..players);
            luck.shuffle(&mut order);
            for pair in order.chunks(2) {
                let chance = 1.0 / (1.0 + (truth[pair[1]] - truth[pair[0]]).exp());
                let won = (luck.below(1 << 20) as f64) < chance * f64::from(1 << 20);
                meet(&mut meetings, pair[0], pair[1], f64::from(won), 1.0);
            }
        }
        let strengths = fit(&meetings);
        let is_covered = |&it: &usize| {
            (strengths[it].ln() - truth[it]).abs()
                < margin(strengths[it], &meetings[it], &strengths)
        };
        assert!((88..100).contains(&(0..players).filter(is_covered).count()));
        assert!((fit_one(&meetings[7], &strengths) / strengths[7] - 1.0).abs() < 1e-8);
        meetings.iter_mut().for_each(|own| luck.shuffle(own));
        assert!(fit(&meetings).iter().zip(&strengths).all(|(a, b)| (a / b - 1.0).abs() < 1e-8));
    }
}
